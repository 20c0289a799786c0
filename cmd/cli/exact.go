package cli

import (
	"cmp"
	"fmt"
	"io"
	"math/big"

	"github.com/spikecheck/spikecheck/golden/certify"
	"github.com/spikecheck/spikecheck/golden/twin"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/replica"
)

type digitsFlag struct {
	Digits *int `help:"Print D correctly rounded digits, up to 100. JSON then gives them as strings." placeholder:"D"`
}

func (f digitsFlag) wantsDigits() bool { return f.Digits != nil }

// exactReading names exactly the prior that was computed with.
func exactReading(curve *replica.Curve) (reading priorReading, changes priorChanges) {
	reading = readingOf(curve)
	reading.Prior = changes.name(curve.Prior.Spec)
	if columns := curve.Model.Columns; columns != nil {
		reading.ColumnPrior = changes.name(columns.Spec)
	}
	return reading, changes
}

type exactChannelResult struct {
	priorReading
	priorChanges
	SNR string `json:"snr"`
	twin.ChannelValues
}

func (c channelCommand) runExact(s *session, curve *replica.Curve) error {
	snr, valid := new(big.Rat).SetString(c.SNR)
	if !valid {
		return errs.Input("--snr is %.40q: give a decimal within float64's range", c.SNR)
	}
	values, err := twin.Channel(s.ctx, curve.Prior.Spec, snr, *c.Digits)
	if err != nil {
		return err
	}
	reading, changes := exactReading(curve)
	return c.print(s, exactChannelResult{reading, changes, c.SNR, values})
}

func (r exactChannelResult) table(w io.Writer) {
	r.printChanges(w)
	r.print(w)
	fmt.Fprintf(w, "snr γ\t%s\nmmse\t%s\noverlap\t%s\ninformation\t%s\n", r.SNR, r.MMSE, r.Overlap, r.Information)
}

// proof is the part of a result that --certify adds.
type proof struct {
	Certificate *certify.Certificate `json:"certificate,omitempty"`
}

type certifiedResult struct {
	thresholdsResult
	priorChanges
	proof
}

type exactThresholdsResult struct {
	priorReading
	priorChanges
	twin.ThresholdValues
	proof
}

func (c thresholdsCommand) runExact(s *session, curve *replica.Curve) error {
	// Whether A3 holds is taken from the surest source at hand.
	var exact exactThresholdsResult
	exact.priorReading, exact.priorChanges = exactReading(curve)
	if c.wantsDigits() {
		values, err := exactThresholds(s, curve, *c.Digits)
		if err != nil {
			return err
		}
		exact.ThresholdValues, exact.A3 = values, values.TurningPoints <= 2
	}
	if c.Certify {
		certificate, err := certify.ProveModel(s.ctx, curve.Prior.Spec, curve.Model)
		if err != nil {
			return err
		}
		exact.Certificate, exact.A3 = &certificate, certificate.SatisfiesA3()
	}
	if c.wantsDigits() {
		return c.print(s, exact)
	}
	certified := certifiedResult{thresholdsOf(curve), exact.priorChanges, exact.proof}
	certified.priorReading = exact.priorReading
	return c.print(s, certified)
}

func exactThresholds(s *session, curve *replica.Curve, digits int) (twin.ThresholdValues, error) {
	if err := twin.CheckDigits(digits); err != nil {
		return twin.ThresholdValues{}, err
	}
	exact, err := twin.Analyse(s.ctx, curve.Prior.Spec, curve.Model)
	if err != nil {
		return twin.ThresholdValues{}, err
	}
	return exact.Thresholds(s.ctx, digits)
}

func (r certifiedResult) table(w io.Writer) {
	r.printChanges(w)
	r.thresholdsResult.table(w)
	r.printProof(w)
}

func (r exactThresholdsResult) table(w io.Writer) {
	r.printChanges(w)
	r.print(w)
	var deltas, lambdas [4]twin.Decimal
	for i, delta := range [4]twin.Decimal{r.AMP, r.RS, r.Spinodal, r.Spectral} {
		deltas[i], lambdas[i] = cmp.Or(delta, "none"), cmp.Or(r.Lambda[i], "none")
	}
	printThresholds(w, deltas[:], lambdas[:])
	printTransitions(w, r.TurningPoints, r.Jumps, r.Transitions)
	r.printProof(w)
}

func (p proof) printProof(w io.Writer) {
	c := p.Certificate
	if c == nil {
		return
	}
	fmt.Fprintf(w, "\nproved: %s\n\n", c.Conclusion())
	deltas := []*certify.Enclosure{c.AMP, c.RS, c.Spinodal}
	printThresholds(w, deltas, []*certify.Enclosure{c.AMP.Inverse(), c.RS.Inverse(), c.Spinodal.Inverse()})
}
