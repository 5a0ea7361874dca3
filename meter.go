package recurve

import (
	"context"
	"sync"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/actor"
)

// A Spend is what budgets are of, beside cycles.
type Spend struct {
	Seconds float64 `json:"seconds"`
	Tokens  int64   `json:"tokens,omitempty"`
	Dollars float64 `json:"dollars,omitempty"`
}

// Usage is the part that agents report.
func (s Spend) Usage() actor.Usage { return actor.Usage{Tokens: s.Tokens, Dollars: s.Dollars} }

func (s Spend) plus(d time.Duration, u actor.Usage) Spend {
	return Spend{(time.Duration(s.Seconds*float64(time.Second)) + d).Round(time.Millisecond).Seconds(), s.Tokens + u.Tokens, s.Dollars + u.Dollars}
}

// A meter counts what a run spends. Its clock runs only while the run works.
type meter struct {
	mu     sync.Mutex
	before Spend
	since  time.Time   // zero while the clock stands
	call   actor.Usage // of the agent that is at work
}

func (m *meter) read() Spend {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.before.plus(m.running(), m.call)
}

func (m *meter) running() time.Duration { return lo.Ternary(m.since.IsZero(), 0, time.Since(m.since)) }

func (m *meter) clock(on bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.before, m.since = m.before.plus(m.running(), actor.Usage{}), lo.Ternary(on, time.Now(), time.Time{})
}

func (m *meter) report(u actor.Usage) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.call = actor.Usage{Tokens: max(m.call.Tokens, u.Tokens), Dollars: max(m.call.Dollars, u.Dollars)}
}

// settle ends a call, and returns what it used: the agent's own total or, if it gave none, the most that it reported.
func (m *meter) settle(total actor.Usage) actor.Usage {
	m.mu.Lock()
	defer m.mu.Unlock()
	total = lo.CoalesceOrEmpty(total, m.call)
	m.before, m.call = m.before.plus(0, total), actor.Usage{}
	return total
}

// onTheClock takes a step within the hours that are left.
func (r *run) onTheClock(ctx context.Context, step func(context.Context) error) error {
	left := time.Duration((r.Limits.Hours*time.Hour.Seconds() - r.meter.read().Seconds) * float64(time.Second))
	ctx, cancel := context.WithTimeoutCause(ctx, left, halt{OutOfHours, nil})
	var beating sync.WaitGroup
	r.meter.clock(true)
	beating.Go(func() { r.beat(ctx) })
	err := step(ctx)
	if err != nil && ctx.Err() != nil && r.mem().Open == nil {
		err = context.Cause(ctx)
	}
	cancel()
	beating.Wait()
	r.meter.clock(false)
	return err
}

// beat records the spend as it grows, so that a kill forgets little of it.
func (r *run) beat(ctx context.Context) {
	const longestSilence = 30 // seconds
	for tick := time.Tick(time.Second); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
			if now, last := r.meter.read(), r.mem().Spent; now.Usage() != last.Usage() || now.Seconds > last.Seconds+longestSilence {
				r.emit(Event{Event: RunAlive})
			}
		}
	}
}

// budget is what the next agent may spend, or the halt if that is nothing.
func (r *run) budget() (actor.Usage, error) {
	spent := r.meter.read().Usage()
	left, ok := actor.Usage{Tokens: r.Limits.Tokens, Dollars: r.Limits.Dollars}.Left(spent)
	if ok && !r.overspent {
		return left, nil
	}
	// An agent may stop itself a little short of the budget: the nearer limit is the one.
	share := func(spent, limit float64) float64 { return lo.Ternary(limit > 0, spent/limit, -1) }
	tokens := share(float64(spent.Tokens), float64(r.Limits.Tokens)) > share(spent.Dollars, r.Limits.Dollars)
	return left, halt{lo.Ternary(tokens, OutOfTokens, OutOfDollars), nil}
}
