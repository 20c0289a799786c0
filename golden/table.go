// Package golden holds high-precision answers for the float64 code to be measured against: a table at 50
// digits made by package twin, and values from FLINT that check the twin itself.
package golden

import (
	_ "embed" // table.json
	"encoding/json"
	"math"
	"sync"

	"github.com/spikecheck/spikecheck/golden/twin"
)

//go:generate go run ./internal/generate

//go:embed table.json
var tableJSON []byte

// Digits is the number of significant digits in the table. I/n has 20.
const Digits = 50

// Entry holds the correctly rounded values of one prior in one model.
type Entry struct {
	Subject
	Regime      string               `json:"regime"`
	Thresholds  twin.ThresholdValues `json:"thresholds"`
	Channel     []ChannelRow         `json:"channel,omitempty"`
	Solutions   []SolutionRow        `json:"solutions,omitempty"`
	Corrections []CorrectionRow      `json:"corrections,omitempty"`
	Evolutions  []EvolutionRow       `json:"evolutions,omitempty"`
	Rings       []RingRow            `json:"rings,omitempty"`
	Finite      []FiniteRow          `json:"finite,omitempty"`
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

// CorrectionRow holds κ at one Δ, which is empty where it has no meaning.
type CorrectionRow struct {
	Delta twin.Decimal `json:"delta"`
	Kappa twin.Decimal `json:"information_correction"`
}

// EvolutionRow holds state evolution at one Δ, from both starts.
type EvolutionRow struct {
	Delta      twin.Decimal    `json:"delta"`
	AsAMP      twin.Trajectory `json:"as_amp"`
	FromSignal twin.Trajectory `json:"from_signal"`
}

// Ring is a window w and a length L.
type Ring struct {
	Window int `json:"window"`
	Length int `json:"length"`
}

// RingRow holds Δ_AMP,w,L, which is empty if the ring never gets stuck.
type RingRow struct {
	Ring
	Threshold twin.Decimal `json:"delta_coupled"`
}

// FiniteRow holds I/n at one Δ, for n = 1 and 2.
type FiniteRow struct {
	Delta       twin.Decimal    `json:"delta"`
	Information [2]twin.Decimal `json:"mutual_information"`
}

// stored is the table, decoded on first use.
var stored struct {
	once    sync.Once
	entries []Entry
	err     error
}

// Table returns the stored entry of each of the [Recipes]. Treat it as read-only.
func Table() ([]Entry, error) {
	stored.once.Do(func() { stored.err = json.Unmarshal(tableJSON, &stored.entries) })
	return stored.entries, stored.err
}

// Lookup returns the entry of the [Table] that has exactly the subject's texts.
func Lookup(subject Subject) (entry Entry, found bool, err error) {
	entries, err := Table()
	for _, entry := range entries {
		if entry.Subject == subject {
			return entry, true, err
		}
	}
	return Entry{}, false, err
}

// Float64 returns what float64 code must give for a value: +Inf if it is absent, and 0 below the normal range.
func Float64(value twin.Decimal) float64 {
	if x := value.Float64(); math.Abs(x) >= 0x1p-1022 {
		return x
	}
	return 0
}
