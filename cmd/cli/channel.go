package cli

import (
	"fmt"
	"io"
	"strconv"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/numerics/progress"
)

type channelCommand struct {
	priorFlag
	modelFlags
	SNR string `name:"snr" help:"Signal-to-noise ratio γ." placeholder:"G"`
	sweepFlags
	digitsFlag
	figureFlags
}

func (channelCommand) Help() string {
	return `The channel is Y = √γ·S + Z in every model, and information is in nats. Give one γ, or a sweep.

Examples:

	spikecheck channel --prior rademacher --snr 9
	spikecheck channel --prior bernoulli:0.02 --from 0.1 --to 100 --points 7 --log`
}

type channelValues struct {
	SNR         float64 `json:"snr"`
	MMSE        float64 `json:"mmse"`
	Overlap     float64 `json:"overlap"`
	Information float64 `json:"information"`
}

func (c channelCommand) Run(s *session) error {
	snrs, err := c.snrs()
	if err != nil {
		return err
	}
	curve, err := c.analyse(s, c.Prior)
	if err != nil {
		return err
	}
	ctx, step := progress.Start(s.ctx, len(snrs))
	rows, err := parallel.Map(ctx, len(snrs), func(i int) (channelValues, error) {
		defer step()
		point, information, err := curve.Evaluate(snrs[i])
		return channelValues{snrs[i], point.MMSE, point.Overlap, information}, err
	})
	if err != nil {
		return err
	}
	switch {
	case c.wantsDigits():
		return c.runExact(s, curve)
	case c.From != nil || c.CSV:
		return c.show(s, channelSweep{readingOf(curve), rows, c.Log})
	}
	return c.print(s, channelResult{readingOf(curve), rows[0]})
}

func (c channelCommand) snrs() ([]float64, error) {
	switch sweeps := c.From != nil; {
	case sweeps && c.SNR != "":
		return nil, errs.Input("both one γ and a sweep were given: drop --snr, or --from and --to")
	case c.wantsDigits() && (sweeps || c.CSV):
		return nil, errs.Input("--digits is for one γ, as a table or JSON: give --snr, without a sweep or --csv")
	case sweeps:
		return c.values()
	case c.SNR == "":
		return nil, errs.Input("the signal-to-noise ratio is missing: give --snr, or --from and --to")
	case c.Plot != "":
		return nil, errs.Input("--plot draws a sweep: give --from and --to in place of --snr")
	}
	snr, err := strconv.ParseFloat(c.SNR, 64)
	if err != nil {
		return nil, errs.Input("--snr is %.40q: give a finite number, 0 or more", c.SNR)
	}
	return []float64{snr}, nil
}

type channelResult struct {
	priorReading
	channelValues
}

func (r channelResult) table(w io.Writer) {
	r.print(w)
	fmt.Fprintf(w, "snr γ\t%v\nmmse\t%.12g\noverlap\t%.12g\ninformation\t%.12g\n", r.SNR, r.MMSE, r.Overlap, r.Information)
}

type channelSweep struct {
	priorReading
	Rows []channelValues `json:"rows"`
	log  bool
}

func (r channelSweep) table(w io.Writer) {
	r.print(w)
	fmt.Fprintln(w, "snr γ\tmmse\toverlap\tinformation")
	for _, row := range r.Rows {
		fmt.Fprintf(w, "%.12g\t%.12g\t%.12g\t%.12g\n", row.SNR, row.MMSE, row.Overlap, row.Information)
	}
}

func (r channelSweep) records(add func(...any)) {
	add("snr", "mmse", "overlap", "information")
	for _, row := range r.Rows {
		add(row.SNR, row.MMSE, row.Overlap, row.Information)
	}
}

func (r channelSweep) figure() evidence.Figure {
	mmse, overlap := evidence.Series{Name: "mmse", Style: evidence.Line}, evidence.Series{Name: "overlap", Style: evidence.Line}
	for _, row := range r.Rows {
		mmse.Add(row.SNR, row.MMSE)
		overlap.Add(row.SNR, row.Overlap)
	}
	return evidence.Figure{
		Name: "channel", Title: "The scalar channel of " + abridged(r.Prior),
		X: evidence.Axis{Label: "γ", Log: r.log}, Y: evidence.Axis{Label: "mean square"}, Series: []evidence.Series{mmse, overlap},
	}
}
