package cli

import (
	"fmt"
	"io"
	"math"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/amp"
	"github.com/spikecheck/spikecheck/theory/coupled"
	"github.com/spikecheck/spikecheck/theory/model"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/ring"
)

type simulateCommand struct {
	priorFlag
	noiseFlags
	N       int    `required:"" help:"Number of variables; on a ring, in each block." placeholder:"N"`
	Steps   int    `default:"20" help:"Number of AMP steps."`
	Runs    int    `default:"1" help:"Number of instances to average over."`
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
	spikecheck simulate --prior community:0.05 --delta 1.2 --n 4000 --window 1 --length 16`
}

type simulation struct {
	priorReading
	Delta   float64 `json:"delta"`
	N       int     `json:"n"`
	Runs    int     `json:"runs"`
	Seed    uint64  `json:"seed"`
	Matrix  string  `json:"matrix"`
	Channel string  `json:"channel"`
	Window  *int    `json:"window,omitempty"`
	Length  *int    `json:"length,omitempty"`

	// By step. On a ring they are means over its blocks.
	MSE             []float64  `json:"mse"`
	StandardError   []optional `json:"standard_error"`
	Predicted       []float64  `json:"predicted"`
	MatrixMSE       []float64  `json:"matrix_mse,omitempty"`
	MatrixPredicted []float64  `json:"matrix_predicted,omitempty"`

	// By step and block.
	Profiles          [][]float64 `json:"profiles,omitempty"`
	PredictedProfiles [][]float64 `json:"predicted_profiles,omitempty"`
}

func (c simulateCommand) Run(s *session) error {
	curve, delta, err := c.Prior.analyseAt(s, c.noiseFlags)
	if err != nil {
		return err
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
		Matrix: matrix, Channel: channel.String(), Window: c.Window, Length: c.Length,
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
	experiment := amp.Experiment{Prior: curve.Prior, Delta: r.Delta, N: c.N, Steps: c.Steps, Runs: c.Runs, Seed: random.Seed(c.Seed), Stored: r.Matrix == "stored"}
	if _, gaussian := channel.(model.Gaussian); !gaussian {
		experiment.Channel = channel
	}
	traces, err := experiment.Run(s.ctx)
	if err != nil {
		return err
	}
	const batch = 16 // steps of state evolution between two looks at the context
	path := curve.Evolve(curve.StartSNR(r.Delta), r.Delta, 0)
	for done := 0; done < c.Steps && s.ctx.Err() == nil; done += batch {
		path = append(path[:done], curve.Evolve(path[done].SNR, r.Delta, min(batch, c.Steps-done))...)
	}
	for step, point := range path {
		errors, matrixMSE := make([]float64, c.Runs), 0.0
		for run, trace := range traces {
			errors[run] = trace[step].MSE
			matrixMSE += trace[step].MatrixMSE / float64(c.Runs)
		}
		r.addStep(errors, point.MMSE)
		r.MatrixMSE, r.MatrixPredicted = append(r.MatrixMSE, matrixMSE), append(r.MatrixPredicted, curve.MatrixError(point.MMSE))
	}
	return s.ctx.Err()
}

func (c simulateCommand) simulateRing(s *session, curve *replica.Curve, r *simulation) error {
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
	wave := coupled.NewState(curve.Channel, geometry, r.Delta, func(int) float64 { return curve.At(0).Overlap })
	for step := 0; step <= c.Steps && s.ctx.Err() == nil; step++ {
		errors, profile, predicted := make([]float64, c.Runs), make([]float64, geometry.Blocks()), wave.Errors()
		for run, trace := range traces {
			for mu, block := range trace[step] {
				errors[run] += block.MSE / float64(len(profile))
				profile[mu] += block.MSE / float64(c.Runs)
			}
		}
		r.addStep(errors, stat.Mean(predicted, nil))
		r.Profiles, r.PredictedProfiles = append(r.Profiles, profile), append(r.PredictedProfiles, predicted)
		wave.Step()
	}
	return s.ctx.Err()
}

func (r *simulation) addStep(errors []float64, predicted float64) {
	mean := evidence.MeanOf(errors)
	r.MSE, r.StandardError = append(r.MSE, mean.Value), append(r.StandardError, optional(mean.StandardError))
	r.Predicted = append(r.Predicted, predicted)
}

func (r *simulation) table(w io.Writer) {
	r.print(w)
	fmt.Fprintf(w, "Δ = %.10g, n = %d, runs: %d, %s matrix, %s channel, seed %d\n", r.Delta, r.N, r.Runs, r.Matrix, r.Channel, r.Seed)
	if r.Window != nil {
		fmt.Fprintf(w, "ring with w = %d and L = %d: errors are means over its blocks, and --json gives each\n", *r.Window, *r.Length)
	}
	fmt.Fprint(w, "\nstep\tvector MSE\tstandard error\tpredicted")
	if r.MatrixMSE != nil {
		fmt.Fprint(w, "\tmatrix MSE\tpredicted")
	}
	for step, mse := range r.MSE {
		standardError := r.StandardError[step].String()
		if r.Runs > 1 {
			standardError = fmt.Sprintf("%.2g", float64(r.StandardError[step]))
		}
		fmt.Fprintf(w, "\n%d\t%.6g\t%s\t%.6g", step, mse, standardError, r.Predicted[step])
		if r.MatrixMSE != nil {
			fmt.Fprintf(w, "\t%.6g\t%.6g", r.MatrixMSE[step], r.MatrixPredicted[step])
		}
	}
	fmt.Fprintln(w)
}

func (r *simulation) figure() evidence.Figure {
	figure := evidence.Figure{
		Name: "amp-by-step", Title: fmt.Sprintf("AMP on %s at Δ = %.6g, n = %d", abridged(r.Prior), r.Delta, r.N),
		X: evidence.Axis{Label: "step"}, Y: evidence.Axis{Label: "vector error"},
	}
	addPair := func(label string, predicted, measured []float64) {
		line := evidence.Series{Name: "state evolution" + label, Style: evidence.Line, Group: "AMP" + label}
		points := evidence.Series{Name: "AMP" + label, Style: evidence.Points, Group: line.Group}
		for i := range measured {
			line.Add(float64(i), predicted[i])
			points.Add(float64(i), measured[i])
			if r.Window == nil && r.Runs > 1 {
				points.Error = append(points.Error, float64(r.StandardError[i]))
			}
		}
		figure.Series = append(figure.Series, line, points)
	}
	if r.Window == nil {
		addPair("", r.Predicted, r.MSE)
		return figure
	}
	const shown = 4
	figure.Name, figure.X.Label = "coupled-wave", "block"
	last := len(r.Profiles) - 1
	stride := max(1, int(math.Ceil(float64(last)/shown)))
	for step := last - min(last/stride, shown-1)*stride; step <= last; step += stride {
		addPair(fmt.Sprintf(", step %d", step), r.PredictedProfiles[step], r.Profiles[step])
	}
	return figure
}
