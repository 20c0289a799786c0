// Package chart writes a figure as SVG, and its data as CSV.
package chart

import (
	"html"
	"image/color"
	"io"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/spikecheck/spikecheck/checks/evidence"
)

// Sizes are in points. At this width the labels can be read on a phone, and two figures fit across a page.
const (
	width      vg.Length = 340
	plotHeight vg.Length = 230 // of the axes with their labels
	margin     vg.Length = 6
	lineHeight vg.Length = 13
	fontSize   vg.Length = 10
	titleLines           = 3
)

// SVG writes the figure as one svg element, which can be a file or part of a page. The title stands above
// the axes and the legend below them. A series' lists must have one length, as [evidence.Parse] ensures.
func SVG(w io.Writer, figure evidence.Figure) error {
	d := newDrawing(figure)
	d.addRegions()
	d.addMarks()
	d.addSeries()
	d.nameRegions()

	canvas := vgsvg.New(width, d.height()+d.legend.height()+3*margin)
	whole := draw.New(canvas)
	whole.SetColor(color.White)
	whole.Fill(whole.Path())
	d.plot.Draw(draw.Crop(whole, margin, -margin, d.legend.height()+2*margin, -margin))
	d.legend.draw(draw.Crop(whole, margin, -margin, margin, 0))

	var document strings.Builder
	if _, err := canvas.WriteTo(&document); err != nil {
		return err
	}
	_, element, _ := strings.Cut(document.String(), "<svg ")
	_, err := io.WriteString(w, `<svg role="img" aria-label="`+html.EscapeString(printable(figure.Title))+`" `+fontAttributes+" "+finishText(element))
	return err
}

// drawing is a figure on its way into a plot. The plot's own coordinates are the unit square, into which
// x and y map the data, so that no value can upset the layout.
type drawing struct {
	evidence.Figure
	x, y   scale
	pens   []pen // one for each series
	plot   *plot.Plot
	size   vg.Point // of the area inside the axes
	legend legend
	floor  floor
}

func newDrawing(figure evidence.Figure) *drawing {
	d := &drawing{Figure: figure, pens: choosePens(figure.Series), plot: plot.New()}
	d.x, d.y = fitScales(figure)
	d.plot.BackgroundColor = nil
	d.plot.Title.Text, d.plot.Title.Padding = wrap(figure.Title, width-2*margin, titleLines), margin
	restyle(&d.plot.Title.TextStyle, fontSize)

	// The least room for an axis, beside the labels of the other.
	const across, up = width - 100, plotHeight - 55
	setAxis(&d.plot.Y, wrap(figure.Y.Label, up, 2), d.y.ticks(up, func(string) vg.Length { return fontSize }))
	setAxis(&d.plot.X, wrap(figure.X.Label, across, 2), d.x.ticks(across, textWidth))
	d.plot.X.Tick.Label.YAlign -= 0.15 // clear of the ticks
	d.size = d.plot.DataCanvas(draw.NewCanvas(nil, width-2*margin, d.height())).Size()
	return d
}

func setAxis(axis *plot.Axis, label string, ticks plot.ConstantTicks) {
	axis.Min, axis.Max, axis.Padding = 0, 1, 0
	axis.Label.Text, axis.Label.Padding = label, margin/2
	axis.Tick.Marker, axis.Tick.Length = ticks, 4
	restyle(&axis.Label.TextStyle, fontSize)
	restyle(&axis.Tick.Label, fontSize-1)
}

// height is that of the plot with its title.
func (d *drawing) height() vg.Length {
	if title := d.plot.Title; title.Text != "" {
		return plotHeight + title.TextStyle.Height(title.Text) + title.Padding
	}
	return plotHeight
}
