package report_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"html"
	"io"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/paper"
	"github.com/spikecheck/spikecheck/checks/report"
	"github.com/spikecheck/spikecheck/checks/report/chart"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

func pageOf(t testing.TB, runs ...report.Run) string {
	t.Helper()
	var page strings.Builder
	if err := merged(t, runs...).WriteHTML(t.Context(), &page); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

// says checks that a page, without its tags, has the phrases in this order.
func says(t *testing.T, page string, phrases ...string) {
	t.Helper()
	words := wordsOf(page)
	for _, phrase := range phrases {
		at := strings.Index(words, phrase)
		if at < 0 {
			t.Errorf("the page does not say %.200q in its turn", phrase)
			continue
		}
		words = words[at:]
	}
}

var (
	inlineTag = regexp.MustCompile(`</?(?:span|a|b|code|em|sub|sup)\b[^>]*>`)
	anyTag    = regexp.MustCompile(`<[^>]*>`)
)

func wordsOf(page string) string {
	return strings.Join(strings.Fields(html.UnescapeString(anyTag.ReplaceAllString(inlineTag.ReplaceAllString(page, ""), " "))), " ")
}

// paperRun gives every claim of the paper the cases of runOf.
func paperRun(seed uint64) report.Run {
	run, suite := runOf(seed, 1), paper.Suite()
	claim := run.Claims[0]
	run.Suite, run.Claims, run.NotChecked = evidence.Paper(), nil, suite.Omissions
	for _, known := range suite.Claims {
		claim.About = known.About
		run.Claims, run.Suite.Claims = append(run.Claims, claim), append(run.Suite.Claims, known.ID)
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
	c.Notes, c.Proved, c.Remarks, c.LeftOut = make([]string, 1), make([]string, 1), make([]evidence.Remark, 1), make([]evidence.Remark, 1)
	c.Figures = []evidence.Figure{{Series: []evidence.Series{{X: []float64{0, 1}, Y: []float64{0, 1}}}, Marks: make([]evidence.Mark, 1)}}
	run.Claims[0].Assumptions, run.NotChecked = make([]string, 1), make([]evidence.Omission, 1)
	run.Suite = evidence.Suite{Authors: make([]string, 1), Claims: make([]string, 1), Terms: make([]evidence.Term, 1)}
	var fill func(reflect.Value)
	fill = func(v reflect.Value) {
		switch {
		case v.Type() == reflect.TypeFor[string]():
			v.SetString(`"><blink x_{<blink>} $\text{<blink>}$ '` + strings.Repeat("W", 70))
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

func TestEveryFormulaOfThePaperIsTypeset(t *testing.T) {
	run := paperRun(1)
	for _, claim := range paper.Suite().Claims {
		for _, inModel := range claim.Models {
			run.Suite.Terms = append(run.Suite.Terms, evidence.Term{Formula: inModel.Formula})
		}
	}
	page := pageOf(t, run)
	for _, match := range regexp.MustCompile(`<div class="formula"><code>.*</code>`).FindAllString(page, -1) {
		t.Errorf("package mathml cannot set %s", wordsOf(match))
	}
	if !strings.Contains(page, "<mfrac>") {
		t.Error("the page has no fraction")
	}
}

func TestAUsersSuiteGetsItsOwnPage(t *testing.T) {
	run := runOf(1, 1)
	run.Suite = evidence.Suite{
		Title: "On heights", Authors: []string{"A", "B"}, Source: "Notes, 12", Install: "get measure", Claims: []string{"unit-width", "unit-height"},
		Terms: []evidence.Term{{Name: "h", Meaning: `The height $h_0 \ge 0$ of $n$ costs $5 or $6.`, Formula: `h = \sqrt{a}`}},
	}
	run.Claims[0].Title, run.Claims[0].Formula = "Height is one", "height_rs <= 1.25 * v^(1/2)"
	page := pageOf(t, run)
	says(t, page, "Numerical checks of On heights A, B · Notes, 12", "Nothing here is proved.",
		"Height is one Theorem 99 and (7), before Lemma 5 10% holds", "were not run: unit-width.", "of n costs $5 or $6.", "get measure", "height_rs <= 1.25 * v^(1/2)")
	if foreign := regexp.MustCompile(`AMP|arXiv|A3|Δ`).FindString(wordsOf(page)); foreign != "" || !strings.Contains(page, "<msqrt>") || !strings.Contains(page, "≥</mo>") {
		t.Errorf("the page speaks of %q, or its TeX is not set", foreign)
	}
}

func TestAClaimIsSetFromItsNumbersAndNotItsStoredVerdict(t *testing.T) {
	run := runOf(1, 1.25)
	run.Claims[0].Formula = `h = \unknown`
	says(t, pageOf(t, run, runOf(2, 1.05)),
		"The one claim checked is violated.", "6 comparisons", "at most 0.002", "The height is 1.", `h = \unknown`,
		"measure --seed 1 measure --seed 2 That run gives height at step = 0: measured 1.05", "Figure 1.", "height 1.25 1 0.1 2.5",
		"Tolerance: a ruler.", "twice as high 1.05 2 0.1 9.5 Rejected in 2 of 2 cases", "Theorem 99 unit-height violated Equation (7) unit-height", "Run 2")
}

// builtInAndViolated is the paper's built-in evidence, and a run of its last claim on a user's prior that contradicts it.
func builtInAndViolated() []report.Run {
	builtIn, own := paperRun(1), runOf(1, 1)
	for i := range builtIn.Claims {
		builtIn.Claims[i].BuiltIn = true
	}
	own.Suite, own.Claims[0].About = builtIn.Suite, builtIn.Claims[len(builtIn.Claims)-1].About
	c := &own.Claims[0].Cases[0]
	c.Setting = evidence.Setting{Prior: "atoms:0=0.98999,1=0.01,8=0.00001", Model: "tensor:3", Drop: "A3"}
	c.Comparisons[0].Measured[1] = 1.3
	c.Figures = []evidence.Figure{{Name: "own", Title: "Heights", Caption: "All are 1.", X: evidence.Axis{Label: "step"}, Series: []evidence.Series{
		{Name: "heights", Style: evidence.Points, X: c.Comparisons[0].X, Y: c.Comparisons[0].Measured},
	}}}
	return []report.Run{builtIn, own}
}

func TestAViolationComesFirstWithItsSizeAndWhoseCaseItWas(t *testing.T) {
	runs := builtInAndViolated()
	page, claims := pageOf(t, runs...), runs[0].Claims
	last := claims[len(claims)-1]
	says(t, page, "1 is violated", last.ID, "is violated. It misses by 0.3 (30% of the prediction), which is 3 times the tolerance.",
		"tensor:3, without A3, and was chosen by the user. It sets aside the assumption A3: “There is at most one", "No built-in case contradicts the claim.",
		fmt.Sprintf("The built-in cases were run for %d claims. Cases chosen by the user were run for", len(claims)), "tensor:3, without A3.",
		"Not checked", last.ID+" ·", "contradicts the claim", "Heights, tensor:3", "worst miss", "contradicts the claim",
		"(built in, random seed 1, run 1)", "(chosen by the user, random seed 1, run 2)", claims[0].ID+" ·")
	if strings.Contains(wordsOf(page), "All are 1.") {
		t.Error("a caption asserts the claim that failed")
	}
}

func TestTheResultIsThePointThatTheCommandPrints(t *testing.T) {
	run := verifiedRun(t, "bernoulli:0.1", "se-monotone")
	point, in := run.Claims[0].Featured()
	measured := regexp.MustCompile(`measured [\d.]+, predicted [\d.]+`).FindString(point.String())
	says(t, pageOf(t, run), "Result: "+point.Name, measured, in.String(), run.Claims[0].Command)
	if measured == "" {
		t.Errorf("%s has no plain numbers", point)
	}
}

func TestAContradictionShowsInTheDigits(t *testing.T) {
	run := runOf(1, 1+1e-12)
	run.Claims[0].Cases[0].Comparisons[0].Tolerance[0] = 1e-13
	says(t, pageOf(t, run), "height 1.000000000001 1 10−13 10")
}

func TestTheSummaryCountsEachVerdict(t *testing.T) {
	runs := []report.Run{runOf(1, 1), runOf(1, 1), runOf(1, 1.1001), runOf(1, 1), runOf(1, 1)}
	for i, run := range runs {
		run.Claims[0].ID = fmt.Sprint("c", i)
	}
	runs[3].Claims[0].Cases[0].Undecided = "out of time"
	runs[4].Claims[0].Cases[0] = evidence.Case{Setting: evidence.Setting{Prior: "rademacher"}, NotApplicable: "no jump"}
	says(t, pageOf(t, runs...), "Of 5 claims checked, 1 is violated, 1 could not be decided, 2 hold, 1 does not apply.",
		"inconclusive c3: out of time", "not applicable c4: no jump", "0.1 1.001")
}

func TestFindingsAndProofsStandBesideTheVerdict(t *testing.T) {
	run := runOf(1, 1)
	c := &run.Claims[0].Cases[0]
	c.Remarks = []evidence.Remark{{Title: "Rounded", Text: "It is 2.5e-07 at Δ_RS for bernoulli:1e-6."}}
	c.Proved, c.Notes = []string{"It is flat."}, []string{"Certificate, from interval arithmetic: two turns."}
	c.LeftOut = []evidence.Remark{{Title: "width", Text: "no room"}}
	says(t, pageOf(t, run), "holds.", "Rounded", "Proved, for single priors", "All else is only tested", "Sensitivity",
		"Rounded It is 2.5×10−7 at ΔRS for bernoulli:1e-6.", "Left out of case 1: width: no room", "What is proved", "It is flat.", "two turns.")
}

func TestAFiguresDownloadsAreItsOwnFiles(t *testing.T) {
	run := runOf(1, 1.05)
	figure := merged(t, run).Figures()[0]
	page := pageOf(t, run)
	for extension, write := range map[string]func(io.Writer, evidence.Figure) error{"svg": chart.SVG, "csv": chart.CSV} {
		var file bytes.Buffer
		err := write(&file, figure.Figure)
		if link := fmt.Sprintf(`;base64,%s" download="%s.%s"`, base64.StdEncoding.EncodeToString(file.Bytes()), figure.Stem, extension); err != nil || !strings.Contains(page, link) {
			t.Errorf("the page has no link to its %s file (%v)", extension, err)
		}
	}
}

func TestAPageGivesBackItsEvidenceAndADamagedOneNone(t *testing.T) {
	given := builtInAndViolated()
	for _, run := range given {
		for i := range run.Claims {
			run.Claims[i].Derive() // as verify does
		}
	}
	page := pageOf(t, given...)
	runs, err := report.Read("page.html", []byte(page))
	if err != nil || len(runs) != 2 || runs[1].Claims[0].Verdict != evidence.Violated || pageOf(t, runs...) != page {
		t.Fatalf("%d runs, which make another page: %v", len(runs), err)
	}
	last := strings.LastIndex(page, "base64,") + 100
	for _, damaged := range []string{page[:last-200], page[:last] + "AAAA" + page[last:], "<html></html>"} {
		if _, err := report.Read("page.html", []byte(damaged)); !errors.As(err, new(*errs.InputError)) {
			t.Errorf("got %v, want an input error", err)
		}
	}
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
	says(t, page, "P1="+prior, `verify --prior "$P1"`)
	if strings.Count(wordsOf(page), prior) != 1 {
		t.Errorf("the prior stands %d times", strings.Count(wordsOf(page), prior))
	}
}

func TestAJobArrayStaysUnderTwoMegabytesAndShowsItsOneViolation(t *testing.T) {
	if testing.Short() {
		t.Skip("sets megabytes of text")
	}
	var runs []report.Run
	for seed := range uint64(50) {
		run := runOf(seed, 1)
		run.Claims[0].Cases[0].Notes = []string{fmt.Sprint(seed, strings.Repeat(" a long note", 5000))}
		runs = append(runs, run)
	}
	page := pageOf(t, append(runs, runOf(777, 1.3))...)
	says(t, page, "random seed 777, run 51)", "Not listed: 31 more cases.")
	if len(page) >= 2e6 {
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
	r := merged(b, paperRun(1))
	for b.Loop() {
		_ = r.WriteHTML(b.Context(), io.Discard)
	}
}
