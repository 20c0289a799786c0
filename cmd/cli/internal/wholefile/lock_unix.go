//go:build unix && !aix

package wholefile

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// lock waits until no other run is renaming files in the directory. Renames take milliseconds, so a lock that
// outlasts its patience is another program's, such as flock(1) around this very command, and is passed over.
func lock(directory *os.File) {
	const patience, pause = 10 * time.Second, time.Millisecond
	for start := time.Now(); time.Since(start) < patience; time.Sleep(pause) {
		if err := unix.Flock(int(directory.Fd()), unix.LOCK_EX|unix.LOCK_NB); !errors.Is(err, unix.EWOULDBLOCK) {
			return
		}
	}
}
