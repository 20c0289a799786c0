package chart

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/spikecheck/spikecheck/checks/evidence"
)

const markerRadius vg.Length = 2.4

// pen is how one series is drawn. Colour is never all that tells two series apart: each has its own
// dashes or marker, or follows markers of its own.
type pen struct {
	draw.LineStyle
	points bool
	marker int
}

// colour cycles through Okabe and Ito's palette for colour-blind readers, without its yellow, and then two of Paul Tol's colours.
func colour(rank int) color.Color {
	palette := [...]uint32{0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x332288, 0x882255}
	rgb := palette[rank%len(palette)]
	return color.RGBA{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), A: 255}
}

// choosePens gives the series of a group one colour.
func choosePens(series []evidence.Series) []pen {
	long := [][]vg.Length{nil, {9, 2}, {9, 2, 1.5, 2}, {5, 1.5}, {9, 2, 1.5, 2, 1.5, 2}, {16, 2}}
	short := [][]vg.Length{{3, 3}, {1, 2}, {4, 2, 1, 2}, {2, 5}, {6, 5}}
	measured, markers := map[string]bool{}, 0
	for _, s := range series {
		if s.Style == evidence.Points {
			measured[s.Group] = s.Group != ""
			markers++
		}
	}
	var (
		pens   []pen
		groups int
		ranks  = map[string]int{}
		used   = map[evidence.Style]int{}
	)
	if slices.ContainsFunc(series, func(s evidence.Series) bool { return s.Style == evidence.Line && measured[s.Group] }) {
		used[evidence.Line]++ // the solid line is theirs
	}
	for _, s := range series {
		p := pen{LineStyle: draw.LineStyle{Color: color.Black, Width: 1.3}}
		if onlyMarkers := s.Style == evidence.Points && s.Group == "" && markers == 1; !onlyMarkers {
			if _, known := ranks[s.Group]; s.Group == "" || !known {
				ranks[s.Group] = groups
				groups++
			}
			p.Color = colour(ranks[s.Group])
		}
		switch {
		case s.Style == evidence.Points:
			p.points, p.marker = true, used[s.Style]
		case s.Style == evidence.Dashed:
			p.Dashes, p.Width = short[used[s.Style]%len(short)], 1.1
		case !measured[s.Group]:
			p.Dashes = long[used[s.Style]%len(long)]
		}
		if s.Style != evidence.Line || !measured[s.Group] {
			used[s.Style]++
		}
		pens = append(pens, p)
	}
	return pens
}

// draw makes one path of all the lines, and one of all the markers. A stretch of one point gets a marker in any style.
func (p pen) draw(c draw.Canvas, stretches [][]vg.Point, bars vg.Path) {
	var lines, markers vg.Path
	for _, stretch := range stretches {
		if !p.points && len(stretch) > 1 {
			trace(&lines, stretch...)
			continue
		}
		for _, point := range stretch {
			p.outlineMarker(&markers, point)
		}
	}
	thin := draw.LineStyle{Color: p.Color, Width: 0.8}
	stroke(c, p.LineStyle, lines)
	stroke(c, thin, bars)
	if hollow := p.marker%2 == 1; hollow {
		stroke(c, thin, markers)
	} else if len(markers) > 0 {
		c.SetColor(p.Color)
		c.Fill(markers)
	}
}

// outlineMarker adds a circle, a square, a triangle, a diamond or an upturned triangle. With filled and hollow in turn, that makes ten markers.
func (p pen) outlineMarker(path *vg.Path, centre vg.Point) {
	shape := [...]struct {
		corners    int
		turn, size float64
	}{{}, {4, 0.125, 1.25}, {3, 0.25, 1.35}, {4, 0, 1.3}, {3, 0.75, 1.35}}[p.marker%5]
	if shape.corners == 0 {
		path.Move(centre.Add(vg.Point{X: markerRadius}))
		path.Arc(centre, markerRadius, 0, 2*math.Pi)
	}
	corners := make([]vg.Point, shape.corners)
	for i := range corners {
		sin, cos := math.Sincos(2 * math.Pi * (shape.turn + float64(i)/float64(shape.corners)))
		corners[i] = rounded(centre.X+markerRadius*vg.Length(shape.size*cos), centre.Y+markerRadius*vg.Length(shape.size*sin))
	}
	trace(path, corners...)
	path.Close()
}

func stroke(c draw.Canvas, style draw.LineStyle, path vg.Path) {
	if len(path) > 0 {
		c.SetLineStyle(style)
		c.Stroke(path)
	}
}

// trace adds a line through the points to a path.
func trace(path *vg.Path, points ...vg.Point) {
	for i, point := range points {
		if i == 0 {
			path.Move(point)
		} else {
			path.Line(point)
		}
	}
}

// rounded keeps a tenth of a point, which is finer than print and shortens the file.
func rounded(x, y vg.Length) vg.Point {
	return vg.Point{X: vg.Length(math.Round(float64(x)*10) / 10), Y: vg.Length(math.Round(float64(y)*10) / 10)}
}
