package chart

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/spikecheck/spikecheck/checks/evidence"
)

const tickLength vg.Length = 4

// drawAxes draws the two axes inside c, and returns the part of it that is left for the data.
// The axes of package plot are not used: importing it loads every output format, which delays the start of every command.
func drawAxes(c draw.Canvas, figure evidence.Figure, across, up []tick) draw.Canvas {
	below, beside := wrap(figure.X.Label, width-70, 2), wrap(figure.Y.Label, plotHeight-35, 2)
	under, left := textStyle(draw.XCenter), textStyle(draw.XRight)
	under.Font.Size, left.Font.Size = fontSize-1, fontSize-1
	var widest, overhang vg.Length
	for _, t := range up {
		widest = max(widest, left.Width(t.label))
	}
	data := draw.Crop(c, vg.Length(len(beside))*lineHeight+widest+tickLength+1.5*margin, 0, vg.Length(len(below)+1)*lineHeight+tickLength+margin, -margin)
	for _, t := range across {
		overhang = max(overhang, data.X(t.position)+under.Width(t.label)/2-data.Max.X)
	}
	data.Max.X -= overhang

	name := textStyle(draw.XCenter)
	for i, line := range below {
		c.FillText(name, vg.Point{X: data.Center().X, Y: c.Min.Y + (vg.Length(len(below)-i)-0.5)*lineHeight}, line)
	}
	name.Rotation = math.Pi / 2
	for i, line := range beside {
		c.FillText(name, vg.Point{X: c.Min.X + (vg.Length(i)+0.5)*lineHeight, Y: data.Center().Y}, line)
	}

	var rules, grid vg.Path
	trace(&rules, rounded(data.Min.X, data.Max.Y), rounded(data.Min.X, data.Min.Y), rounded(data.Max.X, data.Min.Y))
	for _, t := range across {
		at := rounded(data.X(t.position), data.Min.Y)
		trace(&rules, at, at.Sub(vg.Point{Y: t.length()}))
		c.FillText(under, at.Sub(vg.Point{Y: tickLength + lineHeight/2}), t.label)
	}
	for _, t := range up {
		at := rounded(data.Min.X, data.Y(t.position))
		trace(&rules, at, at.Sub(vg.Point{X: t.length()}))
		c.FillText(left, at.Sub(vg.Point{X: tickLength + margin/2}), t.label)
		if t.label != "" {
			trace(&grid, at, rounded(data.Max.X, at.Y))
		}
	}
	c.SetLineStyle(draw.LineStyle{Color: color.Gray{Y: 232}, Width: 0.5})
	c.Stroke(grid)
	c.SetColor(color.Black)
	c.Stroke(rules)
	return data
}

func (t tick) length() vg.Length {
	if t.label == "" {
		return tickLength / 2
	}
	return tickLength
}
