package report_test

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/report"
)

// layoutFaults is a script that lists what is wrong with the layout of the open page.
//
//go:embed testdata/layout.js
var layoutFaults string

func openBrowser(t *testing.T) context.Context {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil || testing.Short() {
		t.Skip("needs chromium on PATH, and no -short")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	return ctx
}

// awkwardRun has the longest numbers that a page prints, in every place, and axes that crowd their labels.
func awkwardRun() report.Run {
	run := runOf(4, 1)
	claim := &run.Claims[0]
	claim.ID, claim.Formula = "awkward", `\left(\frac{a}{b}\right) = \sqrt{\frac1{12}} + 2.718264461 - \sum_{i \le j} \mathbb{E} (s_i s_j - \langle x_i x_j \rangle)^2 + \frac{v^2}{4\Delta} + c_n`
	c := &claim.Cases[0]
	c.Prior, c.Delta = "atoms:-1.234567890123e-12=0.9899912345678,1=0.01,8=0.0000087654322", 2.71826e-12
	claim.Command = "measure --prior " + c.Prior + " --delta 2.718264461e-12"
	c.Proved = []string{"Δ_RS lies in [0.00123616650123456789012345678901234567890123, 2.718264461e-12]."}
	c.Comparisons[0].Add(3, -2.718264461e-12, -2.718264462e-12, 1.5e-20)
	for _, x := range [][]float64{{4e5, 1.4e6}, {23e3, 3.1e6}, {1.0001e-9, 1.0009e-9}} {
		c.Figures = append(c.Figures, evidence.Figure{
			Name: fmt.Sprint(x), X: evidence.Axis{Label: "n", Log: true}, Y: evidence.Axis{Label: "error", Log: true},
			Series: []evidence.Series{{Name: "rising", X: x, Y: x}},
			Marks:  []evidence.Mark{{Name: "Δ_RS", X: evidence.Number(x[0])}, {Name: "Δ_spinodal", X: evidence.Number(x[0])}},
		})
	}
	return run
}

func TestInChromiumNoPageLoadsAnythingOverflowsOrBreaksANumber(t *testing.T) {
	ctx := openBrowser(t)
	var (
		guard           sync.Mutex
		pages, requests []string
	)
	err := chromedp.Listen(ctx, func(event any) {
		if sent, isRequest := event.(*network.EventRequestWillBeSent); isRequest {
			guard.Lock()
			defer guard.Unlock()
			requests = append(requests, sent.Request.URL)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	for name, runs := range map[string][]report.Run{
		"holds":    {verifiedRun(t, "bernoulli:0.02", "threshold-order", "stationary-points", "sparse-example"), awkwardRun()},
		"violated": {markedUpRun()},
		"merged":   builtInAndViolated(),
	} {
		path := filepath.Join(t.TempDir(), name+".html")
		pages = append(pages, "file://"+path)
		if err := cmp.Or(os.WriteFile(path, []byte(pageOf(t, runs...)), 0o600), chromedp.Do(ctx, chromedp.Navigate("file://"+path))); err != nil {
			t.Fatal(err)
		}
		for _, width := range []int64{320, 390, 1280} {
			if err := chromedp.Do(ctx, chromedp.EmulateViewport(width, 800)); err != nil {
				t.Fatal(err)
			}
			if faults, err := chromedp.Run(ctx, chromedp.Evaluate[[]string](layoutFaults)); err != nil || len(faults) > 0 {
				t.Errorf("%s, at %d px: %v %q", name, width, err, faults)
			}
		}
	}
	guard.Lock()
	defer guard.Unlock()
	if !slices.Equal(requests, pages) {
		t.Errorf("the requests are %q, want the pages alone", requests)
	}
}
