package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/spikecheck/spikecheck/numerics/progress"
)

// The quiet period spares quick commands a line that would only flicker.
const quietPeriod, redrawPeriod = 300 * time.Millisecond, 50 * time.Millisecond

// progressDisplay keeps one line of a terminal up to date, and wipes it whenever a result is written.
type progressDisplay struct {
	terminal, out io.Writer
	guard         sync.Mutex
	nextDraw      time.Time
	width         int
}

// showProgress makes long work visible if the log is a terminal. Call finish before the last message.
func (s *session) showProgress() (finish func()) {
	if file, isFile := s.log.(*os.File); !isFile || !term.IsTerminal(int(file.Fd())) {
		return func() {}
	}
	display := &progressDisplay{terminal: s.log, out: s.out, nextDraw: time.Now().Add(quietPeriod)}
	s.ctx, s.out = progress.With(s.ctx, display.update), display
	return display.wipe
}

func (d *progressDisplay) update(done, total int) {
	d.guard.Lock()
	defer d.guard.Unlock()
	if time.Now().After(d.nextDraw) {
		line := fmt.Sprintf("%3d%% (%d/%d)", 100*done/max(total, 1), done, total)
		d.width, d.nextDraw = max(d.width, len(line)), time.Now().Add(redrawPeriod)
		fmt.Fprintf(d.terminal, "\r%-*s", d.width, line)
	}
}

func (d *progressDisplay) wipe() {
	d.guard.Lock()
	defer d.guard.Unlock()
	if d.width > 0 {
		fmt.Fprintf(d.terminal, "\r%*s\r", d.width, "")
		d.width, d.nextDraw = 0, time.Time{}
	}
}

func (d *progressDisplay) Write(text []byte) (int, error) {
	d.wipe()
	return d.out.Write(text)
}
