package chart

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/spikecheck/spikecheck/checks/evidence"
)

const (
	markerRadius vg.Length = 2.4
	curveLine    vg.Length = 1.3
	thinLine     vg.Length = 0.6
)

var (
	// palette is Okabe and Ito's for colour-blind readers, without its yellow, and then two of Paul Tol's colours.
	palette     = []uint32{0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x332288, 0x882255}
	longDashes  = [][]vg.Length{nil, {8, 3}, {9, 2, 1.5, 2}, {5, 1.5}, {9, 2, 1.5, 2, 1.5, 2}, {16, 2}}
	shortDashes = [][]vg.Length{{4.5, 3}, {2.2, 1.4}, {4, 2, 1, 2}, {1, 2.5}, {2, 5}}
	markers     = []draw.GlyphDrawer{
		draw.CircleGlyph{}, draw.SquareGlyph{}, draw.PyramidGlyph{}, draw.RingGlyph{},
		draw.BoxGlyph{}, draw.TriangleGlyph{}, draw.CrossGlyph{}, draw.PlusGlyph{},
	}
)

// pen is how one series is drawn. Colour is never all that tells two series apart: each has its own
// dashes or marker, or follows markers of its own.
type pen struct {
	draw.LineStyle
	glyph  draw.GlyphStyle // also for a line's lone point
	points bool
}

func rgb(hex uint32) color.Color {
	return color.RGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 255}
}

func cycle[T any](list []T, turn int) T { return list[turn%len(list)] }

func choosePens(series []evidence.Series) []pen {
	measured := map[string]bool{} // groups whose markers tell their lines apart
	for _, s := range series {
		if s.Style == evidence.Points && s.Group != "" {
			measured[s.Group] = true
		}
	}
	used := map[evidence.Style]int{}
	if slices.ContainsFunc(series, func(s evidence.Series) bool { return s.Style == evidence.Line && measured[s.Group] }) {
		used[evidence.Line]++ // the solid line is theirs
	}
	pens := make([]pen, len(series))
	for i, colour := range chooseColours(series) {
		s, p := series[i], &pens[i]
		p.LineStyle, p.glyph = draw.LineStyle{Color: colour, Width: curveLine}, draw.GlyphStyle{Color: colour, Radius: markerRadius, Shape: markers[0]}
		switch {
		case s.Style == evidence.Failing:
			p.points, p.glyph.Radius, p.glyph.Shape = true, 2.5*markerRadius, boldRing{}
		case s.Style == evidence.Points:
			p.points, p.glyph.Shape = true, cycle(markers, used[s.Style])
		case s.Style == evidence.Dashed:
			p.Dashes, p.Width = cycle(shortDashes, used[s.Style]), 1.1
		case measured[s.Group]:
			continue
		default:
			p.Dashes = cycle(longDashes, used[s.Style])
		}
		used[s.Style]++
	}
	return pens
}

// chooseColours gives the series of a group one colour. A figure's only points are black, if they belong to no line.
func chooseColours(series []evidence.Series) []color.Color {
	const red = 0xcc0000
	pointSeries := 0
	for _, s := range series {
		if s.Style == evidence.Points {
			pointSeries++
		}
	}
	colours, ofGroup, next := make([]color.Color, len(series)), map[string]color.Color{}, 0
	for i, s := range series {
		switch {
		case s.Style == evidence.Failing:
			colours[i] = rgb(red)
		case s.Style == evidence.Points && s.Group == "" && pointSeries == 1:
			colours[i] = color.Black
		case s.Group != "" && ofGroup[s.Group] != nil:
			colours[i] = ofGroup[s.Group]
		default:
			colours[i] = rgb(cycle(palette, next))
			ofGroup[s.Group], next = colours[i], next+1
		}
	}
	return colours
}

type boldRing struct{}

// DrawGlyph implements [draw.GlyphDrawer].
func (boldRing) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, centre vg.Point) {
	var ring vg.Path
	ring.Move(centre.Add(vg.Point{X: style.Radius}))
	ring.Arc(centre, style.Radius, 0, 2*math.Pi)
	c.SetLineStyle(draw.LineStyle{Color: style.Color, Width: curveLine})
	c.Stroke(ring)
}
