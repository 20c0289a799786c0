package checks

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

// Fields is a set of the parameters of a setting: bit i stands for field i of [evidence.Setting].
type Fields uint

// The parameters that a claim may use.
var (
	Delta    = fieldsNamed("Delta")
	SNR      = fieldsNamed("SNR")
	N        = fieldsNamed("N")
	Runs     = fieldsNamed("Runs")
	Coupling = fieldsNamed("Window", "Length")

	subject = fieldsNamed("Prior", "Model", "ColumnPrior")
	dropped = fieldsNamed("Drop")
)

func fieldsNamed(names ...string) (set Fields) {
	for _, name := range names {
		field, found := reflect.TypeFor[evidence.Setting]().FieldByName(name)
		if !found {
			panic("a setting has no field " + name)
		}
		set |= 1 << field.Index[0]
	}
	return set
}

// of returns s without the parameters that are not in the set.
func (set Fields) of(s evidence.Setting) evidence.Setting {
	for field, value := range reflect.ValueOf(&s).Elem().Fields() {
		if set&(1<<field.Index[0]) == 0 {
			value.SetZero()
		}
	}
	return s
}

// checkNumbers returns an error unless each number that s gives is in its range.
func checkNumbers(s evidence.Setting) (err error) {
	for field, value := range reflect.ValueOf(s).Fields() {
		least, notCount := strconv.Atoi(field.Tag.Get("least"))
		switch {
		case value.IsZero():
		case notCount == nil:
			err = errs.AtLeast(flagOf(field), int(value.Int()), least)
		case value.CanFloat():
			err = errs.Positive(flagOf(field), value.Float())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func flagOf(field reflect.StructField) string {
	key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return "--" + strings.ReplaceAll(key, "_", "-")
}

// flagsOf returns the words of a command line that give s.
func flagsOf(s evidence.Setting) (words []string) {
	for field, value := range reflect.ValueOf(s).Fields() {
		if !value.IsZero() {
			words = append(words, flagOf(field), fmt.Sprint(value))
		}
	}
	return words
}
