// Package progress lets long work tell its caller how far it has come, through the context.
package progress

import (
	"context"
	"sync"
)

type key struct{}

// With returns a context whose outermost piece of long work reports to listen, one call at a time.
func With(ctx context.Context, listen func(done, total int)) context.Context {
	return context.WithValue(ctx, key{}, listen)
}

// Start announces work of total steps. Call step, from any goroutine, after each. Work nested inside
// takes the returned context, which is silent, so that only the outermost loop is shown.
func Start(ctx context.Context, total int) (inner context.Context, step func()) {
	listen, _ := ctx.Value(key{}).(func(done, total int))
	if listen == nil {
		return ctx, func() {}
	}
	var (
		guard sync.Mutex
		done  int
	)
	listen(0, total)
	return With(ctx, nil), func() {
		guard.Lock()
		defer guard.Unlock()
		done++
		listen(done, total)
	}
}
