package chart

import (
	"fmt"
	"image/color"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	sampleWidth vg.Length = 24
	columnGap   vg.Length = 14
	mostRows              = 24
)

// legend stands in columns below the axes, where it can cover no data. The series come first, then the shades.
type legend struct {
	series, shades []entry
	note           string
}

// entry has several samples where series share a name and a colour, as a prediction and its measurement may.
type entry struct {
	name    string
	colour  color.Color
	samples []plot.Thumbnailer
}

func (l *legend) add(name string, colour color.Color, sample plot.Thumbnailer) {
	if i := slices.IndexFunc(l.series, func(e entry) bool { return e.name == name && e.colour == colour }); i >= 0 {
		l.series[i].samples = append(l.series[i].samples, sample)
		return
	}
	l.series = append(l.series, entry{name, colour, []plot.Thumbnailer{sample}})
}

func (l *legend) addShade(name string, sample plot.Thumbnailer) {
	if !slices.ContainsFunc(l.shades, func(e entry) bool { return e.name == name }) {
		l.shades = append(l.shades, entry{name: name, samples: []plot.Thumbnailer{sample}})
	}
}

// columns gives each line of a name a row, and returns as many columns as fit, and their width.
func (l *legend) columns() (columns [][]entry, columnWidth vg.Length) {
	var rows []entry
	entries := slices.Concat(l.series, l.shades)
	for i, e := range entries {
		if len(rows) >= mostRows {
			rows = append(rows, entry{name: fmt.Sprintf("and %d more", len(entries)-i)})
			break
		}
		for line := range strings.Lines(wrap(e.name, width-2*margin-sampleWidth-columnGap, 2)) {
			rows, e.samples = append(rows, entry{strings.TrimSpace(line), e.colour, e.samples}), nil
		}
	}
	if len(rows) == 0 {
		return nil, 0
	}
	for _, row := range rows {
		columnWidth = max(columnWidth, sampleWidth+textWidth(row.name)+columnGap)
	}
	fitting := max(int((width-2*margin)/columnWidth), 1)
	height := (len(rows) + fitting - 1) / fitting
	if pairs := len(rows) > 2*fitting && rows[0].colour == rows[1].colour; pairs {
		height += height % 2 // a prediction stays beside its measurement
	}
	return slices.Collect(slices.Chunk(rows, height)), columnWidth
}

func (l *legend) height() vg.Length {
	rows := 0
	if columns, _ := l.columns(); len(columns) > 0 {
		rows = len(columns[0])
	}
	if l.note != "" {
		rows++
	}
	return vg.Length(rows) * lineHeight
}

// draw fills the bottom of the canvas.
func (l *legend) draw(c draw.Canvas) {
	columns, columnWidth := l.columns()
	c.Max.Y = c.Min.Y + l.height()
	left := (c.Size().X - vg.Length(len(columns))*columnWidth + columnGap) / 2
	for i, rows := range columns {
		column := plot.NewLegend()
		restyle(&column.TextStyle, fontSize)
		column.Top, column.Left, column.ThumbnailWidth, column.XOffs = true, true, sampleWidth, left+vg.Length(i)*columnWidth
		column.Padding = lineHeight - column.TextStyle.Rectangle("x").Max.Y
		for _, row := range rows {
			column.Add(row.name, row.samples...)
		}
		column.Draw(c)
	}
	style := centredText()
	style.Color = color.Gray{Y: 90}
	c.FillText(style, vg.Point{X: c.Center().X, Y: c.Min.Y + lineHeight/3}, l.note)
}
