package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/report"
	"github.com/spikecheck/spikecheck/checks/report/chart"
	"github.com/spikecheck/spikecheck/cmd/cli/internal/datafile"
	"github.com/spikecheck/spikecheck/cmd/cli/internal/wholefile"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

type reportCommand struct {
	Evidence []inputPath     `arg:"" optional:"" help:"Files written by verify --json, or pages written by report. Without any, the claims are checked now."`
	Output   outputPath      `short:"o" help:"Write the page here." placeholder:"FILE.html"`
	Figures  outputDirectory `help:"Write each figure into this directory, as SVG with its data as CSV." placeholder:"DIR"`
	verifyFlags
	jsonFlag
}

func (reportCommand) Help() string {
	return `The page needs no network and no script. Stored evidence is merged, and each verdict is derived again from its numbers. The exit status is that of verify.

Examples:

	spikecheck report -o report.html
	spikecheck report --prior community:0.1 -o report.html --figures figures
	spikecheck report a.json b.json -o report.html
	spikecheck report report.html --figures figures`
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
	r := reportResult{Report: merged, page: string(c.Output), directory: string(c.Figures)}
	var files []wholefile.File
	if r.page != "" {
		files = append(files, wholefile.File{Path: r.page, Fill: func(w io.Writer) error { return merged.WriteHTML(s.ctx, w) }})
	}
	if r.directory != "" {
		if err := os.MkdirAll(r.directory, 0o777); err != nil {
			return err
		}
		figures := merged.Figures()
		r.figures, files = len(figures), append(files, figureFiles(r.directory, figures)...)
	}
	if err := s.write(files...); err != nil {
		return err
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
	if extension := strings.ToLower(filepath.Ext(string(c.Output))); extension == ".json" || extension == ".pdf" {
		return errs.Input("-o is %q, but the page is HTML: give a name that ends in .html, and print it from a browser for a PDF", c.Output)
	}
	return nil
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
	var runs []report.Run
	for _, path := range c.Evidence {
		stored, err := datafile.ReadText(s.ctx, string(path))
		if err != nil {
			return nil, err
		}
		held, err := report.Read(string(path), stored)
		if err != nil {
			return nil, err
		}
		runs = append(runs, held...)
	}
	return runs, nil
}

// figureFiles returns each figure as SVG, and its data as CSV.
func figureFiles(directory string, figures []report.Figure) (files []wholefile.File) {
	for _, f := range figures {
		stem := filepath.Join(directory, f.Stem)
		files = append(files,
			wholefile.File{Path: stem + ".svg", Fill: func(w io.Writer) error { return chart.SVG(w, f.Figure) }},
			wholefile.File{Path: stem + ".csv", Fill: func(w io.Writer) error { return chart.CSV(w, f.Figure) }},
		)
	}
	return files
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
