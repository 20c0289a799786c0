package cli

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func savedAs(t *testing.T, name, content string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func contentOf(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// smallEvidence has one claim, whose stored verdict is always "holds".
func smallEvidence(seed, measured string) string {
	return `{"format":1,"claims":[{"id":"mine","verdict":"holds","cases":[{"prior":"rademacher","seed":` + seed + `,"comparisons":[{"name":"height",
		"relation":"equal","axis":"step","x":[1,2,3],"measured":[1,1,` + measured + `],"predicted":[1,1,1],"tolerance":[0.1,0.1,0.1]}]}]}]}`
}

func TestStoredEvidenceAndAPageGiveThePageOfTheRunThatMadeIt(t *testing.T) {
	t.Chdir(t.TempDir())
	stored, log, status := spikecheck(t, "report --claim threshold-order --prior bernoulli:0.1 -o fresh.html --json")
	savedAs(t, "a.json", stored)
	if _, _, again := spikecheck(t, "report a.json -o stored.html"); status != exitDone || again != exitDone {
		t.Fatal(status, again, log)
	}
	if _, log, status := spikecheck(t, "report stored.html -o carried.html"); status != exitDone {
		t.Fatal(status, log)
	}
	if page := contentOf(t, "fresh.html"); page != contentOf(t, "stored.html") || page != contentOf(t, "carried.html") || !strings.Contains(page, "<code>bernoulli:0.1</code>") {
		t.Error("the pages differ, or do not name the prior")
	}
}

func TestAMergedViolationExitsOneAndStillWritesPageAndFigures(t *testing.T) {
	t.Chdir(t.TempDir())
	savedAs(t, "a.json", smallEvidence("1", "1"))
	savedAs(t, "b.json", "\ufeff"+smallEvidence("2", "1.5"))
	if out, log, status := spikecheck(t, "report a.json b.json -o new/deep/r.html --figures new/deep"); status != exitViolated || !strings.HasPrefix(out, "violated: 1") {
		t.Fatal(status, out, log)
	}
	for name, want := range map[string]string{"r.html": "is violated", "mine-comparison.svg": "</svg>", "mine-comparison.csv": "measured,3,1.5,\n"} {
		if !strings.Contains(contentOf(t, filepath.Join("new/deep", name)), want) {
			t.Errorf("%s lacks %q", name, want)
		}
	}
}

func TestReportRefusesBadInputAndWritesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	good := smallEvidence("1", "1")
	files := map[string]string{"a": good, "other": smallEvidence("1", "1.01"), "cut": good[:100], "new": `{"format":2}`}
	for name, content := range files {
		savedAs(t, name, content)
	}
	refuses(t, map[string]string{
		"report":                     "-o FILE.html",
		"report -o absent/r.html":    "cannot write",
		"report -o r.pdf":            "HTML",
		"report --figures a/f":       "not a directory",
		"report a -o a":              "written over",
		"report a other -o r.html":   `"a" and "other" disagree`,
		"report a cut -o r.html":     `"cut": the evidence is cut off`,
		"report new --figures f":     "format 2",
		"report absent -o r.html":    "cannot read",
		"report a -o r --prior bad":  "no effect",
		"report -o r --claim absent": "unknown claim",
	})
	if entries, _ := os.ReadDir("."); len(entries) != len(files) || contentOf(t, "a") != good {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestCSVHasTheNumbersOfJSONAndPlotDrawsThem(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, c := range []struct {
		line, column string
		fromEnd      int // the row whose value is sought
	}{
		{"solve --prior bernoulli:0.02 --delta 0.0012", "potential", 2},
		{"solve --prior rademacher --from 0.5 --to 0.9 --points 4", "amp_mse", 3},
		{"phase --family bernoulli --from 0.01 --to 0.02 --points 2", "delta_rs", 1},
		{"couple --prior bernoulli:0.02 --window 1 --length 16", "delta_coupled", 0},
		{"couple --prior bernoulli:0.2 --window 1 --length 8 --delta 0.03", "e", 4},
		{"simulate --prior bernoulli:0.2 --delta 0.03 --n 500 --steps 3 --runs 2", "standard_error", 1},
		{"simulate --prior bernoulli:0.2 --delta 0.03 --n 200 --steps 1 --window 1 --length 8", "mse", 4},
	} {
		asJSON, _, _ := spikecheck(t, c.line+" --json")
		out, log, status := spikecheck(t, c.line+" --csv --plot p.svg")
		records, err := csv.NewReader(strings.NewReader(out)).ReadAll()
		if status != exitDone || err != nil || len(records) <= 1+c.fromEnd {
			t.Fatalf("%s: %v, %v, %s%s", c.line, status, err, log, out)
		}
		cell := records[len(records)-1-c.fromEnd][slices.Index(records[0], c.column)]
		if len(cell) < 12 || !strings.Contains(asJSON, cell[:12]) {
			t.Errorf("%s: %s is %s, which is not in %s", c.line, c.column, cell, asJSON)
		}
		if svg := contentOf(t, "p.svg"); !strings.HasPrefix(svg, "<svg") || !strings.Contains(svg, "#0072B2") || os.Remove("p.svg") != nil {
			t.Errorf("%s: no series is drawn in %s", c.line, svg)
		}
	}
}

func TestABadPlotPathIsRefusedBeforeThePriorIsRead(t *testing.T) {
	t.Chdir(t.TempDir())
	refuses(t, map[string]string{
		"solve --prior bad --delta 1 --plot absent/p.svg": "cannot write",
		"solve --prior bad --delta 1 --plot p.png":        ".svg",
		"solve --prior rademacher --delta 1 --csv --json": "--csv",
	})
}

func TestThePlotFlagsReachThePlot(t *testing.T) {
	t.Chdir(t.TempDir())
	for line, wanted := range map[string][]string{
		"solve --prior bernoulli:0.02 --delta 0.001 --also-delta 0.002,0.004 --axis lambda": {"λ = 1000 (hard)", "λ = 250 (easy)"},
		"solve --prior community:0.05 --from 0.5 --to 2 --matrix-error --title <mine>":      {"matrix error", "impossible", "&lt;mine&gt;"},
		"phase --family bernoulli --from 0.01 --to 0.02 --points 2 --axis delta/v2":         {"Δ/v²", "hard"},
		"couple --prior rademacher --model tensor:3 --window 1 --length 16 --axis lambda":   {">λ<", "tensor:3"},
	} {
		if _, log, status := spikecheck(t, line+" --plot p.svg"); status != exitDone {
			t.Fatal(line, status, log)
		}
		for _, want := range wanted {
			if !strings.Contains(contentOf(t, "p.svg"), want) {
				t.Errorf("%s: the plot lacks %q", line, want)
			}
		}
	}
}

func TestAPlotFlagThatWouldDoNothingIsRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	const solve = "solve --prior rademacher "
	refuses(t, map[string]string{
		solve + "--delta 1 --title mine":                                  "add --plot",
		solve + "--delta 1 --axis lambda":                                 "add --plot",
		solve + "--delta 1 --matrix-error --plot p.svg":                   "give --from",
		solve + "--delta 1 --also-delta 2,3,4,5,6,7 --plot p.svg":         "room for 5",
		solve + "--from 1 --to 2 --also-delta 3 --plot p.svg":             "give --delta",
		solve + "--delta 1 --model tensor:3 --axis delta/v2 --plot p.svg": "tensor:3",
	})
}
