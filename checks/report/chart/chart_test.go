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

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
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

// line takes x and y in turn.
func line(name string, xy ...float64) evidence.Series {
	series := evidence.Series{Name: name, Style: evidence.Line}
	for pair := range slices.Chunk(xy, 2) {
		series.Add(pair[0], pair[1])
	}
	return series
}

func upright(name string, from, to float64) evidence.Region {
	region := evidence.Region{Name: name}
	region.Add(from, math.Inf(-1), math.Inf(1))
	region.Add(to, math.Inf(-1), math.Inf(1))
	return region
}

func TestLabelsStayText(t *testing.T) {
	const label = `</text><a b="c">&amp;`
	_, text, elements := drawn(t, evidence.Figure{
		Title: label + "\x01\x00\xff\uffff", X: evidence.Axis{Label: label}, Y: evidence.Axis{Label: label + " Δ_RS"},
		Series: []evidence.Series{line(label, 0, 0, 1, 1), line(strings.Repeat("W", 1e5), 0, 1, 1, 1)},
		Marks:  []evidence.Mark{{Name: label, X: 0.1}}, Regions: []evidence.Region{upright(label, 0, 1)},
	})
	if want := []string{"g", "path", "svg", "text", "tspan"}; !slices.Equal(elements, want) || strings.Count(text, label) != 6 {
		t.Errorf("the elements are %v, and the text is %q", elements, text)
	}
}

func TestAnyNumbersGiveAFiniteDrawing(t *testing.T) {
	extremes := []float64{0, 1, math.Nextafter(1, 2), 1 + 1e-11, -1, 5e-324, 1e-299, 1e299, -math.MaxFloat64, math.Inf(1), math.NaN()}
	for i, a := range extremes {
		for _, b := range extremes[i:] {
			values := []float64{a, b}
			svg, _, _ := drawn(t, evidence.Figure{
				Y: evidence.Axis{Log: true}, Series: []evidence.Series{{X: values, Y: values, Error: []float64{b, a}}},
				Marks:   []evidence.Mark{{Name: "a", X: evidence.Number(a)}},
				Regions: []evidence.Region{upright("r", a, b), {Band: true, X: values, Low: values, High: []float64{b}}},
			})
			if strings.Contains(svg, "NaN") || strings.Contains(svg, "Inf") {
				t.Errorf("%v gave %s", values, svg)
			}
		}
	}
}

func labelsOf(s scale) (labels string) {
	for _, tick := range s.ticks(240, textWidth) {
		if !tick.IsMinor() {
			labels += fmt.Sprintf(" %s@%.3g", tick.Label, tick.Value)
		}
	}
	return labels
}

func TestTicksAreRoundAndStandAtTheirValues(t *testing.T) {
	for want, s := range map[string]scale{
		"0@0 0.001@0.25 0.002@0.5":        {high: 0.004},
		"0@0 10^−30@0.25 2×10^−30@0.5":    {high: 4e-30},
		"10^−3@0.25 10^−2@0.5 10^−1@0.75": {log: true, low: -4},
		"1@0 2@0.301 5@0.699 10@1":        {log: true, high: 1},
		" 0@0 1@1":                        {high: 1, whole: true},
	} {
		if got := labelsOf(s); !strings.Contains(got, want) {
			t.Errorf("%+v has the ticks%s, want %s", s, got, want)
		}
	}
}

func TestEveryAxisHasTwoLabelsOrMoreAndNoneTouch(t *testing.T) {
	const length = 240
	for low := -9.0; low < 9; low += 1.37 {
		for decades := 1e-3; decades < 30; decades *= 1.3 {
			for _, s := range []scale{{log: true, low: low, high: low + decades}, {low: math.Pow(10, low), high: math.Pow(10, low+decades)}} {
				labels, end := 0, vg.Length(math.Inf(-1))
				for _, tick := range s.ticks(length, textWidth) {
					if centre, half := vg.Length(tick.Value)*length, textWidth(tick.Label)/2; !tick.IsMinor() {
						if centre-half < end {
							t.Fatalf("the labels of %+v touch:%s", s, labelsOf(s))
						}
						labels, end = labels+1, centre+half
					}
				}
				if labels < 2 {
					t.Fatalf("%+v has only%s", s, labelsOf(s))
				}
			}
		}
	}
}

