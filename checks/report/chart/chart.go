// Package chart writes a figure as SVG, and its data as CSV.
package chart

import (
	"html"
	"image/color"
	"io"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/spikecheck/spikecheck/checks/evidence"
)

// Sizes are in points. At this width the labels can be read on a phone, and two figures fit across a page.
const (
	width      vg.Length = 340
	plotHeight vg.Length = 225
	margin     vg.Length = 4
	lineHeight vg.Length = 13
	fontSize   vg.Length = 10
	titleLines           = 3
)

// SVG writes the figure as one svg element, which can be a file or part of a page. The title stands above
// the axes and the legend below them. A series' lists must have one length, as [evidence.Parse] ensures.
func SVG(w io.Writer, figure evidence.Figure) error {
	pens := choosePens(figure.Series)
	key := newLegend(figure.Series, pens)
	title := wrap(figure.Title, width-2*margin, titleLines)
	titleHeight := vg.Length(len(title))*lineHeight + 2*margin
	canvas := vgsvg.New(width, titleHeight+plotHeight+key.height()+2*margin)
	whole := draw.New(canvas)
	whole.SetColor(color.White)
	whole.Fill(whole.Path())
	for i, line := range title {
		whole.FillText(textStyle(draw.XCenter), vg.Point{X: width / 2, Y: whole.Max.Y - margin - (vg.Length(i)+0.5)*lineHeight}, line)
	}
	data := marks{series: figure.Series, pens: pens}
	data.x, data.y = fitScales(figure)
	data.draw(drawAxes(draw.Crop(whole, margin, -2*margin, key.height()+2*margin, -titleHeight), figure, data.x.ticks(), data.y.ticks()))
	key.draw(draw.Crop(whole, margin, -margin, margin, 0))

	var document strings.Builder
	if _, err := canvas.WriteTo(&document); err != nil {
		return err
	}
	_, element, _ := strings.Cut(document.String(), "<svg ")
	_, err := io.WriteString(w, `<svg role="img" aria-label="`+html.EscapeString(printable(figure.Title))+`" `+fontAttributes+" "+finishText(element))
	return err
}

// marks are the series on their scales. These map the data into the unit square, so that no value can upset the layout.
type marks struct {
	series []evidence.Series
	pens   []pen
	x, y   scale
}

// draw puts points over lines.
func (m marks) draw(c draw.Canvas) {
	for _, points := range []bool{false, true} {
		for i, series := range m.series {
			if (series.Style == evidence.Points) == points {
				stretches, bars := m.place(c, series)
				m.pens[i].draw(c, stretches, bars)
			}
		}
	}
}

// place returns the unbroken stretches of a series and its error bars, on the canvas. It leaves out a point that
// the one before it would hide.
func (m marks) place(c draw.Canvas, s evidence.Series) (stretches [][]vg.Point, bars vg.Path) {
	const resolution, serif = 0.25, 1.5
	at := func(x, y float64) vg.Point { return rounded(c.X(m.x.position(x)), c.Y(m.y.position(y))) }
	broken := true
	for i, x := range s.X {
		if !m.x.shows(x) || !m.y.shows(s.Y[i]) {
			broken = true
			continue
		}
		point := at(x, s.Y[i])
		if broken {
			stretches, broken = append(stretches, nil), false
		}
		stretch := &stretches[len(stretches)-1]
		if n := len(*stretch); n > 0 {
			if step := point.Sub((*stretch)[n-1]); step.Dot(step) < resolution*resolution {
				continue
			}
		}
		*stretch = append(*stretch, point)
		if spread := errorAt(s, i); spread > 0 {
			low, high := at(x, s.Y[i]-spread), at(x, s.Y[i]+spread)
			if high.Y-low.Y > markerRadius {
				cross := vg.Point{X: serif}
				trace(&bars, low, high)
				trace(&bars, low.Sub(cross), low.Add(cross))
				trace(&bars, high.Sub(cross), high.Add(cross))
			}
		}
	}
	return stretches, bars
}

// errorAt returns the standard error of a point, or 0 if it has none.
func errorAt(s evidence.Series, i int) float64 {
	if i < len(s.Error) && finite(s.Error[i]) {
		return s.Error[i]
	}
	return 0
}
