// Package memo does a piece of work once for all who ask for it.
package memo

import (
	"context"
	"sync"
	"time"
)

// A Table keeps answers by key. It keeps no error, and starts afresh each hour, which bounds its size.
type Table[T any] struct {
	mu      sync.Mutex
	since   time.Time
	answers map[string]*answer[T]
}

type answer[T any] struct {
	ready chan struct{}
	value T
	err   error
	gone  bool // the one who worked on it gave up
}

// Get returns the answer for key, and calls work if nobody has.
func (t *Table[T]) Get(ctx context.Context, key string, work func() (T, error)) (none T, _ error) {
	for {
		t.mu.Lock()
		if time.Since(t.since) > time.Hour {
			t.since, t.answers = time.Now(), map[string]*answer[T]{}
		}
		a, asked := t.answers[key]
		if !asked {
			a = &answer[T]{ready: make(chan struct{})}
			t.answers[key] = a
		}
		t.mu.Unlock()
		if !asked {
			if a.value, a.err = work(); a.err != nil {
				t.mu.Lock()
				delete(t.answers, key)
				t.mu.Unlock()
			}
			a.gone = a.err != nil && ctx.Err() != nil
			close(a.ready)
			return a.value, a.err
		}
		select {
		case <-ctx.Done():
			return none, ctx.Err()
		case <-a.ready:
			if !a.gone {
				return a.value, a.err
			}
		}
	}
}
