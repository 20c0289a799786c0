package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/report"
	"github.com/spikecheck/spikecheck/checks/report/chart"
	"github.com/spikecheck/spikecheck/cmd/cli/internal/wholefile"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/parallel"
)

type reportCommand struct {
	Evidence []string `arg:"" optional:"" help:"Files written by verify --json. Without any, the claims are checked now."`
	Output   string   `short:"o" help:"Write the page here." placeholder:"FILE.html"`
	Figures  string   `help:"Write each figure into this directory, as SVG with its data as CSV." placeholder:"DIR"`
	verifyFlags
	jsonFlag
}

func (reportCommand) Help() string {
	return `The page needs no network and no script. Stored evidence is merged, and each verdict is derived again from its numbers. The exit status is that of verify.

Examples:

	spikecheck report -o report.html
	spikecheck report --prior community:0.1 -o report.html --figures figures
	spikecheck report a.json b.json -o report.html`
}

func (c reportCommand) Run(s *session) error {
	if err := c.checkOutputs(); err != nil {
		return err
	}
	runs, err := c.runs(s)
	if err != nil {
		return err
	}
	merged, err := report.Merge(runs...)
	if err != nil {
		return err
	}
	r := reportResult{Report: merged, page: c.Output, directory: c.Figures}
	if c.Output != "" {
		if err := wholefile.Write(c.Output, func(w io.Writer) error { return merged.WriteHTML(s.ctx, w) }); err != nil {
			return err
		}
	}
	if c.Figures != "" {
		if r.figures, err = writeFigures(s, c.Figures, merged.Figures()); err != nil {
			return err
		}
	}
	if c.JSON && len(runs) == 1 {
		err = writeJSON(s.out, runs[0].File)
	} else {
		err = c.print(s, r)
	}
	if err != nil {
		return err
	}
	return verdictStatus(evidence.Overall(merged.Claims))
}

func (c reportCommand) checkOutputs() error {
	if c.Output == "" && c.Figures == "" {
		return errs.Input("there is nowhere to write: give -o FILE.html, or --figures DIR")
	}
	if c.Figures != "" {
		if err := checkDirectory(c.Figures); err != nil {
			return err
		}
	}
	if c.Output == "" {
		return nil
	}
	if extension := strings.ToLower(filepath.Ext(c.Output)); extension == ".json" || extension == ".pdf" {
		return errs.Input("-o is %q, but the page is HTML: give a name that ends in .html, and print it from a browser for a PDF", c.Output)
	}
	if c.Figures != "" && filepath.Clean(c.Figures) == filepath.Dir(c.Output) {
		if err := os.MkdirAll(c.Figures, 0o777); err != nil {
			return err
		}
	}
	return checkOutput(c.Output, c.Evidence...)
}

// checkDirectory tries the directory, or the nearest one above it that exists.
func checkDirectory(path string) error {
	info, err := os.Stat(path)
	switch parent := filepath.Dir(path); {
	case errors.Is(err, os.ErrNotExist) && parent != path:
		return checkDirectory(parent)
	case err != nil || !info.IsDir():
		return errs.Input("%q is not a directory: give another path to --figures", path)
	}
	return wholefile.Check(filepath.Join(path, "figure.svg"))
}

// runs reads the stored evidence, or makes some.
func (c reportCommand) runs(s *session) ([]report.Run, error) {
	if len(c.Evidence) == 0 {
		file, err := c.verify(s, c.JSON, nil)
		return []report.Run{{Name: "this run", File: file}}, err
	}
	if !reflect.DeepEqual(c.verifyFlags, verifyFlags{seedFlag: seedFlag{Seed: 1}}) {
		return nil, errs.Input("stored evidence is not run again, so the flags of verify have no effect on it: drop them, or the files")
	}
	runs, failures := make([]report.Run, len(c.Evidence)), make([]error, len(c.Evidence))
	interrupted := parallel.For(s.ctx, len(runs), func(i int) error {
		runs[i], failures[i] = readRun(c.Evidence[i])
		return nil
	})
	return runs, cmp.Or(interrupted, cmp.Or(failures...))
}

func readRun(path string) (report.Run, error) {
	stored, err := os.ReadFile(path)
	if err != nil {
		return report.Run{}, errs.Input("cannot read %q (%v): give a file written by verify --json", path, errors.Unwrap(err))
	}
	if decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), stored); err == nil { // PowerShell's > writes UTF-16
		stored = decoded
	}
	file, err := evidence.Parse(stored)
	if err != nil {
		return report.Run{}, fmt.Errorf("%q: %w", path, err)
	}
	return report.Run{Name: path, File: file}, nil
}

func writeFigures(s *session, directory string, figures []report.Figure) (int, error) {
	if err := os.MkdirAll(directory, 0o777); err != nil {
		return 0, err
	}
	return len(figures), parallel.For(s.ctx, len(figures), func(i int) error {
		stem, figure := filepath.Join(directory, figures[i].Stem), figures[i].Figure
		return cmp.Or(
			wholefile.Write(stem+".svg", func(w io.Writer) error { return chart.SVG(w, figure) }),
			wholefile.Write(stem+".csv", func(w io.Writer) error { return chart.CSV(w, figure) }),
		)
	})
}

type reportResult struct {
	*report.Report
	page, directory string
	figures         int
}

func (r reportResult) table(w io.Writer) {
	fmt.Fprintln(w, tally(r.Claims))
	if r.page != "" {
		fmt.Fprintln(w, "page:", r.page)
	}
	if r.directory != "" {
		fmt.Fprintf(w, "figures: %d in %s\n", r.figures, r.directory)
	}
}