func TestAValueThatCannotBeDrawnBreaksTheLine(t *testing.T) {
	d := drawing{x: scale{high: 10}, y: scale{log: true, high: 2}}
	stretches := d.stretches(line("", 0, 1, 1, 10, 2, 0, 3, 100, 4, math.NaN(), 5, 1, 5, 1))
	if got, want := fmt.Sprint(stretches), "[[{0 0} {0.1 0.5}] [{0.3 1}] [{0.5 0}]]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTheLegendNamesOnlyWhatCanBeSeen(t *testing.T) {
	band := func(name string, half float64) evidence.Region {
		return evidence.Region{Name: name, Band: true, X: []float64{0, 1}, Low: []float64{-half, 1 - half}, High: []float64{half, 1 + half}}
	}
	for spread, note := range map[float64]string{1e-3: "too small to show", 0.1: "Bars are one standard error"} {
		_, text, _ := drawn(t, evidence.Figure{
			Series: []evidence.Series{
				line("drawn", 0, 0, 1, 1), line("absent", 0, math.Inf(1)),
				{Style: evidence.Points, X: []float64{0.5}, Y: []float64{0.5}, Error: []float64{spread}},
			},
			Regions: []evidence.Region{band("wide", 0.1), band("absent", 1e-4), upright("sliver", 0.5, 0.501)},
			Marks:   []evidence.Mark{{Name: "absent", X: 2}},
		})
		for _, want := range []string{"drawn", "wide", "sliver", note} {
			if !strings.Contains(text, want) || strings.Contains(text, "absent") {
				t.Errorf("the figure says %q, want %q and nothing absent", text, want)
			}
		}
	}
}

func TestARegionsNameAvoidsCurvesAndLaterRegions(t *testing.T) {
	var f floor
	f.cover([]slice{{0, 0, 1}, {1, 0, 1}}, 0)
	f.cover([]slice{{0.4, 0, 1}, {1, 0, 1}}, 1)
	f.blockLine(plotter.XYs{{X: 0, Y: 0.7}, {X: 1, Y: 0.7}})
	if at, found := f.take(0, 0.2, 0.1); !found || math.Abs(at.X-0.2) > 0.01 || math.Abs(at.Y-0.35) > 0.01 {
		t.Errorf("the name stands at %v, want the middle of the free 0.4 × 0.7", at)
	}
	if at, found := f.take(1, 0.61, 0.1); found {
		t.Errorf("a name wider than its region stands at %v", at)
	}
}

func TestTheNamesOfCloseMarksStandApartAndInside(t *testing.T) {
	crowded := marks{{"Δ_AMP", 0.98}, {"Δ_RS", 0.99}, {"Δ_spinodal", 1}}
	end := vg.Length(0)
	for i, centre := range crowded.spread(draw.NewCanvas(nil, 200, 100)) {
		half := textWidth(crowded[i].name) / 2
		if centre-half < end || centre+half > 200+margin {
			t.Errorf("%s stands at %v ± %v, after %v", crowded[i].name, centre, half, end)
		}
		end = centre + half
	}
}

func TestSeriesDifferWithoutColour(t *testing.T) {
	var series []evidence.Series
	for range 5 {
		series = append(series, evidence.Series{Style: evidence.Line}, evidence.Series{Style: evidence.Dashed}, evidence.Series{Style: evidence.Points})
	}
	looks := map[string]bool{}
	for _, p := range choosePens(series) {
		looks[fmt.Sprintf("%v %T %v", p.points, p.glyph.Shape, p.Dashes)] = true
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
