package chart

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/spikecheck/spikecheck/checks/evidence"
)

// addSeries puts points over lines. The legend names only the series that have something to draw.
func (d *drawing) addSeries() {
	var points []plot.Plotter
	hasErrors, hasBars := false, false
	for i, series := range d.Series {
		pen, stretches := d.pens[i], d.stretches(series)
		if len(stretches) == 0 {
			continue
		}
		var sample plot.Thumbnailer = &plotter.Scatter{GlyphStyle: pen.glyph}
		for _, stretch := range stretches {
			if pen.points || len(stretch) == 1 {
				points = append(points, &plotter.Scatter{XYs: stretch, GlyphStyle: pen.glyph})
				d.floor.blockPoints(stretch)
				continue
			}
			sample = &plotter.Line{LineStyle: pen.LineStyle}
			d.addLine(stretch, pen.LineStyle)
		}
		d.legend.add(series.Name, pen.Color, sample)
		bars := d.errorBars(series, pen.Color)
		points = append(points, bars)
		hasErrors = hasErrors || slices.ContainsFunc(series.Error, func(e float64) bool { return e > 0 })
		hasBars = hasBars || bars.Len() > 0
	}
	d.plot.Add(points...)
	switch {
	case hasBars:
		d.legend.note = "Bars are one standard error."
	case hasErrors:
		d.legend.note = "Standard errors are too small to show."
	}
}

// stretches returns the unbroken parts of a series. It leaves out a point that the one before it would hide.
func (d *drawing) stretches(s evidence.Series) []plotter.XYs {
	const resolution = 1e-3 // of an axis
	var stretches []plotter.XYs
	broken := true
	for i, x := range s.X {
		if !d.x.shows(x) || !d.y.shows(s.Y[i]) {
			broken = true
			continue
		}
		if broken {
			stretches, broken = append(stretches, nil), false
		}
		stretch, point := &stretches[len(stretches)-1], plotter.XY{X: d.x.position(x), Y: d.y.position(s.Y[i])}
		if n := len(*stretch); n > 0 && math.Hypot(point.X-(*stretch)[n-1].X, point.Y-(*stretch)[n-1].Y) < resolution {
			if startsJump := i+1 < len(s.X) && s.X[i+1] == x; !startsJump {
				continue
			}
		}
		*stretch = append(*stretch, point)
	}
	return stretches
}

// addLine draws a jump thinner than the curve, which takes none of the values in between.
func (d *drawing) addLine(points plotter.XYs, style draw.LineStyle) {
	d.floor.blockLine(points)
	start := 0
	for i := 1; i < len(points); i++ {
		if points[i].X == points[i-1].X {
			jump := draw.LineStyle{Color: style.Color, Width: thinLine}
			d.plot.Add(&plotter.Line{XYs: points[start:i], LineStyle: style}, &plotter.Line{XYs: points[i-1 : i+1], LineStyle: jump})
			start = i
		}
	}
	d.plot.Add(&plotter.Line{XYs: points[start:], LineStyle: style})
}

// errorBars returns the bars that reach beyond their markers.
func (d *drawing) errorBars(s evidence.Series, colour color.Color) *plotter.YErrorBars {
	bars := &plotter.YErrorBars{LineStyle: draw.LineStyle{Color: colour, Width: thinLine}, CapWidth: 3}
	for i, y := range s.Y {
		if !d.x.shows(s.X[i]) || !d.y.shows(y) {
			continue
		}
		at, spread := d.y.position(y), errorAt(s, i)
		below, above := at-d.y.position(y-spread), d.y.position(y+spread)-at
		if vg.Length(max(below, above))*d.size.Y > 1.5*markerRadius {
			bars.XYs = append(bars.XYs, plotter.XY{X: d.x.position(s.X[i]), Y: at})
			bars.YErrors = append(bars.YErrors, struct{ Low, High float64 }{below, above})
		}
	}
	return bars
}

// errorAt returns the standard error of a point, or 0 if it has none.
func errorAt(s evidence.Series, i int) float64 {
	if i < len(s.Error) && finite(s.Error[i]) {
		return math.Abs(s.Error[i])
	}
	return 0
}
