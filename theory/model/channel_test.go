package model_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/numerics/stats"
	"github.com/spikecheck/spikecheck/theory/model"
)

var channelNames = []string{"gaussian", "logistic", "student", " Student: 0.5", "student:40", "edges", "edges:0.1"}

func checkMean(t *testing.T, subject string, values []float64, want float64) {
	t.Helper()
	mean, deviation := stat.MeanStdDev(values, nil)
	if !(math.Abs(mean-want) <= 5*stat.StdErr(deviation, float64(len(values)))+1e-9) {
		t.Errorf("%s has mean %v, want %v", subject, mean, want)
	}
}

func TestEachChannelsSamplesLikelihoodScoreAndDeltaAgree(t *testing.T) {
	const draws, delta, y, h = 40_000, 0.7, 0.2, 1e-5
	for _, name := range channelNames {
		channel, rng := must(model.ParseChannel(name, delta)), random.Seed(1).Rand()
		squares, ratios := make([]float64, draws), make([]float64, draws)
		for i := range draws {
			w := channel.Sample(rng, 0)
			if slope := (channel.LogLikelihood(w, h) - channel.LogLikelihood(w, -h)) / (2 * h); !(math.Abs(slope-channel.Score(w)) < 1e-6) {
				t.Fatalf("%s: the score at %v is %v, and the slope %v", name, w, channel.Score(w), slope)
			}
			squares[i] = channel.Score(w) * channel.Score(w)
			w = channel.Sample(rng, y)
			ratios[i] = math.Exp(channel.LogLikelihood(w, 0) - channel.LogLikelihood(w, y))
		}
		checkMean(t, name+": the squared score", squares, 1/delta)
		checkMean(t, name+": the likelihood ratio", ratios, 1)
		if math.Abs(channel.Delta()/delta-1) > 1e-15 {
			t.Errorf("%s: Δ is %v", name, channel.Delta())
		}
	}
}

func TestEveryChannelsScoreMatrixHasTheSpikeAndTheVariance(t *testing.T) {
	const n, delta = 400, 0.7
	signal := make([]float64, n)
	for i := range signal {
		signal[i] = float64(1 - 2*(i%2))
	}
	for _, name := range channelNames {
		m := must(model.Observe(t.Context(), signal, must(model.ParseChannel(name, delta)), 1))
		var aligned, squares []float64
		for i := range n {
			for j := i; j < n; j++ {
				aligned, squares = append(aligned, m.At(i, j)*signal[i]*signal[j]), append(squares, m.At(i, j)*m.At(i, j))
			}
		}
		checkMean(t, name+": the spike", aligned, 1/math.Sqrt(n))
		checkMean(t, name+": the square", squares, delta)
	}
}

func TestAScoreMatrixHasTheLawOfScoresDrawnOneByOne(t *testing.T) {
	const n, delta, y = 250, 0.7, 0.25
	signal := slices.Repeat([]float64{math.Sqrt(y * math.Sqrt(n))}, n)
	for _, name := range channelNames {
		channel, rng := must(model.ParseChannel(name, delta)), random.Seed(1).Rand()
		m := must(model.Observe(t.Context(), signal, channel, 2))
		var bulk, single []float64
		for i := range n {
			for j := i; j < n; j++ { // rounded, so that an edge's two values stay equal
				bulk, single = append(bulk, math.Round(1e4*m.At(i, j))), append(single, math.Round(1e4*delta*channel.Score(channel.Sample(rng, y))))
			}
		}
		if p := stats.SameLaw(bulk, single); p < 1e-4 {
			t.Errorf("%s: the laws differ, with p = %v", name, p)
		}
	}
}

func TestABadChannelNamesItsFault(t *testing.T) {
	var input *errs.InputError
	for text, cause := range map[string]string{
		"logistc": `"logistic"`, "edges:1": "between 0 and 1", "student:NaN": "degrees of freedom", "student:x": "cannot read", "gaussian:2": "cannot read",
	} {
		if _, err := model.ParseChannel(text, 1); !errors.As(err, &input) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: %v", text, err)
		}
	}
	if _, err := model.Observe(t.Context(), []float64{3, -3}, model.Edges{P: 0.5, Mu: 1}, 1); !errors.As(err, &input) {
		t.Errorf("probabilities outside [0, 1]: %v", err)
	}
}

func BenchmarkObserve(b *testing.B) {
	const n = 2000
	m, signal := must(model.NewSymmetric(n)), normals(n, 1)
	for _, name := range []string{"gaussian", "logistic", "student", "edges"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				must(m, m.Observe(b.Context(), signal, must(model.ParseChannel(name, 1)), 1))
			}
		})
	}
}
