package main

import (
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/spikecheck/spikecheck/numerics/progress"
)

// quietPeriod spares quick commands a bar that would only flicker.
const quietPeriod = 300 * time.Millisecond

// progressDisplay draws a bar on a terminal, and wipes it whenever a result is written.
type progressDisplay struct {
	terminal, out io.Writer
	started       time.Time
	guard         sync.Mutex
	bar           *progressbar.ProgressBar
}

// showProgress makes long work visible if the log is a terminal. Call finish before the last message.
func (s *session) showProgress() (finish func()) {
	if file, isFile := s.log.(*os.File); !isFile || !term.IsTerminal(int(file.Fd())) {
		return func() {}
	}
	display := &progressDisplay{terminal: s.log, out: s.out, started: time.Now()}
	s.ctx, s.out = progress.With(s.ctx, display.update), display
	return display.wipe
}

func (d *progressDisplay) update(done, total int) {
	d.guard.Lock()
	defer d.guard.Unlock()
	if time.Since(d.started) < quietPeriod {
		return
	}
	if d.bar == nil || d.bar.GetMax() != total || done == 0 {
		d.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(d.terminal), progressbar.OptionShowCount(),
			progressbar.OptionSetPredictTime(false), progressbar.OptionThrottle(50*time.Millisecond), progressbar.OptionClearOnFinish())
	}
	_ = d.bar.Set(done) // a bar that cannot be drawn must not stop the work
}

func (d *progressDisplay) wipe() {
	d.guard.Lock()
	defer d.guard.Unlock()
	if d.bar != nil {
		_ = d.bar.Clear()
	}
}

func (d *progressDisplay) Write(text []byte) (int, error) {
	d.wipe()
	return d.out.Write(text)
}
