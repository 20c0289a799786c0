package cli

import (
	"fmt"
	"io"
	"strconv"

	"github.com/spikecheck/spikecheck/numerics/errs"
)

type channelCommand struct {
	priorFlag
	SNR string `required:"" name:"snr" help:"Signal-to-noise ratio γ." placeholder:"G"`
	digitsFlag
	jsonFlag
}

func (channelCommand) Help() string {
	return "The channel is Y = √γ·S + Z, and information is in nats.\n\nExample:\n\n\tspikecheck channel --prior rademacher --snr 9"
}

type channelResult struct {
	priorReading
	SNR         float64 `json:"snr"`
	MMSE        float64 `json:"mmse"`
	Overlap     float64 `json:"overlap"`
	Information float64 `json:"information"`
}

func (c channelCommand) Run(s *session) error {
	snr, err := strconv.ParseFloat(c.SNR, 64)
	if err != nil {
		return errs.Input("--snr is %.40q: give a finite number, 0 or more", c.SNR)
	}
	curve, err := c.Prior.analyse(s)
	if err != nil {
		return err
	}
	point, information, err := curve.Evaluate(snr)
	if err != nil {
		return err
	}
	if c.wantsDigits() {
		return c.runExact(s, curve)
	}
	return c.print(s, channelResult{readingOf(curve), snr, point.MMSE, point.Overlap, information})
}

func (r channelResult) table(w io.Writer) {
	r.print(w)
	fmt.Fprintf(w, "snr γ\t%v\nmmse\t%.12g\noverlap\t%.12g\ninformation\t%.12g\n", r.SNR, r.MMSE, r.Overlap, r.Information)
}
