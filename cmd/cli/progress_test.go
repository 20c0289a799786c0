package cli

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgressWaitsAndIsWipedBeforeAResult(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var screen strings.Builder
		display := &progressDisplay{terminal: &screen, out: &screen, nextDraw: time.Now().Add(quietPeriod)}
		display.update(1, 40)
		time.Sleep(2 * quietPeriod)
		display.update(10, 40)
		display.update(11, 40)
		fmt.Fprint(display, "result")
		if want := "\r 25% (10/40)\r            \rresult"; screen.String() != want {
			t.Errorf("got %q, want %q", &screen, want)
		}
	})
}
