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
	return Reusing(ctx, count, make([]struct{}, runtime.GOMAXPROCS(0)), func(_ *struct{}, i int) error { return task(i) })
}

// Reusing is For on one goroutine a workspace. What a task finds in its workspace is whatever an earlier one left.
func Reusing[Workspace any](ctx context.Context, count int, workspaces []Workspace, task func(workspace *Workspace, i int) error) error {
	var (
		next     atomic.Int64
		guard    sync.Mutex
		failedAt = count
		failure  error
	)
	work := func(workspace *Workspace) {
		for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
			err := ctx.Err()
			if err == nil {
				err = task(workspace, i)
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
	for w := 1; w < min(count, len(workspaces)); w++ {
		helpers.Go(func() { work(&workspaces[w]) })
	}
	work(&workspaces[0])
	helpers.Wait()
	return failure
}

// Map is For with one result a task.
func Map[T any](ctx context.Context, count int, task func(i int) (T, error)) ([]T, error) {
	return MapReusing(ctx, count, count, func(_ *struct{}, i int) (T, error) { return task(i) })
}

// MapReusing is Map with a workspace for each core, zero at first. There are no more than most of them, and at least one.
func MapReusing[Workspace, T any](ctx context.Context, count, most int, task func(workspace *Workspace, i int) (T, error)) ([]T, error) {
	results, workspaces := make([]T, count), make([]Workspace, max(1, min(most, runtime.GOMAXPROCS(0))))
	err := Reusing(ctx, count, workspaces, func(workspace *Workspace, i int) (err error) {
		results[i], err = task(workspace, i)
		return err
	})
	if err != nil {
		return nil, err
	}
	return results, nil
}
