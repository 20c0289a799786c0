package evidence

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/spikecheck/spikecheck/numerics/errs"
)

// Parse reads stored evidence, checks its shape, and derives every verdict again from its numbers.
func Parse(stored []byte) (*File, error) {
	var header struct{ Format int }
	switch err := json.Unmarshal(stored, &header); {
	case err != nil:
		return nil, errs.Input("the evidence is cut off or is not JSON (%v): write it again with verify --json", err)
	case header.Format > Format:
		return nil, errs.Input("the evidence has format %d, and this release reads up to %d: upgrade spikecheck", header.Format, Format)
	case header.Format < 1:
		return nil, errs.Input(`the file has no "format", so it is not evidence: write some with verify --json`)
	}
	var file File
	err := json.Unmarshal(stored, &file)
	for i := 0; err == nil && i < len(file.Claims); i++ {
		if err = file.Claims[i].checkShape(); err == nil {
			file.Claims[i].Derive()
		}
	}
	if err == nil && len(file.Claims) == 0 {
		err = errors.New("it holds no claim")
	}
	if err != nil {
		return nil, errs.Input("the evidence is damaged (%v): write it again with verify --json", err)
	}
	if file.Suite.Title == "" {
		file.Suite = Paper()
	}
	return &file, nil
}

func (c *Claim) checkShape() error {
	for _, each := range c.Cases {
		comparisons := slices.Clone(each.Comparisons)
		for _, decoy := range each.Decoys {
			comparisons = append(comparisons, decoy.Comparison)
		}
		for _, k := range comparisons {
			if !slices.Contains([]Relation{Equal, AtMost, AtLeast}, k.Relation) {
				return fmt.Errorf("comparison %q of claim %q has the relation %q", k.Name, c.ID, k.Relation)
			}
			if !sameLength(k.X, []Numbers{k.Measured, k.Predicted, k.Tolerance}, k.StandardError, k.DegreesOfFreedom, k.Allowance) {
				return fmt.Errorf("the lists of comparison %q of claim %q differ in length", k.Name, c.ID)
			}
		}
		for _, figure := range each.Figures {
			for _, series := range figure.Series {
				if !sameLength(series.X, []Numbers{series.Y}, series.Error) {
					return fmt.Errorf("the lists of series %q of claim %q differ in length", series.Name, c.ID)
				}
			}
		}
	}
	return nil
}

func sameLength(x Numbers, required []Numbers, optional ...Numbers) bool {
	return !slices.ContainsFunc(required, func(list Numbers) bool { return len(list) != len(x) }) &&
		!slices.ContainsFunc(optional, func(list Numbers) bool { return len(list) != len(x) && len(list) != 0 })
}
