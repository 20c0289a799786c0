package judge

import "math"

// clearly is ln 20: by at least so much a code must be likelier than the unknown ones, to be named.
const clearly = 3

// contest tests whether a trace is one code's rather than a rival's, by the ratio of their likelihoods.
//
// The limit on that ratio is the most that a simulated run of the rival reaches inside the code's band. So a rival with
// R runs loses a run of its own with probability about 1/(R+1) at most, however poorly the densities fit.
type contest struct {
	code, rival *cloud
	logOdds     density
	limit       float64
}

// newContest prepares the test for traces that are as long as tr, and written as it is.
func newContest(tr trace, code, rival *cloud) *contest {
	c := &contest{code: code, rival: rival, logOdds: logOdds(tr, code, rival)}
	for _, run := range rival.atRealSize(len(tr.runs[0])) {
		if odds := c.logOdds(run); odds > c.limit && code.firstBreach(tr.only(run)) == nil {
			c.limit = odds
		}
	}
	if rival.cause != "" { // the setting does not describe it, so a user's code is only like it
		c.limit += clearly
	}
	return c
}

// isWonBy reports whether the trace is the code's. The log odds of the rival's runs are negative on average, and the
// spread of their mean falls as the root of their number.
func (c *contest) isWonBy(tr trace) bool {
	tr.pooled = false
	return tr.mean(c.logOdds) > c.limit/math.Sqrt(float64(len(tr.runs))) && c.code.firstBreach(tr) == nil
}

// logOdds returns the log-likelihood of a code, less that of its rival.
func logOdds(tr trace, code, rival *cloud) density {
	own, other := code.density(tr), rival.density(tr)
	return func(run []float64) float64 { return own(run) - other(run) }
}
