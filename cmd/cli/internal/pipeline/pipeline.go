// Package pipeline works through a stream on all cores. Each core takes an item and keeps it to the end, so the
// item stays in its cache, and waits for the others only at the steps that must happen in order.
package pipeline

import (
	"context"
	"errors"
	"math"
	"runtime"
	"sync"
)

// Turn is an item's place in the stream.
type Turn struct {
	*stream
	item, step int
}

type stream struct {
	changed  *sync.Cond
	started  int
	passed   []int // for each ordered step, how many items are through it
	failedAt int
	failure  error
}

// ErrEnd says that the stream has no more items.
var ErrEnd = errors.New("the stream has ended")

var errAbandoned = errors.New("an earlier item failed")

// Run calls next, in order, and then work, concurrently, until next returns [ErrEnd]. Each core has one T, which it
// uses again for each item. The error is that of the earliest item that failed.
func Run[T any](ctx context.Context, next func(*T) error, work func(*T, *Turn) error) error {
	s := &stream{changed: sync.NewCond(new(sync.Mutex)), failedAt: math.MaxInt}
	core := func() {
		for item, going := new(T), true; going; {
			turn := s.start()
			err := turn.InOrder(func() error {
				if err := ctx.Err(); err != nil {
					return err
				}
				return next(item)
			})
			if err == nil {
				err = work(item, turn)
			}
			if going = err == nil; !going {
				s.fail(turn.item, err)
			}
		}
	}
	var helpers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) - 1 {
		helpers.Go(core)
	}
	core()
	if helpers.Wait(); errors.Is(s.failure, ErrEnd) {
		return nil
	}
	return s.failure
}

func (s *stream) start() *Turn {
	s.changed.L.Lock()
	defer s.changed.L.Unlock()
	s.started++
	return &Turn{stream: s, item: s.started - 1}
}

func (s *stream) fail(item int, err error) {
	s.changed.L.Lock()
	defer s.changed.L.Unlock()
	if item < s.failedAt {
		s.failedAt, s.failure = item, err
	}
	s.changed.Broadcast()
}

// InOrder runs step once every earlier item has been through it. All items must take the same ordered steps.
func (t *Turn) InOrder(step func() error) error {
	if !t.wait() {
		return errAbandoned
	}
	if err := step(); err != nil {
		return err
	}
	t.changed.L.Lock()
	defer t.changed.L.Unlock()
	t.passed[t.step]++
	t.step++
	t.changed.Broadcast()
	return nil
}

// wait reports whether the turn came before an earlier item failed.
func (t *Turn) wait() bool {
	t.changed.L.Lock()
	defer t.changed.L.Unlock()
	if t.step == len(t.passed) {
		t.passed = append(t.passed, 0)
	}
	for t.passed[t.step] < t.item && t.item < t.failedAt {
		t.changed.Wait()
	}
	return t.item < t.failedAt
}
