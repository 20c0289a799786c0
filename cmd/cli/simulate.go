package cli

import (
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/amp"
	"github.com/spikecheck/spikecheck/theory/coupled"
	"github.com/spikecheck/spikecheck/theory/model"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/ring"
	"github.com/spikecheck/spikecheck/theory/spike"
)

type simulateCommand struct {
	priorFlag
	modelFlags
	noiseFlags
	N       int    `required:"" help:"Number of variables: the rows of a rectangular matrix, or those in each block of a ring." placeholder:"N"`
	Steps   int    `default:"20" help:"Number of AMP steps."`
	Runs    int    `default:"1" help:"Number of instances to average over."`
	Start   string `default:"prior" help:"prior starts from what is known without the signal; signal starts at the signal itself, and shows the good branch." placeholder:"prior|signal"`
	Matrix  string `help:"lazy, the default, draws only the products that AMP asks for; stored draws every entry." placeholder:"lazy|stored"`
	Channel string `default:"gaussian" help:"Output channel: gaussian, logistic, student:ν or edges:p. Its strength is set so that 1/Fisher information = Δ."`
	Window  *int   `help:"Coupling window w, for the coupled model." placeholder:"W" and:"ring"`
	Length  *int   `help:"The ring has blocks 0…L." placeholder:"L" and:"ring"`
	seedFlag
	figureFlags
}

func (simulateCommand) Help() string {
	return `Runs AMP from the prior's mean, or from the top eigenvector if the prior is centred, and prints its error at each step.

Examples:

	spikecheck simulate --prior bernoulli:0.2 --delta 0.03 --n 100000 --steps 10
	spikecheck simulate --prior community:0.3 --delta 0.5 --n 2000 --steps 5 --runs 4 --channel edges:0.5
	spikecheck simulate --model rectangular:2 --prior sparse-rademacher:0.1 --delta 0.05 --n 50000 --steps 5
	spikecheck simulate --model tensor:3 --prior rademacher --delta 0.25 --n 50000 --steps 5 --start signal
	spikecheck simulate --prior community:0.05 --delta 1.2 --n 4000 --window 1 --length 16`
}

// The values of --start.
const startPrior, startSignal = "prior", "signal"

func (c simulateCommand) Run(s *session) error {
	curve, delta, err := c.analyseAt(s, c.Prior, c.noiseFlags)
	if err != nil {
		return err
	}
	start := strings.ToLower(strings.TrimSpace(c.Start))
	if start != startPrior && start != startSignal {
		return errs.Unknown("start", c.Start, []string{startPrior, startSignal})
	}
	channel, err := model.ParseChannel(c.Channel, delta)
	if err != nil {
		return err
	}
	matrix, err := c.matrix(channel)
	if err != nil {
		return err
	}
	r := &simulation{
		priorReading: readingOf(curve), Delta: delta, N: c.N, Runs: c.Runs, Seed: c.Seed,
		Start: start, Matrix: matrix, Channel: channel.String(), Window: c.Window, Length: c.Length,
	}
	if c.Window != nil {
		err = c.simulateRing(s, curve, r)
	} else {
		err = c.simulatePlain(s, curve, channel, r)
	}
	if err != nil {
		return err
	}
	return c.show(s, r)
}

// matrix returns the kind of matrix that the flags ask for, or that the channel needs.
func (c simulateCommand) matrix(channel model.Channel) (string, error) {
	_, gaussian := channel.(model.Gaussian)
	switch matrix := strings.ToLower(c.Matrix); {
	case matrix != "" && matrix != "lazy" && matrix != "stored":
		return "", errs.Unknown("kind of matrix", c.Matrix, []string{"lazy", "stored"})
	case matrix == "lazy" && !gaussian:
		return "", errs.Input("the channel is %v, and only Gaussian noise can be drawn lazily: drop --matrix lazy", channel)
	case matrix != "stored" && gaussian:
		return "lazy", nil
	case c.Window != nil:
		return "", errs.Input("the coupled model has lazy blocks and Gaussian noise: drop --matrix and --channel, or --window and --length")
	}
	return "stored", nil
}

func (c simulateCommand) simulatePlain(s *session, curve *replica.Curve, channel model.Channel, r *simulation) error {
	experiment := amp.Experiment{
		Model: curve.Model, Prior: curve.Prior, Delta: r.Delta, N: c.N, Steps: c.Steps, Runs: c.Runs, Seed: random.Seed(c.Seed),
		Stored: r.Matrix == "stored", FromSignal: r.Start == startSignal,
	}
	if _, gaussian := channel.(model.Gaussian); !gaussian {
		experiment.Channel = channel
	}
	traces, err := experiment.Run(s.ctx)
	if err != nil {
		return err
	}
	path, err := c.predict(s, curve, r)
	if err != nil {
		return err
	}
	for step, point := range path {
		errors, matrixMSE := make([]float64, c.Runs), 0.0
		for run, trace := range traces {
			errors[run] = trace[step].MSE
			matrixMSE += trace[step].MatrixMSE / float64(c.Runs)
		}
		r.addStep(errors, point.MMSE)
		r.MatrixMSE, r.MatrixPredicted = append(r.MatrixMSE, matrixMSE), append(r.MatrixPredicted, curve.SpikeError(point.MMSE, r.Delta))
	}
	r.neverMoves = r.Start == startPrior && curve.Centred() && curve.Model.Kind == spike.Tensor
	return nil
}

// predict returns state evolution at steps 0 … Steps.
func (c simulateCommand) predict(s *session, curve *replica.Curve, r *simulation) ([]replica.Point, error) {
	if r.Start == startPrior {
		return curve.EvolveContext(s.ctx, curve.StartSNR(r.Delta), r.Delta, c.Steps)
	}
	later, err := curve.EvolveContext(s.ctx, curve.Gain(curve.Prior.V, r.Delta).SNR, r.Delta, c.Steps)
	if err != nil {
		return nil, err
	}
	return append([]replica.Point{{MMSE: 0}}, later[:c.Steps]...), nil
}

func (c simulateCommand) simulateRing(s *session, curve *replica.Curve, r *simulation) error {
	if curve.Model.Kind != spike.Wigner || r.Start != startPrior {
		return errs.Input("AMP on a ring runs on the symmetric matrix, from the prior: drop --model and --start, or --window and --length")
	}
	geometry, err := ring.New(*c.Window, *c.Length)
	if err != nil {
		return err
	}
	traces, err := amp.CoupledExperiment{
		Prior: curve.Prior, Ring: geometry, Delta: r.Delta, N: c.N, Steps: c.Steps, Runs: c.Runs, Seed: random.Seed(c.Seed),
	}.Run(s.ctx)
	if err != nil {
		return err
	}
	if r.PredictedProfiles, err = coupled.Profiles(s.ctx, curve.Channel, geometry, r.Delta, c.Steps); err != nil {
		return err
	}
	for step, predicted := range r.PredictedProfiles {
		errors, profile := make([]float64, c.Runs), make([]float64, geometry.Blocks())
		for run, trace := range traces {
			for mu, block := range trace[step] {
				errors[run] += block.MSE / float64(len(profile))
				profile[mu] += block.MSE / float64(c.Runs)
			}
		}
		r.addStep(errors, stat.Mean(predicted, nil))
		r.Profiles = append(r.Profiles, profile)
	}
	return nil
}
