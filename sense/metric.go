package sense

import (
	"context"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/cache"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense/internal/check"
	"github.com/recurve-go/recurve/world/job"
)

// A reading is one run of a metric's command. It serves every metric that has that command.
type reading struct {
	Key     string
	Stdout  string
	Changed []string

	fault *check.Verdict // why there is no output to read
	busy  bool
}

const maxReading = 16 << 20

var tooBusy = check.Unknown.Saying("the machine is too busy for a timing; stop other work on it, and measure again")

func (m *Measurement) judgeMetric(ctx context.Context, r *Result) (check.Verdict, error) {
	c := *r.Claim.Metric
	now, err := m.reading(ctx, r, false)
	if err != nil {
		return check.Verdict{}, err
	}
	// Like a flaky test, a busy machine is not held against a candidate if the last green suffers from it too.
	if r.changed, r.Flaky = now.Changed, now.busy && c.IsTimed(); r.Flaky || now.fault != nil {
		return lo.FromPtrOr(now.fault, tooBusy), nil
	}
	const kept = 4 << 10
	v := check.Metric(c, now.Stdout)
	if v.State != check.Met {
		return v.With(text.Shorten(now.Stdout, kept)), nil
	} else if c.Tolerance == nil {
		return v, nil
	}
	base, err := m.reading(ctx, r, true)
	switch {
	case base == nil || err != nil:
		return v, err
	case base.busy && c.IsTimed():
		r.Flaky = true
		return tooBusy, nil
	case base.fault != nil && base.fault.State != check.Missing:
		return check.Unknown.Saying("on the base, %s", base.fault.Reason).With(base.fault.Detail), nil
	}
	return check.Tolerated(c, now.Stdout, base.Stdout), nil
}

// shared is the one run that suits every metric with the claim's command.
func (m *Measurement) shared(c claims.Claim) (run *Result, timed bool) {
	sharers := lo.Filter(m.Contract.Claims, func(other claims.Claim, _ int) bool {
		return other.Metric != nil && other.Metric.Run == c.Metric.Run && other.Network == c.Network
	})
	run = asRun(lo.MaxBy(sharers, func(a, b claims.Claim) bool { return a.Limit() > b.Limit() }), c.Metric.Run)
	run.Claim.Inputs = lo.FlatMap(sharers, func(other claims.Claim, _ int) []string { return other.Inputs })
	if slices.ContainsFunc(sharers, func(other claims.Claim) bool { return len(other.Inputs) == 0 }) {
		run.Claim.Inputs = nil
	}
	return run, slices.ContainsFunc(sharers, func(other claims.Claim) bool { return other.Metric.IsTimed() })
}

// reading runs the claim's command on this tree or on the base, unless that has been done. A base with the same inputs has none.
func (m *Measurement) reading(ctx context.Context, r *Result, ofBase bool) (_ *reading, err error) {
	run, timed := m.shared(r.Claim)
	slot := cache.Key("metric", run.Claim.Run, fmt.Sprint(run.Claim.Network, ofBase))
	if known, ok := m.readings[slot]; ok {
		return known, nil
	}
	on := m
	if ofBase {
		inputs := lo.Ternary(m.Rigour == Incremental, run.Claim.Inputs, nil) // they only save time, and may be incomplete
		if on, err = m.base(ctx); err != nil || subject(on.bench.Seen(), inputs) == subject(m.bench.Seen(), inputs) {
			return nil, err
		}
		r = &Result{}
	}
	got, key := &reading{}, fmt.Sprint(on.shellKey(run), timed) // only a timing knows that the machine was idle
	if m.Rigour != Incremental || run.Claim.Network || !m.bench.Cache.Get(slot, got) || got.Key != key {
		if on.project == nil {
			if on, err = m.sensor.open(ctx, Request{Tree: on.Tree, Head: on.bench.Head, Contract: on.Contract}); err != nil {
				return nil, err
			}
		}
		if got, err = on.read(ctx, r, run, timed); err != nil {
			return nil, err
		}
		if got.Key = key; got.fault == nil && !got.busy {
			m.bench.Cache.Put(slot, got)
		}
	}
	m.readings = lo.Assign(m.readings, map[string]*reading{slot: got})
	return got, nil
}

func (m *Measurement) read(ctx context.Context, r, run *Result, timed bool) (*reading, error) {
	got := &reading{busy: timed && !m.bench.Idle()}
	result, err := m.runCommand(ctx, r, run, `exec sh -c "$1" >"$2/stdout"`, job.Out)
	got.Changed, got.busy = result.Changed, got.busy || timed && !m.bench.Idle()
	switch stdout, ok := result.Files["stdout"]; {
	case !result.OK():
		result.Output = string(stdout) + result.Output
		got.fault = new(ending(result, check.Missing))
	case !ok || len(stdout) > maxReading:
		got.fault = new(check.Unknown.Saying("its command prints more than %d MiB; have it print only its results", maxReading>>20))
	default:
		got.Stdout = string(stdout)
	}
	return got, err
}

// base describes the tree that the work started from: that of the run, or else HEAD.
func (m *Measurement) base(ctx context.Context) (_ *Measurement, err error) {
	if m.baseline {
		return m, nil
	}
	req := Request{Tree: m.origin.Tree, Head: m.origin.bench.Head, Contract: m.Contract}
	if m.origin == m {
		if req.Tree, err = m.bench.Repo.TreeOf(ctx, req.Head); err != nil {
			return nil, err
		}
	}
	return m.sensor.describe(ctx, req)
}
