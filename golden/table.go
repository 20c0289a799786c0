// Package golden holds high-precision answers for the float64 code to be measured against: a table at 50
// digits made by package twin, and values from FLINT that check the twin itself.
package golden

import (
	"context"
	_ "embed" // table.json
	"encoding/json"
	"fmt"
	"math/big"
	"sync"

	"github.com/spikecheck/spikecheck/golden/twin"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/prior/spec"
)

//go:generate go run ./internal/generate

//go:embed table.json
var tableJSON []byte

// Digits is the number of significant digits in the table.
const Digits = 50

// Entry holds the correctly rounded values of one prior.
type Entry struct {
	Prior      string               `json:"prior"`
	Regime     string               `json:"regime"`
	Thresholds twin.ThresholdValues `json:"thresholds"`
	Channel    []ChannelRow         `json:"channel"`
	Solutions  []SolutionRow        `json:"solutions,omitempty"`
}

// ChannelRow is the scalar channel at one γ.
type ChannelRow struct {
	SNR twin.Decimal `json:"snr"`
	twin.ChannelValues
}

// SolutionRow holds the potential's stationary points at one Δ, by rising E.
type SolutionRow struct {
	Delta  twin.Decimal           `json:"delta"`
	Points []twin.StationaryPoint `json:"stationary_points"`
}

// stored is the table, decoded on first use.
var stored struct {
	once    sync.Once
	entries []Entry
	err     error
}

// Lookup returns the stored entry of one of the [Recipes], by its prior's exact text. Treat it as read-only.
func Lookup(prior string) (entry Entry, found bool, err error) {
	stored.once.Do(func() { stored.err = json.Unmarshal(tableJSON, &stored.entries) })
	for _, entry := range stored.entries {
		if entry.Prior == prior {
			return entry, true, stored.err
		}
	}
	return Entry{}, false, stored.err
}

// Float64 returns what float64 code must give for a value: +Inf if it is absent, and 0 below the normal range.
func Float64(value twin.Decimal) float64 {
	if x := value.Float64(); x >= 0x1p-1022 {
		return x
	}
	return 0
}

// Recipe says what to compute for one prior. Its numbers are decimals, taken exactly.
type Recipe struct {
	Prior, Regime string
	SNRs, Deltas  []string
}

// Compute runs the twin on the recipe.
func (r Recipe) Compute(ctx context.Context, digits int) (Entry, error) {
	s, err := spec.Parse(r.Prior)
	if err != nil {
		return Entry{}, err
	}
	entry := Entry{Prior: r.Prior, Regime: r.Regime}
	if entry.Thresholds, err = twin.Thresholds(ctx, s, digits); err != nil {
		return Entry{}, err
	}
	err = forEachDecimal(r.SNRs, func(text twin.Decimal, snr *big.Rat) error {
		values, err := twin.Channel(ctx, s, snr, digits)
		entry.Channel = append(entry.Channel, ChannelRow{text, values})
		return err
	})
	if err != nil {
		return Entry{}, err
	}
	err = forEachDecimal(r.Deltas, func(text twin.Decimal, delta *big.Rat) error {
		points, err := twin.StationaryPoints(ctx, s, delta, digits)
		entry.Solutions = append(entry.Solutions, SolutionRow{text, points})
		return err
	})
	return entry, err
}

func forEachDecimal(texts []string, use func(twin.Decimal, *big.Rat) error) error {
	for _, text := range texts {
		exact, valid := new(big.Rat).SetString(text)
		if !valid {
			return errs.Input("%.40q is not a number: write a decimal such as 0.25", text)
		}
		if err := use(twin.Decimal(text), exact); err != nil {
			return fmt.Errorf("at %s: %w", text, err)
		}
	}
	return nil
}
