package lab

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/world/job"
)

// A route steers all the jobs that are run under one context.
type route struct {
	here bool
	to   string                 // the address of the one worker that may take them
	last atomic.Pointer[string] // the address of the worker that ran the latest
}

type routeKey struct{}

func (r *route) on(ctx context.Context) context.Context { return context.WithValue(ctx, routeKey{}, r) }

func routeOf(ctx context.Context) *route {
	r, _ := ctx.Value(routeKey{}).(*route)
	return lo.CoalesceOrEmpty(r, &route{})
}

// Here returns a context whose jobs stay on this machine.
func Here(ctx context.Context) context.Context { return (&route{here: true}).on(ctx) }

// Place is the same for contexts whose jobs go to the same machines, and may so share a result.
func Place(ctx context.Context) string {
	r := routeOf(ctx)
	return lo.Ternary(r.here, "here", r.to)
}

// A Step runs jobs, and answers a question about them.
type Step func(context.Context) (bool, error)

// Controls remembers which workers have passed which. The zero value is ready for use.
type Controls struct{ passed sync.Map }

// Vouch runs a trial, which reports whether it ended as it also would on a worker that lacks something or is slow.
// Then the same worker must pass the control, which it is asked once for each key. If it does not, or is gone, the
// trial runs again here. Vouch reports whether a worker passed the control. With no fleet it only runs the trial.
func (b *Bench) Vouch(ctx context.Context, known *Controls, key string, trial, control Step) (bool, error) {
	if _, ok := b.Runner.(job.Fleet); !ok {
		_, err := trial(ctx)
		return false, err
	}
	var taken route
	doubtful, err := trial(taken.on(ctx))
	worker := lo.FromPtr(taken.last.Load())
	if err != nil || !doubtful || worker == "" {
		return false, err
	}
	once, _ := known.passed.LoadOrStore([2]string{worker, key}, sync.OnceValues(func() (bool, error) {
		return control((&route{to: worker}).on(ctx))
	}))
	passed, err := once.(func() (bool, error))()
	if _, fault := errors.AsType[*job.Fault](err); err == nil && passed || err != nil && !fault {
		return err == nil, err
	}
	_, err = trial(Here(ctx))
	return false, err
}
