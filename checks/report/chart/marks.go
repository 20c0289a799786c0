package chart

import (
	"cmp"
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// leaderHeight is the rise of the line from a mark to its name, which stands above the axes.
const leaderHeight vg.Length = 5

// marks draws named upright lines, by rising position.
type marks []mark

type mark struct {
	name     string
	position float64
}

// addMarks adds the marks that lie on the axis, as far as there is room for their names in one row.
func (d *drawing) addMarks() {
	var shown marks
	room := d.size.X
	for _, m := range d.Marks {
		name := wrap(m.Name, d.size.X, 1)
		if needed := textWidth(name) + margin; d.x.holds(float64(m.X)) && needed <= room {
			at := d.x.position(float64(m.X))
			shown, room = append(shown, mark{name, at}), room-needed
			d.floor.blockLine(plotter.XYs{{X: at}, {X: at, Y: 1}})
		}
	}
	if len(shown) == 0 {
		return
	}
	slices.SortStableFunc(shown, func(a, b mark) int { return cmp.Compare(a.position, b.position) })
	d.plot.Add(shown)
	d.plot.Title.Text = cmp.Or(d.plot.Title.Text, " ") // the title's padding is the row of names
	d.plot.Title.Padding += lineHeight + leaderHeight
}

// Plot implements [plot.Plotter].
func (ms marks) Plot(c draw.Canvas, _ *plot.Plot) {
	grey := color.Gray{Y: 110}
	for i, centre := range ms.spread(c) {
		x := c.X(ms[i].position)
		c.StrokeLine2(draw.LineStyle{Color: grey, Width: 0.5, Dashes: []vg.Length{1, 1.5}}, x, c.Min.Y, x, c.Max.Y)
		c.StrokeLine2(draw.LineStyle{Color: grey, Width: 0.5}, x, c.Max.Y, centre, c.Max.Y+leaderHeight)
		c.FillText(centredText(), vg.Point{X: centre, Y: c.Max.Y + leaderHeight + lineHeight/2 + 1}, ms[i].name)
	}
}

// spread returns the centres of the names: each over its mark, pushed right by the one before it, and
// then left by the one after it and by the edge.
func (ms marks) spread(c draw.Canvas) []vg.Length {
	centres, half := make([]vg.Length, len(ms)), make([]vg.Length, len(ms))
	edge := c.Min.X - margin
	for i, m := range ms {
		half[i] = (textWidth(m.name) + margin) / 2
		centres[i] = max(c.X(m.position), edge+half[i])
		edge = centres[i] + half[i]
	}
	edge = c.Max.X + margin
	for i := range slices.Backward(ms) {
		centres[i] = min(centres[i], edge-half[i])
		edge = centres[i] - half[i]
	}
	return centres
}
