package golden

import (
	"context"
	"fmt"
	"math/big"

	"github.com/spikecheck/spikecheck/golden/twin"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/prior/spec"
	"github.com/spikecheck/spikecheck/theory/spike"
)

const (
	// Steps is the last step of a trajectory.
	Steps = 30
	// finiteDigits is the most digits of I/n. At n = 2 its cost grows like their fourth power.
	finiteDigits = 20
)

// Subject is a prior in a model, as texts. The paper's model is empty.
type Subject struct {
	Prior       string `json:"prior"`
	Model       string `json:"model,omitempty"`
	ColumnPrior string `json:"column_prior,omitempty"`
}

// Parse reads the texts.
func (s Subject) Parse() (*spec.Spec, spike.Model, error) {
	model, err := spike.Parse(s.Model, s.ColumnPrior)
	if err != nil {
		return nil, model, err
	}
	law, err := spec.Parse(s.Prior)
	return law, model, err
}

// Recipe says what to compute for one subject. Its numbers are decimals, taken exactly.
type Recipe struct {
	Subject
	Regime       string
	SNRs         []string // for the scalar channel
	Deltas       []string // for the stationary points
	Corrections  []string // the Δ of each κ
	Evolutions   []string // the Δ of each pair of trajectories
	Rings        []Ring
	FiniteDeltas []string // for I/n at n = 1 and 2
}

// Compute runs the twin on the recipe.
func (r Recipe) Compute(ctx context.Context, digits int) (Entry, error) {
	b, err := NewBuilder(ctx, r.Subject, digits)
	if err != nil {
		return Entry{}, err
	}
	b.Regime = r.Regime
	err = b.Add(ctx, r)
	return b.Entry, err
}

// Builder is an entry in the making.
type Builder struct {
	Entry
	law    *spec.Spec
	curve  *twin.Curve
	digits int
}

// NewBuilder starts an entry with the thresholds.
func NewBuilder(ctx context.Context, subject Subject, digits int) (*Builder, error) {
	law, model, err := subject.Parse()
	if err != nil {
		return nil, err
	}
	b := &Builder{Entry: Entry{Subject: subject}, law: law, digits: digits}
	if b.curve, err = twin.Analyse(ctx, law, model); err != nil {
		return nil, err
	}
	b.Thresholds, err = b.curve.Thresholds(ctx, digits)
	return b, err
}

// Add appends the rows that a recipe asks for. After an error the entry has those that were completed.
func (b *Builder) Add(ctx context.Context, r Recipe) error {
	if err := addRows(ctx, &b.Channel, r.SNRs, b.channel); err != nil {
		return err
	}
	if err := addRows(ctx, &b.Solutions, r.Deltas, b.solution); err != nil {
		return err
	}
	if err := addRows(ctx, &b.Corrections, r.Corrections, b.correction); err != nil {
		return err
	}
	if err := addRows(ctx, &b.Evolutions, r.Evolutions, b.evolution); err != nil {
		return err
	}
	for _, ring := range r.Rings {
		threshold, err := b.curve.CoupledThreshold(ctx, ring.Window, ring.Length, b.digits)
		if err != nil {
			return fmt.Errorf("at w = %d and L = %d: %w", ring.Window, ring.Length, err)
		}
		b.Rings = append(b.Rings, RingRow{ring, threshold})
	}
	return addRows(ctx, &b.Finite, r.FiniteDeltas, b.finite)
}

func addRows[Row any](ctx context.Context, rows *[]Row, texts []string, compute func(context.Context, twin.Decimal, *big.Rat) (Row, error)) error {
	for _, text := range texts {
		exact, valid := new(big.Rat).SetString(text)
		if !valid {
			return errs.Input("%.40q is not a number: write a decimal such as 0.25", text)
		}
		row, err := compute(ctx, twin.Decimal(text), exact)
		if err != nil {
			return fmt.Errorf("at %s: %w", text, err)
		}
		*rows = append(*rows, row)
	}
	return nil
}

func (b *Builder) channel(ctx context.Context, text twin.Decimal, snr *big.Rat) (ChannelRow, error) {
	values, err := twin.Channel(ctx, b.law, snr, b.digits)
	return ChannelRow{text, values}, err
}

func (b *Builder) solution(ctx context.Context, text twin.Decimal, delta *big.Rat) (SolutionRow, error) {
	points, err := b.curve.StationaryPoints(ctx, delta, b.digits)
	return SolutionRow{text, points}, err
}

func (b *Builder) correction(ctx context.Context, text twin.Decimal, delta *big.Rat) (CorrectionRow, error) {
	kappa, err := b.curve.Correction(ctx, delta, b.digits)
	return CorrectionRow{text, kappa}, err
}

func (b *Builder) evolution(ctx context.Context, text twin.Decimal, delta *big.Rat) (row EvolutionRow, err error) {
	row.Delta = text
	if row.AsAMP, err = b.curve.Evolution(ctx, delta, twin.AsAMP, Steps, b.digits); err == nil {
		row.FromSignal, err = b.curve.Evolution(ctx, delta, twin.FromSignal, Steps, b.digits)
	}
	return row, err
}

func (b *Builder) finite(ctx context.Context, text twin.Decimal, delta *big.Rat) (row FiniteRow, err error) {
	row.Delta = text
	for i := 0; i < len(row.Information) && err == nil; i++ {
		row.Information[i], err = twin.FiniteInformation(ctx, b.law, i+1, delta, min(b.digits, finiteDigits))
	}
	return row, err
}
