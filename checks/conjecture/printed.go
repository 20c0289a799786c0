package conjecture

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

var decimalParts = regexp.MustCompile(`^[-+]?\d*(?:\.(\d*))?(?:[eE]([-+]?\d+))?$`)

// readPrinted returns a decimal, and a unit in its last place.
func readPrinted(text string) (value, unit float64, err error) {
	text = strings.TrimSpace(respelling.Replace(text))
	parts := decimalParts.FindStringSubmatch(text)
	if value, err = strconv.ParseFloat(text, 64); err != nil || parts == nil {
		return 0, 0, errs.Input(`%.40q is not a decimal: write it as it is printed, such as "0.00124" or "1.24e-3"`, text)
	}
	exponent, _ := strconv.Atoi(parts[2]) // 0 if there is none
	return value, math.Pow10(exponent - len(parts[1])), nil
}

// printedClaim says that an expression, on one case, rounds to the digits that a source prints.
func printedClaim(expression, printed string, at evidence.Setting) (*checks.Claim, error) {
	c := new(compiler)
	value, tex, err := parse(c, expression, c.quantity)
	if err != nil {
		return nil, err
	}
	stated, unit, err := readPrinted(printed)
	if err != nil {
		return nil, err
	}
	if c.uses&checks.Delta != 0 && at.Delta == 0 || c.uses&checks.SNR != 0 && at.SNR == 0 {
		return nil, errs.Input("%.60q depends on delta or snr: give it in the case", expression)
	}
	curve, err := checks.Analyse(context.Background(), at)
	if err != nil {
		return nil, err
	}
	check := func(_ context.Context, t *checks.Trial) (checks.Compare[float64], error) {
		if t.Prior != curve.Prior.String() || t.Curve.Model.String() != curve.Model.String() || c.uses&checks.Delta != 0 && t.Delta != at.Delta || c.uses&checks.SNR != 0 && t.SNR != at.SNR {
			return nil, checks.NotApplicable("the value is printed for %s alone", at)
		}
		points, err := c.pointsOf(t)
		return func(version float64) (checks.Comparisons, error) {
			ours := value(points[0])
			comparison := evidence.Comparison{Name: expression, Relation: evidence.Equal, Key: true, Origin: "half a unit in the last digit printed, plus our own accuracy"}
			comparison.Add(0, ours.value, version, unit/2+ours.radius+rounded(version).radius)
			return checks.Comparisons{comparison}, nil
		}, err
	}
	// One unit would not always do: a value half-way between two decimals rounds to either.
	const offBy = 2
	return &checks.Claim{
		About: evidence.About{
			Statement: fmt.Sprintf("%s is %s, to the digits printed.", expression, printed), Formula: tex + ` \approx \text{` + printed + `}`,
			Method: "Our value must round to the printed one.",
		},
		Uses: c.uses, Models: everyModel, Fixed: []evidence.Setting{at}, Domain: checks.Domain{Costly: true},
		Check: checks.Against(stated, []checks.Decoy[float64]{{Name: "the last digit off by 2", Gross: true, Version: stated + offBy*unit}}, check),
	}, nil
}
