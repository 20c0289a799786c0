package figures

import (
	"cmp"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// member is one value of a family's parameter, with what [replica.Diagram] holds of it.
type member struct {
	rho float64
	replica.Thresholds
	origin, lastTransition float64
	tricritical            bool
}

// PhaseDiagram draws the thresholds of a family against its parameter, and shades the phases between them.
func (v View) PhaseDiagram(family string, d replica.Diagram) evidence.Figure {
	figure := evidence.Figure{
		Name: "phase-diagram", Title: "Phase diagram of " + family,
		Caption: "The predicted thresholds against the family's parameter, and the phases between them.",
		X:       evidence.Axis{Label: "ρ", Log: v.Log}, Y: evidence.Axis{Label: v.Noise.label(), Log: v.Log},
	}
	members := membersOf(d)
	for k, style := range [len(thresholdNames)]evidence.Style{evidence.Line, evidence.Line, evidence.Dashed, evidence.Dashed} {
		series := evidence.Series{Name: v.Noise.name(thresholdNames[k]), Style: style}
		for _, m := range members {
			series.Add(m.rho, v.Noise.threshold(listOf(m.Thresholds)[k], m.Spectral))
		}
		figure.Series = append(figure.Series, series)
	}
	if i := slices.IndexFunc(members, func(m member) bool { return m.tricritical }); i >= 0 {
		point := evidence.Series{Name: "tricritical point", Style: evidence.Points}
		point.Add(members[i].rho, v.Noise.at(members[i].RS, members[i].Spectral))
		figure.Series = append(figure.Series, point)
	}
	figure.Regions = v.phases(members)
	if !v.Log {
		figure.Y.Reach = beyond(figure.Series)
	}
	return figure
}

// beyond returns a value on each side of the thresholds, so that the outer phases show even beside a level one.
func beyond(thresholds []evidence.Series) []float64 {
	const share = 0.15
	var values []float64
	for _, series := range thresholds {
		values = append(values, series.Y...)
	}
	values = slices.DeleteFunc(values, math.IsNaN)
	if len(values) == 0 {
		return nil
	}
	low, high := slices.Min(values), slices.Max(values)
	return []float64{max(low-share*(high-low), 0), high + share*(high-low)}
}

// membersOf returns the members by rising parameter. The tricritical point joins them if it is within a step of them,
// so that the hard phase closes.
func membersOf(d replica.Diagram) []member {
	members := make([]member, len(d.Rho))
	for i, rho := range d.Rho {
		members[i] = member{rho: rho, Thresholds: d.Thresholds[i], origin: d.Origin[i], lastTransition: d.LastTransition[i]}
	}
	slices.SortFunc(members, func(a, b member) int { return cmp.Compare(a.rho, b.rho) })
	if len(members) < 2 {
		return members
	}
	at, _ := slices.BinarySearchFunc(members, d.Tricritical, func(m member, rho float64) int { return cmp.Compare(m.rho, rho) })
	right := min(max(at, 1), len(members)-1)
	a, b := members[right-1], members[right]
	share := (d.Tricritical - a.rho) / (b.rho - a.rho)
	if !(-1 <= share && share <= 2) {
		return members
	}
	// v = √Δ_spectral is linear in a prior's masses.
	root := math.Sqrt(a.Spectral) + share*(math.Sqrt(b.Spectral)-math.Sqrt(a.Spectral))
	delta := d.TricriticalDelta
	point := member{
		rho: d.Tricritical, Thresholds: replica.Thresholds{AMP: delta, RS: delta, Spinodal: delta, Spectral: root * root},
		origin: a.origin, lastTransition: delta, tricritical: true,
	}
	if a.origin == a.Spectral && !math.IsInf(a.origin, 1) {
		point.origin = point.Spectral
	}
	return slices.Insert(members, at, point)
}

// phases lays the other phases over the easy one. The thresholds describe the first transition only, so what lies
// between it and a later jump is not called easy.
func (v View) phases(members []member) []evidence.Region {
	infinity := math.Inf(1)
	var regions []evidence.Region
	for _, kind := range []struct {
		evidence.Region
		// bounds returns a range of Δ, and whether the member has the phase.
		bounds func(m member) (low, high float64, has bool)
	}{
		{phaseRegion(replica.Easy), func(m member) (float64, float64, bool) { return 0, infinity, m.AMP > 0 }},
		{phaseRegion(replica.Hard), func(m member) (float64, float64, bool) {
			return m.AMP, m.RS, m.AMP < m.RS || m.tricritical
		}},
		{evidence.Region{Name: "further transitions"}, func(m member) (float64, float64, bool) {
			return m.RS, m.lastTransition, m.lastTransition > m.RS && m.lastTransition != m.origin
		}},
		{phaseRegion(replica.Impossible), func(m member) (float64, float64, bool) {
			return max(m.origin, m.lastTransition), infinity, m.origin < infinity
		}},
	} {
		region, shown := kind.Region, false
		for _, m := range members {
			low, high, has := kind.bounds(m)
			if !has {
				region.Add(m.rho, math.NaN(), math.NaN())
				continue
			}
			low, high, shown = v.edge(low, m), v.edge(high, m), true
			region.Add(m.rho, min(low, high), max(low, high))
		}
		if shown {
			regions = append(regions, region)
		}
	}
	return regions
}

// edge converts the bound of a phase. One that reaches 0 runs on to the edge of the figure.
func (v View) edge(delta float64, m member) float64 {
	return cmp.Or(v.Noise.at(delta, m.Spectral), math.Inf(-1))
}
