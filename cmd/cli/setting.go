package cli

import (
	"github.com/alecthomas/kong"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

// settingFlags has a flag for each parameter of a case.
type settingFlags struct {
	evidence.Setting `embed:""`
	Lambda           *float64 `help:"λ = 1/Δ, in place of --delta." placeholder:"L"`
}

// refuseZeros refuses a parameter of a case that is given as 0 or as nothing, which would pass for no flag at all.
func refuseZeros(command *kong.Context) error {
	for _, flag := range command.Flags() {
		if !flag.Set || !flag.Tag.Has("show") || !flag.Target.IsZero() {
			continue
		}
		if flag.Target.CanInt() || flag.Target.CanFloat() {
			return errs.Input("--%s is 0: give a number above 0, or leave the flag out", flag.Name)
		}
		return errs.Input("--%s is empty: give a value, or leave the flag out", flag.Name)
	}
	return nil
}

func (f settingFlags) given() (_ evidence.Setting, err error) {
	switch {
	case f.Lambda == nil:
	case f.Delta != 0:
		err = errs.Input("--delta and --lambda can't be used together: give one")
	default:
		f.Delta, err = noiseFlags{Lambda: f.Lambda}.optionalDelta()
	}
	return f.Setting, err
}
