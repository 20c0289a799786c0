package chart

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg/draw"

	"github.com/spikecheck/spikecheck/checks/evidence"
)

func ExampleCSV() {
	_ = CSV(os.Stdout, evidence.Figure{
		X: evidence.Axis{Label: "Δ"}, Y: evidence.Axis{Label: "error"},
		Series: []evidence.Series{
			{Name: "AMP, measured", X: []float64{0.5}, Y: []float64{-0.25}, Error: []float64{0.01}},
			{Name: "=1+1", X: []float64{1}, Y: []float64{math.Inf(1)}},
		},
	})
	// Output:
	// series,Δ,error,standard_error
	// "AMP, measured",0.5,-0.25,0.01
	// '=1+1,1,,
}

// drawn returns a figure's SVG, and the text and the names of the elements that an XML parser finds in it.
func drawn(t *testing.T, figure evidence.Figure) (svg, text string, elements []string) {
	t.Helper()
	var out strings.Builder
	if err := SVG(&out, figure); err != nil {
		t.Fatal(err)
	}
	for decoder := xml.NewDecoder(strings.NewReader(out.String())); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return out.String(), text, slices.Compact(slices.Sorted(slices.Values(elements)))
		} else if err != nil {
			t.Fatalf("%v in %s", err, &out)
		}
		switch token := token.(type) {
		case xml.StartElement:
			elements = append(elements, token.Name.Local)
		case xml.CharData:
			text += string(token)
		}
	}
}

func TestLabelsStayText(t *testing.T) {
	const label = `</text><a b="c">&amp;`
	_, text, elements := drawn(t, evidence.Figure{
		Title: label + "\x01\x00\xff\uffff", X: evidence.Axis{Label: label}, Y: evidence.Axis{Label: label + " Δ_RS"},
		Series: []evidence.Series{{Name: label}, {Name: strings.Repeat("W", 1e5)}},
	})
	if want := []string{"g", "path", "svg", "text", "tspan"}; !slices.Equal(elements, want) || strings.Count(text, label) != 4 {
		t.Errorf("the elements are %v, and the text is %q", elements, text)
	}
}

func TestAnyNumbersGiveAFiniteDrawing(t *testing.T) {
	extremes := []float64{0, 1, math.Nextafter(1, 2), 1 + 1e-11, -1, 5e-324, 1e-299, 1e299, -math.MaxFloat64, math.Inf(1), math.NaN()}
	for i, a := range extremes {
		for _, b := range extremes[i:] {
			values := []float64{a, b}
			svg, _, _ := drawn(t, evidence.Figure{Y: evidence.Axis{Log: true}, Series: []evidence.Series{{X: values, Y: values, Error: []float64{b, a}}}})
			if strings.Contains(svg, "NaN") || strings.Contains(svg, "Inf") {
				t.Errorf("%v gave %s", values, svg)
			}
		}
	}
}

func TestTicksAreRoundAndStandAtTheirValues(t *testing.T) {
	for want, s := range map[string]scale{
		"0.001@0.25 0.002@0.5 0.003@0.75": {high: 0.004},
		"10^−3@0.25 10^−2@0.5 10^−1@0.75": {log: true, low: -4},
		"1@0 2@0.301 5@0.699 10@1":        {log: true, high: 1},
		"0@0 1@0.5 2@1":                   {high: 2, whole: true},
	} {
		got := ""
		for _, tick := range s.ticks() {
			if tick.label != "" {
				got += fmt.Sprintf(" %s@%.3g", tick.label, tick.position)
			}
		}
		if !strings.Contains(got, want) {
			t.Errorf("%+v has the ticks%s, want %s", s, got, want)
		}
	}
}

func TestAValueThatCannotBeDrawnBreaksTheLine(t *testing.T) {
	m := marks{x: scale{high: 10}, y: scale{log: true, high: 2}}
	series := evidence.Series{X: []float64{0, 1, 2, 3, 4, 5, 5}, Y: []float64{1, 10, 0, 100, math.NaN(), 1, 1}}
	stretches, _ := m.place(draw.NewCanvas(nil, 100, 100), series)
	if got, want := fmt.Sprint(stretches), "[[{0 0} {10 50}] [{30 100}] [{50 0}]]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSeriesDifferWithoutColour(t *testing.T) {
	var series []evidence.Series
	for range 5 {
		series = append(series, evidence.Series{Style: evidence.Line}, evidence.Series{Style: evidence.Dashed}, evidence.Series{Style: evidence.Points})
	}
	looks := map[string]bool{}
	for _, p := range choosePens(series) {
		looks[fmt.Sprint(p.points, p.marker, p.Dashes)] = true
	}
	if len(looks) != len(series) {
		t.Errorf("%d series have the looks %v", len(series), looks)
	}
}

func BenchmarkSVG(b *testing.B) {
	series := evidence.Series{Name: "Δ_AMP", Style: evidence.Line}
	for i := range 1000 {
		series.Add(float64(i), math.Sin(float64(i)/100))
	}
	for b.Loop() {
		_ = SVG(io.Discard, evidence.Figure{Title: "A sine", Series: []evidence.Series{series}})
	}
}
