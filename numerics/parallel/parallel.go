// Package parallel spreads numbered tasks over all cores.
//
// Results do not depend on the number of cores as long as task i writes only to its own slot and
// draws only from its own random stream.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// For runs task(0) … task(count−1), handing them out in order. It starts no task after one has
// failed or ctx has ended, and returns the error of the lowest-numbered task that failed.
func For(ctx context.Context, count int, task func(i int) error) error {
	var (
		next     atomic.Int64
		guard    sync.Mutex
		failedAt = count
		failure  error
	)
	work := func() {
		for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
			err := ctx.Err()
			if err == nil {
				err = task(i)
			}
			if err != nil {
				next.Store(int64(count))
				guard.Lock()
				if i < failedAt {
					failedAt, failure = i, err
				}
				guard.Unlock()
			}
		}
	}
	var helpers sync.WaitGroup
	for range min(count, runtime.GOMAXPROCS(0)) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
	return failure
}

// Map is For with one result a task.
func Map[T any](ctx context.Context, count int, task func(i int) (T, error)) ([]T, error) {
	results := make([]T, count)
	err := For(ctx, count, func(i int) (err error) {
		results[i], err = task(i)
		return err
	})
	if err != nil {
		return nil, err
	}
	return results, nil
}
