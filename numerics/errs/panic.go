package errs

import (
	"fmt"
	"path"
	"runtime"
	"strings"
)

// PanicError reports a panic that [Guard] caught.
type PanicError struct {
	Function string // where it was raised, with the whole path of its package
	Cause    any
}

func (e *PanicError) Error() string {
	return fmt.Sprintf("panic in %s: %v", path.Base(e.Function), e.Cause)
}

// Guard turns a panic of work into a *PanicError, so that one bad case does not end a long run.
func Guard(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = &PanicError{panicSite(), cause}
		}
	}()
	return work()
}

// panicSite returns the innermost function outside the runtime.
func panicSite() string {
	const ownFrames, depth = 3, 16 // Callers, panicSite and the deferred function
	callers := make([]uintptr, depth)
	frames := runtime.CallersFrames(callers[:runtime.Callers(ownFrames, callers)])
	for {
		if frame, more := frames.Next(); !more || !strings.HasPrefix(frame.Function, "runtime.") {
			return frame.Function
		}
	}
}
