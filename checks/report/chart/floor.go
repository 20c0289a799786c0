package chart

import (
	"math"

	"gonum.org/v1/plot/plotter"
)

const cells = 100

// floor is a grid over the unit square, on which to find room for a region's name. A cell holds 1 + the index
// of the region that shows there, or 0 if none does or something else is drawn on it.
type floor [cells][cells]int32

func cellOf(position float64) int { return min(max(int(position*cells), 0), cells-1) }

func (f *floor) cover(part []slice, region int) {
	for i := 1; i < len(part); i++ {
		a, b := part[i-1], part[i]
		for x := cellOf(min(a.x, b.x)); x <= cellOf(max(a.x, b.x)); x++ {
			share := ((float64(x)+0.5)/cells - a.x) / (b.x - a.x)
			if !(0 <= share && share <= 1) {
				continue
			}
			low, high := a.low+share*(b.low-a.low), a.high+share*(b.high-a.high)
			for y := int(math.Round(low * cells)); y < int(math.Round(high*cells)); y++ {
				f[x][y] = int32(region + 1)
			}
		}
	}
}

func (f *floor) blockLine(points plotter.XYs) {
	for i := 1; i < len(points); i++ {
		a, b := points[i-1], points[i]
		steps := math.Floor(2*cells*math.Hypot(b.X-a.X, b.Y-a.Y)) + 1
		for step := 0.0; step <= steps; step++ {
			f[cellOf(a.X+step/steps*(b.X-a.X))][cellOf(a.Y+step/steps*(b.Y-a.Y))] = 0
		}
	}
}

func (f *floor) blockPoints(points plotter.XYs) {
	for _, p := range points {
		f.block(cellOf(p.X)-1, cellOf(p.Y)-1, 3, 3)
	}
}

func (f *floor) block(left, bottom, across, up int) {
	for x := max(left, 0); x < min(left+across, cells); x++ {
		clear(f[x][max(bottom, 0):min(bottom+up, cells)])
	}
}

// take finds the free box of a region that has the widest free border, and returns its centre.
func (f *floor) take(region int, width, height float64) (centre plotter.XY, found bool) {
	var sums [cells + 1][cells + 1]int32 // of the region's free cells below and to the left
	for x := range cells {
		for y := range cells {
			sums[x+1][y+1] = sums[x][y+1] + sums[x+1][y] - sums[x][y]
			if f[x][y] == int32(region+1) {
				sums[x+1][y+1]++
			}
		}
	}
	free := func(left, bottom, right, top int) bool {
		return min(left, bottom) >= 0 && max(right, top) <= cells &&
			int(sums[right][top]-sums[left][top]-sums[right][bottom]+sums[left][bottom]) == (right-left)*(top-bottom)
	}
	across, up := int(math.Ceil(width*cells)), int(math.Ceil(height*cells))
	var best [][2]int
	border := 0
	for x := range cells {
		for y := range cells {
			for free(x-border-1, y-border-1, x+across+border+1, y+up+border+1) {
				border, best = border+1, nil
			}
			if free(x-border, y-border, x+across+border, y+up+border) {
				best = append(best, [2]int{x, y})
			}
		}
	}
	if len(best) == 0 {
		return centre, false
	}
	x, y := best[len(best)/2][0], best[len(best)/2][1]
	f.block(x, y, across, up)
	return plotter.XY{X: (float64(x) + float64(across)/2) / cells, Y: (float64(y) + float64(up)/2) / cells}, true
}
