package report_test

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
)

// layoutFaults lists what is empty, or sticks out of the window, its formula's box, its cell or its figure.
const layoutFaults = `(() => {
	const faults = [], box = (e) => e.getBoundingClientRect();
	const report = (what, e) => faults.push(what + ": " + e.outerHTML.slice(0, 200));
	for (const kind of ["math", "svg"]) {
		const all = document.querySelectorAll(kind);
		if (all.length < 4) faults.push("too few of " + kind);
		all.forEach((e) => box(e).width > 5 && box(e).height > 5 || report("no size", e));
	}
	const page = document.documentElement;
	if (page.scrollWidth > page.clientWidth) faults.push("the page scrolls sideways");
	for (const e of document.querySelectorAll("body *")) {
		const frame = e.parentElement.closest("svg, .formula, td, th, body");
		if (box(e).width > 0 && (box(e).left < box(frame).left - 1 || box(e).right > box(frame).right + 1)) report("sticks out", e);
		if (e.matches("td, th, p, pre") && e.scrollWidth > e.clientWidth + 1) report("overflows", e);
		if (e.matches("script, a:not([href^='#'])")) report("is not part of a plain page", e);
		if (e.matches("a") && !document.querySelector(e.hash)) report("leads nowhere", e);
	}
	return faults.slice(0, 10);
})()`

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

func TestInChromiumThePageLoadsNothingAndFitsAPhoneAndADesktop(t *testing.T) {
	ctx := openBrowser(t)
	path := filepath.Join(t.TempDir(), "report.html")
	page := pageOf(t, catalogueRun(1), markedUpRun(), runOf(1, 1), verifiedRun(t, "bernoulli:0.02", "threshold-order", "stationary-points", "sparse-example"))
	if err := os.WriteFile(path, []byte(page), 0o600); err != nil {
		t.Fatal(err)
	}
	var (
		guard    sync.Mutex
		requests []string
	)
	err := chromedp.Listen(ctx, func(event any) {
		if sent, isRequest := event.(*network.EventRequestWillBeSent); isRequest {
			guard.Lock()
			defer guard.Unlock()
			requests = append(requests, sent.Request.URL)
		}
	})
	if err = cmp.Or(err, chromedp.Do(ctx, chromedp.Navigate("file://"+path))); err != nil {
		t.Fatal(err)
	}
	for _, width := range []int64{390, 1280} {
		if err := chromedp.Do(ctx, chromedp.EmulateViewport(width, 800)); err != nil {
			t.Fatal(err)
		}
		if faults, err := chromedp.Run(ctx, chromedp.Evaluate[[]string](layoutFaults)); err != nil || len(faults) > 0 {
			t.Errorf("at %d px: %v %q", width, err, faults)
		}
	}
	guard.Lock()
	defer guard.Unlock()
	if !slices.Equal(requests, []string{"file://" + path}) {
		t.Errorf("the requests are %q, want the page alone", requests)
	}
}
