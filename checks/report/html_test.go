package report_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/paper"
	"github.com/spikecheck/spikecheck/checks/report"
)

func pageOf(t testing.TB, runs ...report.Run) string {
	t.Helper()
	var page strings.Builder
	if err := merged(t, runs...).WriteHTML(t.Context(), &page); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

// says checks the words of a page, without its tags.
func says(t *testing.T, page string, phrases ...string) {
	t.Helper()
	words := strings.Join(strings.Fields(regexp.MustCompile(`<[^>]*>|&nbsp;`).ReplaceAllString(page, " ")), " ")
	for _, phrase := range phrases {
		if !strings.Contains(words, phrase) {
			t.Errorf("the page does not say %q", phrase)
		}
	}
}

// catalogueRun gives every claim of the catalogue the cases of runOf.
func catalogueRun(seed uint64) report.Run {
	run := runOf(seed, 1)
	claim := run.Claims[0]
	run.Claims, run.NotChecked = nil, paper.Suite().Omissions
	for _, known := range paper.Suite().Claims {
		claim.About = known.About
		run.Claims = append(run.Claims, claim)
	}
	return run
}

func verifiedRun(t testing.TB, prior string, ids ...string) report.Run {
	t.Helper()
	claims, err := paper.Suite().Find(ids...)
	if err != nil {
		t.Fatal(err)
	}
	file, err := checks.Verify(t.Context(), checks.Request{Suite: paper.Suite(), Claims: claims, Given: evidence.Setting{Prior: prior}})
	if err != nil {
		t.Fatal(err)
	}
	return report.Run{File: file}
}

// markedUpRun has markup, and a word too long for any line, in all its text.
func markedUpRun() report.Run {
	run := runOf(3, 1.5)
	c := &run.Claims[0].Cases[0]
	c.Notes, c.Remarks, c.Figures = make([]string, 1), make([]evidence.Remark, 1), []evidence.Figure{{Series: make([]evidence.Series, 1)}}
	run.Claims[0].Assumptions, run.NotChecked = make([]string, 1), make([]evidence.Omission, 1)
	var fill func(reflect.Value)
	fill = func(v reflect.Value) {
		switch {
		case v.Type() == reflect.TypeFor[string]():
			v.SetString(`"><blink x_{<blink>} '` + strings.Repeat("W", 70))
		case v.Kind() == reflect.Struct:
			for _, field := range v.Fields() {
				fill(field)
			}
		case v.Kind() == reflect.Slice:
			for _, element := range v.Seq2() {
				fill(element)
			}
		}
	}
	fill(reflect.ValueOf(run.File).Elem())
	return run
}

func TestEveryFormulaIsTypeset(t *testing.T) {
	page := pageOf(t, catalogueRun(1))
	for _, match := range regexp.MustCompile(`<div class="formula">(.*)</div>`).FindAllStringSubmatch(page, -1) {
		if !strings.HasPrefix(match[1], "<math") {
			t.Errorf("%q has no MathML: run go generate ./checks/report", match[1])
		}
	}
	if !strings.Contains(page, "<mfrac>") {
		t.Error("the page has no fraction")
	}
}

func TestAnUnknownClaimIsSetFromItsNumbersAndNotItsStoredVerdict(t *testing.T) {
	run := runOf(1, 1.25)
	run.Claims[0].Formula = `h = \unknown`
	says(t, pageOf(t, run, runOf(2, 1.05)),
		"The one claim checked is violated.", "6 comparisons", "The height is 1.", `h = \unknown`, "height 1.25 1 0.1 2.5",
		"Tolerance: a ruler.", "twice as high 1.05 2 0.1 9.5 Rejected in 2 of 2 cases", "Theorem 99 unit-height violated Equation (7) unit-height",
		"measure --seed 1 measure --seed 2", "Run 2", "at most 0.002", "Figure 1.")
}

func TestAContradictionShowsInTheDigits(t *testing.T) {
	run := runOf(1, 1+1e-12)
	run.Claims[0].Cases[0].Comparisons[0].Tolerance[0] = 1e-13
	says(t, pageOf(t, run), "height 1.000000000001 1 10 −13 10")
}

func TestTheSummaryCountsEachVerdict(t *testing.T) {
	runs := []report.Run{runOf(1, 1), runOf(1, 1), runOf(1, 1.1001), runOf(1, 1), runOf(1, 1)}
	for i, run := range runs {
		run.Claims[0].ID = fmt.Sprint("c", i)
	}
	runs[3].Claims[0].Cases[0].Undecided = "out of time"
	runs[4].Claims[0].Cases[0] = evidence.Case{NotApplicable: "no jump"}
	says(t, pageOf(t, runs...), "Of 5 claims checked, 1 is violated, 1 could not be decided, 2 hold, 1 does not apply.",
		"inconclusive c3 : rademacher: out of time", "not applicable c4 : no jump", "0.1 1.001")
}

func TestCertificatesAndRemarksAreGathered(t *testing.T) {
	run := runOf(1, 1)
	run.Claims[0].Cases[0].Remarks = []evidence.Remark{{Title: "Rounded", Text: "It is 2.5e-07 at Δ_RS for bernoulli:1e-6."}}
	_, appendices, _ := strings.Cut(pageOf(t, run, verifiedRun(t, "bernoulli:0.02", "threshold-order")), `id="wording"`)
	says(t, appendices, "Rounded It is 2.5×10 −7 at Δ RS for bernoulli:1e-6.", "exactly 2 turning points", "Δ RS [0.0012361")
}

func TestStoredTextStaysText(t *testing.T) {
	if page := pageOf(t, markedUpRun()); strings.Contains(page, "<blink") || strings.Count(page, "&lt;blink") < 40 {
		t.Errorf("markup got through, or the text is gone: %s", page)
	}
}

func TestALongPriorStandsOnce(t *testing.T) {
	run, prior := runOf(1, 1), "atoms:"+strings.Repeat("1=1/99,", 98)+"0=1/99"
	run.Claims[0].Cases[0].Prior, run.Claims[0].Command = prior, "verify --prior "+prior
	page := pageOf(t, run)
	if says(t, page, "P1="+prior, "verify --prior &#34;$P1&#34;"); strings.Count(page, prior) != 1 {
		t.Errorf("the prior stands %d times", strings.Count(page, prior))
	}
}

func TestAJobArrayStaysUnderTwoMegabytesAndShowsItsOneViolation(t *testing.T) {
	var runs []report.Run
	for seed := range uint64(200) {
		run := runOf(seed, 1)
		run.Claims[0].Cases[0].Notes = []string{fmt.Sprint(seed, strings.Repeat(" a long note", 5000))}
		runs = append(runs, run)
	}
	page := pageOf(t, append(runs, runOf(777, 1.3))...)
	if says(t, page, "(seed 777, run 201)", "Not listed: 181 more cases."); len(page) >= 2e6 {
		t.Errorf("the page has %d bytes", len(page))
	}
}

func TestACancelledPageWritesNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var page strings.Builder
	if err := merged(t, runOf(1, 1)).WriteHTML(ctx, &page); !errors.Is(err, context.Canceled) || page.Len() > 0 {
		t.Errorf("got %v and %d bytes", err, page.Len())
	}
}

func BenchmarkWriteHTML(b *testing.B) {
	r := merged(b, catalogueRun(1))
	for b.Loop() {
		_ = r.WriteHTML(b.Context(), io.Discard)
	}
}
