package actor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/actor/preset"
	"github.com/recurve-go/recurve/world/job"
)

const (
	// DefaultIdle is how long an [Agent] may be silent. One long test run must fit.
	DefaultIdle = 20 * time.Minute
	// afterResult is how long it may take to exit once it has given its result.
	afterResult = time.Minute
)

// An Agent is a program that a preset describes. It gets its prompt on stdin.
type Agent struct {
	Name   string
	Preset preset.Preset
	Model  string // empty for the agent's own choice
	Env    []string
}

// Act implements [Actor]. When the turn fails, the error is a [*Failure].
func (a Agent) Act(ctx context.Context, checkout job.Runner, turn Turn) (Reply, error) {
	t, err := newTranscript(a.Preset)
	if err != nil {
		return Reply{}, fmt.Errorf("the preset %s: %w", a.Name, err)
	}
	j, keeper := a.job(turn, checkout.Name() != job.NoSandbox), a.loginKeeper()
	j.Login.File, j.Login.Written = keeper.file, keeper.keep
	w := &watch{idle: cmp.Or(turn.Idle, DefaultIdle)}
	var told Activity
	w.read = func(line []byte) {
		had := t.ended
		t.read(line)
		if now := (Activity{Doing: t.doing, Usage: t.meter.total}); now != told {
			told = now
			turn.report(now)
		}
		switch _, within := turn.Budget.Left(t.meter.total); {
		case !within && (!t.ended || t.trouble != ""):
			w.stop(overspent)
		case t.ended && !had:
			w.arm(afterResult, lingered, true)
		case had && !t.ended:
			w.arm(w.idle, wentSilent, false)
		}
	}
	result, why, err := w.run(ctx, checkout, j)
	reply := Reply{Output: t.text.String(), Usage: t.meter.total, Agent: a.Name}
	if err = errors.Join(err, keeper.err); err != nil {
		return reply, err
	}
	if why == overspent {
		return reply, overBudget(a.Name, turn.Budget, reply.Usage)
	}
	if failure := a.diagnose(t, result, why, w); failure != nil {
		return reply, failure
	}
	reply.Blocked = blocked(reply.Output, turn.Prompt)
	return reply, nil
}

func (a Agent) job(turn Turn, sandboxed bool) job.Job {
	p := a.Preset
	// Rounded up, so that an agent which stops itself has used all that was left.
	dollars := fmt.Sprintf("%.2f", turn.Budget.Dollars+0.005)
	fill := strings.NewReplacer("{model}", a.Model, "{dollars}", dollars)
	options := lo.Map(slices.Concat(lo.Ternary(a.Model != "", p.Model, nil), lo.Ternary(turn.Budget.Dollars > 0, p.Budget, nil)),
		func(word string, _ int) string { return fill.Replace(word) })
	if sandboxed && p.Sandboxed.ReadOnly != nil {
		p.ReadOnly = p.Sandboxed.ReadOnly
	}
	j := newJob(turn, a.environment(sandboxed),
		slices.Concat([]string{p.Program}, p.Args, lo.Ternary(turn.Role == Prover, p.ReadOnly, p.Edit), options, p.Extra)...)
	j.Login = a.Login()
	return j
}

func (a Agent) environment(sandboxed bool) []string {
	env, own := slices.Clone(a.Env), lo.Assign(lo.Ternary(sandboxed, a.Preset.Sandboxed.Env, nil), a.Preset.Env)
	for _, name := range slices.Sorted(maps.Keys(own)) {
		env = append(env, name+"="+own[name])
	}
	return env
}

// Environment is what the agent's process gets, but for the variables of a turn or a sandbox.
func (a Agent) Environment() []string { return a.environment(false) }

// Login is the part of the user's files that is this agent's own.
func (a Agent) Login() job.Login {
	return job.Login{Paths: lo.Map(a.Preset.Folders, func(folder string, _ int) string { return a.path(folder) })}
}

// path is empty for one that preset.Check would refuse.
func (a Agent) path(path string) string {
	path, _ = preset.Expand(path, a.Environment())
	return path
}

// diagnose returns nil for a turn that went well, whatever the exit code. Only a failed
// turn's error text is matched against the preset's patterns, and never what the model said.
func (a Agent) diagnose(t *transcript, result job.Result, why cut, w *watch) *Failure {
	if t.trouble == "" && (t.ended || result.OK() && !t.expectsEnd()) {
		return nil
	}
	f := failureOf(result, cmp.Or(t.trouble, t.stray.String(), t.text.String()))
	f.Agent = a.Name
	switch {
	case why == wentSilent:
		w.silence(f)
	case t.ended || result.OK():
		f.Fault, f.Ending = Failed, lo.Ternary(t.trouble != "", "an error", "no result")
	}
	text := t.trouble
	if text == "" && f.Fault == Failed { // after a hang or a crash, old warnings explain nothing
		text = t.stray.String()
	}
	switch fault := cmp.Or(classify(a.Preset.Errors, text), f.Fault); fault {
	case Limited:
		f.Fault, f.Ending, f.Fix = fault, "a usage limit", "run again after its reset, or name agents.fallback"
		if f.Reset = t.reset; f.Reset.IsZero() {
			f.Reset = resetIn(a.Preset.Resets, text, time.Now().In(a.zone()))
		}
	case Transient:
		f.Fault, f.Ending, f.Fix = fault, "an outage", "check the network and the provider's status, or name agents.fallback"
	case LoggedOut:
		f.Fault, f.Ending, f.Fix = fault, "a failed login", a.Preset.Login.Fix
	case OverBudget:
		f.Fault, f.Ending, f.Fix = fault, "the budget used up", "to allow more, raise limits.dollars"
	case Unstartable:
		f.Fault, f.Fix = fault, "check the program and the model, or adjust presets."+a.Name+" in the settings"
	}
	return f
}

// zone is where the agent's clock times are.
func (a Agent) zone() *time.Location {
	if name := preset.Getenv(a.Environment(), "TZ"); name != "" {
		if zone, err := time.LoadLocation(name); err == nil {
			return zone
		}
	}
	return time.Local
}
