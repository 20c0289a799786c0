package chart

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/spikecheck/spikecheck/checks/evidence"
)

// tints differ in lightness too, for print in grey.
var tints = map[evidence.Tint]color.Color{evidence.Light: rgb(0xf0f8ef), evidence.Medium: rgb(0xfde3c8), evidence.Dark: rgb(0xd8d8dc)}

func tintOf(r evidence.Region) color.Color { return cmp.Or[color.Color](tints[r.Tint], color.White) }

// slice is a region's extent at one x, in the unit square.
type slice struct{ x, low, high float64 }

// slicesOf returns the unbroken parts of a region.
func (d *drawing) slicesOf(r evidence.Region) [][]slice {
	var parts [][]slice
	broken := true
	for i := range regionLength(r) {
		if math.IsNaN(r.X[i]) || !(r.Low[i] <= r.High[i]) {
			broken = true
			continue
		}
		if broken {
			parts, broken = append(parts, nil), false
		}
		parts[len(parts)-1] = append(parts[len(parts)-1], slice{d.x.position(r.X[i]), d.y.position(r.Low[i]), d.y.position(r.High[i])})
	}
	return parts
}

func regionLength(r evidence.Region) int { return min(len(r.X), len(r.Low), len(r.High)) }

func polygon(part []slice, fill color.Color) *plotter.Polygon {
	outline := make(plotter.XYs, 2*len(part))
	for i, s := range part {
		outline[i], outline[len(outline)-1-i] = plotter.XY{X: s.x, Y: s.low}, plotter.XY{X: s.x, Y: s.high}
	}
	return &plotter.Polygon{XYs: []plotter.XYs{outline}, Color: fill}
}

// addRegions shades the regions, and lays the bands over them.
func (d *drawing) addRegions() {
	for i, region := range d.Regions {
		if region.Band {
			continue
		}
		for _, part := range d.slicesOf(region) {
			d.plot.Add(polygon(part, tintOf(region)))
			d.floor.cover(part, i)
		}
	}
	for _, region := range d.Regions {
		if region.Band {
			d.addBand(region)
		}
	}
}

// addBand leaves out a band that a marker would hide. At a lone x a band is as wide as two markers.
func (d *drawing) addBand(band evidence.Region) {
	const opacity = 56 // of 255
	ink := color.NRGBA{R: 90, G: 90, B: 90}
	if i := slices.IndexFunc(d.Series, func(s evidence.Series) bool { return s.Group == band.Group }); i >= 0 && band.Group != "" {
		ink = color.NRGBAModel.Convert(d.pens[i].Color).(color.NRGBA)
	}
	ink.A = opacity
	for _, part := range d.slicesOf(band) {
		if !slices.ContainsFunc(part, func(s slice) bool { return vg.Length(s.high-s.low)*d.size.Y > 2*(markerRadius+thinLine) }) {
			continue
		}
		if s, half := part[0], float64(2*markerRadius/d.size.X); len(part) == 1 {
			part = []slice{{max(s.x-half, 0), s.low, s.high}, {min(s.x+half, 1), s.low, s.high}}
		}
		shape := polygon(part, ink)
		d.plot.Add(shape)
		d.legend.addShade(band.Name, shape)
	}
}

// nameRegions writes each region's name into it, level or else upright. A name that fits nowhere goes into the legend.
func (d *drawing) nameRegions() {
	named := map[string]bool{}
	for i, region := range d.Regions {
		name, style := wrap(region.Name, d.size.X, 1), centredText()
		if region.Band || name == "" {
			continue
		}
		long, short := textWidth(name)+margin/2, lineHeight
		at, found := d.floor.take(i, float64(long/d.size.X), float64(short/d.size.Y))
		if !found {
			at, found = d.floor.take(i, float64(short/d.size.X), float64(long/d.size.Y))
			style.Rotation = math.Pi / 2
		}
		if found {
			style.Color, named[region.Name] = color.Gray{Y: 70}, true
			d.plot.Add(&plotter.Labels{XYs: plotter.XYs{at}, Labels: []string{name}, TextStyle: []text.Style{style}})
		}
	}
	for _, region := range d.Regions {
		if !region.Band && !named[region.Name] && len(d.slicesOf(region)) > 0 {
			sample := polygon(nil, tintOf(region))
			sample.LineStyle = draw.LineStyle{Color: color.Gray{Y: 160}, Width: thinLine}
			d.legend.addShade(region.Name, sample)
		}
	}
}
