package chart

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/spikecheck/spikecheck/checks/evidence"
)

const (
	sampleWidth vg.Length = 24
	entryGap    vg.Length = 10
	mostEntries           = 24
)

// legend names the series in columns below the axes, where it can cover no data.
type legend struct {
	entries     []legendEntry
	columns     int
	columnWidth vg.Length
}

// legendEntry has several pens where series share a name, as a prediction and its measurement may.
type legendEntry struct {
	name string
	pens []pen
}

func newLegend(series []evidence.Series, pens []pen) legend {
	var l legend
	unnamed := 0
	for i, s := range series {
		lines := wrap(s.Name, width-2*margin-sampleWidth-entryGap, 2)
		if len(lines) == 0 {
			continue
		}
		switch k := slices.IndexFunc(l.entries, func(e legendEntry) bool { return e.name == s.Name && e.pens[0].Color == pens[i].Color }); {
		case k >= 0:
			l.entries[k].pens = append(l.entries[k].pens, pens[i])
		case len(l.entries) >= mostEntries:
			unnamed++
		default:
			l.entries = append(l.entries, legendEntry{lines[0], []pen{pens[i]}})
			for _, line := range lines[1:] {
				l.entries = append(l.entries, legendEntry{line, []pen{{}}})
			}
		}
	}
	if unnamed > 0 {
		l.entries = append(l.entries, legendEntry{fmt.Sprintf("and %d more", unnamed), []pen{{}}})
	}
	l.columnWidth = sampleWidth + entryGap
	for _, entry := range l.entries {
		l.columnWidth = max(l.columnWidth, sampleWidth+margin+textStyle(draw.XLeft).Width(entry.name)+entryGap)
	}
	l.columns = max(1, min(int((width-2*margin+entryGap)/l.columnWidth), len(l.entries)))
	if l.columns == 3 && len(l.entries)%2 == 0 && len(l.entries)%3 != 0 {
		l.columns = 2
	}
	return l
}

func (l legend) height() vg.Length {
	return vg.Length((len(l.entries)+l.columns-1)/l.columns) * lineHeight
}

// draw fills the bottom of the canvas, row by row.
func (l legend) draw(c draw.Canvas) {
	left := max(c.Min.X, c.Center().X-(vg.Length(l.columns)*l.columnWidth-entryGap)/2)
	for i, entry := range l.entries {
		start := rounded(left+vg.Length(i%l.columns)*l.columnWidth, c.Min.Y+l.height()-(vg.Length(i/l.columns)+0.5)*lineHeight)
		for _, p := range entry.pens {
			sample := []vg.Point{start, start.Add(vg.Point{X: sampleWidth})}
			if p.points {
				sample = []vg.Point{start.Add(vg.Point{X: sampleWidth / 2})}
			}
			if p.Color != nil {
				p.draw(c, [][]vg.Point{sample}, nil)
			}
		}
		c.FillText(textStyle(draw.XLeft), start.Add(vg.Point{X: sampleWidth + margin}), entry.name)
	}
}
