package evidence

import (
	"fmt"
	"iter"
	"reflect"
	"strings"
)

// Setting names a case. A parameter that the claim does not use is zero.
//
// Each parameter is declared here and nowhere else. Its json tag names its key and, with hyphens, its flag; show is
// its form in a sentence; least is the smallest count that makes sense; help and placeholder describe the flag;
// and law marks a prior, which the command line may give as a file.
type Setting struct {
	Prior       string  `json:"prior" show:"%s" help:"Take this prior, or the one in this file." placeholder:"P" law:""`
	Model       string  `json:"model,omitempty" show:"%s" help:"Take this model: wigner, rectangular:α or tensor:p." placeholder:"M"`
	ColumnPrior string  `json:"column_prior,omitempty" show:"columns %s" help:"The law of a rectangular model's columns; gaussian by default." placeholder:"P" law:""`
	Delta       float64 `json:"delta,omitempty" show:"Δ = %.6g" help:"Noise variance Δ." placeholder:"D"`
	SNR         float64 `json:"snr,omitempty" show:"γ = %.6g" help:"Signal-to-noise ratio γ, for claims on the scalar channel." placeholder:"G"`
	N           int     `json:"n,omitempty" show:"n = %d" least:"2" help:"Number of variables, for claims that sample." placeholder:"N"`
	Runs        int     `json:"runs,omitempty" show:"%d runs" least:"2" help:"Number of independent runs, for claims that sample." placeholder:"R"`
	Window      int     `json:"window,omitempty" show:"w = %d" help:"Coupling window w, for claims on the ring." placeholder:"W"`
	Length      int     `json:"length,omitempty" show:"L = %d" help:"Ring length L, for claims on the ring." placeholder:"L"`
	Drop        string  `json:"drop,omitempty" show:"without %s" help:"Check claims even where this assumption fails." placeholder:"A3"`
}

// given yields the parameters of s that are not zero.
func (s *Setting) given() iter.Seq2[reflect.StructField, reflect.Value] {
	return func(yield func(reflect.StructField, reflect.Value) bool) {
		for field, value := range reflect.ValueOf(s).Elem().Fields() {
			if !value.IsZero() && !yield(field, value) {
				return
			}
		}
	}
}

// Over returns planned, with each parameter that s gives in place of its own.
func (s Setting) Over(planned Setting) Setting {
	for field, value := range s.given() {
		reflect.ValueOf(&planned).Elem().FieldByIndex(field.Index).Set(value)
	}
	return planned
}

// String gives the setting in symbols.
func (s Setting) String() string {
	var parts []string
	for field, value := range s.given() {
		parts = append(parts, fmt.Sprintf(field.Tag.Get("show"), value))
	}
	return strings.Join(parts, ", ")
}
