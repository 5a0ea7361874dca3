package cli

import (
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/internal/runs"
	"github.com/recurve-go/recurve/internal/text"
)

// A view is the few lines below a run's output that say where it stands.
type view struct {
	run *runs.Run

	mu      sync.Mutex
	last    recurve.Event // of those that say what is going on
	spent   recurve.Spend
	heard   time.Time   // when spent was true
	before  actor.Usage // what was spent before this agent started
	turn    recurve.Event
	vectors []controller.Vector
	doing   actor.Activity
	open    map[int]bool // questions
}

func newView(run *runs.Run) *view {
	return &view{run: run, open: lo.SliceToMap(lo.FromPtr(run.Resumed).Questions, func(id int) (int, bool) { return id, true })}
}

func (v *view) event(e recurve.Event) {
	const longestTrend = 16
	v.mu.Lock()
	defer v.mu.Unlock()
	if e.Spent != (recurve.Spend{}) {
		v.spent, v.heard = e.Spent, time.Now()
	}
	switch e.Event {
	case recurve.QuestionAsked:
		v.open[e.Question.ID] = true
	case recurve.QuestionAnswered:
		delete(v.open, e.Answer.Question)
	case recurve.TurnStarted:
		v.turn, v.last = e, e
	case recurve.BaseMeasured, recurve.TurnEnded:
		if v.last = e; e.Vector != nil {
			v.vectors = append(lo.Subset(v.vectors, -longestTrend+1, longestTrend), *e.Vector)
		}
	case recurve.AgentStarted, recurve.AgentEnded, recurve.RunPaused, recurve.RunContinued, recurve.RunEnded:
		v.last, v.doing, v.before = e, actor.Activity{}, e.Spent.Usage()
	}
}

func (v *view) activity(a actor.Activity) {
	v.mu.Lock()
	defer v.mu.Unlock()
	a.Doing = lo.CoalesceOrEmpty(a.Doing, v.doing.Doing)
	v.doing = a
}

// lines draws the view. step is what a measurement last said that it was doing.
func (v *view) lines(step string) []string {
	v.mu.Lock()
	defer v.mu.Unlock()
	if len(v.vectors) == 0 || v.last.Event == recurve.RunEnded {
		return lo.Compact([]string{lo.Ternary(step == "", "", faint(step))})
	}
	limits, elapsed, usage := v.run.Limits, time.Duration(v.spent.Seconds*float64(time.Second)), v.spent.Usage()
	if v.last.Event != recurve.RunPaused {
		elapsed += time.Since(v.heard)
	}
	if v.last.Event == recurve.AgentStarted {
		usage = v.before.Plus(v.doing.Usage)
	}
	return []string{
		"",
		parts(strong(fmt.Sprintf("cycle %d/%d", v.turn.Cycle, limits.Cycles)), fmt.Sprintf("%s of %gh", elapsed.Round(time.Second), limits.Hours),
			lo.Ternary(usage == actor.Usage{}, "", usage.String()), lo.Ternary(len(v.open) == 0, "", warn(text.Count(len(v.open), "question"))), text.Line(v.turn.Item)),
		trend(v.vectors) + " " + v.vectors[len(v.vectors)-1].String(),
		v.now(step),
	}
}

func parts(all ...string) string { return strings.Join(lo.Compact(all), faint(" · ")) }

func (v *view) now(step string) string {
	switch {
	case v.last.Event == recurve.RunPaused:
		return warn("paused; `recurve pause --lift` lets it go on")
	case v.last.Event != recurve.AgentStarted:
		return faint(lo.CoalesceOrEmpty(step, "measuring…"))
	case !v.doing.Until.IsZero():
		return warn(fmt.Sprintf("%s more: %s", max(0, time.Until(v.doing.Until)).Round(time.Second), text.Line(v.doing.Doing)))
	}
	return faint(string(v.last.Role) + ": " + lo.CoalesceOrEmpty(text.Line(v.doing.Doing), "working…"))
}

// trend draws a bar for each vector: its unmet claims or, while there have been none, its frontier.
func trend(vectors []controller.Vector) string {
	bars := []rune("▁▂▃▄▅▆▇█")
	counts := lo.Map(vectors, func(v controller.Vector, _ int) int { return v.Open + v.Regressed + v.Broken })
	if lo.Sum(counts) == 0 {
		counts = lo.Map(vectors, func(v controller.Vector, _ int) int { return v.Uncovered })
	}
	top := max(1, lo.Max(counts))
	return strings.Join(lo.Map(counts, func(n, i int) string {
		style := lo.Ternary(vectors[i].Regressed > 0 || vectors[i].Divergent, bad, good)
		return style(string(bars[(n*(len(bars)-1)+top-1)/top]))
	}), "")
}
