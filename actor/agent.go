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

	"github.com/recurve-go/recurve/internal/preset"
	"github.com/recurve-go/recurve/world/job"
)

const (
	// defaultIdle is how long an [Agent] may be silent. One long test run must fit.
	defaultIdle = 20 * time.Minute
	// afterResult is how long it may take to exit once it has given its result.
	afterResult = time.Minute
)

// An Agent is a program that a preset describes. It gets its prompt on stdin.
type Agent struct {
	Name  string
	Model string // empty for the agent's own choice
	Env   []string

	preset preset.Preset
}

// Presets are a contract's own presets, as its settings have them.
type Presets = preset.Set

// ErrNoPreset means that an agent's name is that of no preset.
var ErrNoPreset = errors.New("there is no such preset")

// NewAgent makes an agent of NAME or NAME:MODEL, which names a built-in preset or one of own.
// It gets env, less the keys that only other presets use.
func NewAgent(agent string, own Presets, env []string) (Agent, error) {
	presets := preset.With(own)
	name, model, ok := presets.Parse(agent)
	if !ok {
		return Agent{}, fmt.Errorf("%s: %w; name one of %s", agent, ErrNoPreset, strings.Join(presets.Names(), ", "))
	}
	if model != "" && len(presets[name].Model) == 0 {
		return Agent{}, fmt.Errorf("the preset %s cannot choose a model; add `model: [--model, \"{model}\"]` to it, or write only %[1]s", name)
	}
	return Agent{Name: name, Model: model, Env: presets.Strip(name, env), preset: presets[name]}, nil
}

// Act implements [Actor]. When the turn fails, the error is a [*Failure].
func (a Agent) Act(ctx context.Context, checkout job.Runner, turn Turn) (Reply, error) {
	t, err := newTranscript(a.preset)
	if err != nil {
		return Reply{}, fmt.Errorf("the preset %s: %w", a.Name, err)
	}
	j := a.job(turn, checkout.Name() != job.NoSandbox)
	logins := keepLogins(&j, a.preset)
	for _, login := range logins {
		login.learn() // now, so that a change from outside to one account does not cost another its renewal
	}
	w := &watch{idle: cmp.Or(turn.Idle, defaultIdle)}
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
	if err = errors.Join(err, logins.err()); err != nil {
		return reply, err
	}
	if why == overspent {
		return reply, overBudget(a.Name, turn.Budget, reply.Usage)
	}
	if failure := a.diagnose(t, result, why, w); failure != nil {
		if failure.Fault == LoggedOut && logins.overtaken() {
			failure.Fault = Transient // the next start has the user's new login
		}
		return reply, failure
	}
	reply.Blocked = Blocked(reply.Output, turn.Prompt)
	return reply, nil
}

func (a Agent) job(turn Turn, sandboxed bool) job.Job {
	p := a.preset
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
	env, own := slices.Clone(a.Env), lo.Assign(lo.Ternary(sandboxed, a.preset.Sandboxed.Env, nil), a.preset.Env)
	for _, name := range slices.Sorted(maps.Keys(own)) {
		env = append(env, name+"="+own[name])
	}
	return env
}

// Environment is what the agent's process gets, but for the variables of a turn or a sandbox.
func (a Agent) Environment() []string { return a.environment(false) }

// Login is the part of the user's files that is this agent's own.
func (a Agent) Login() job.Login {
	return job.Login{Paths: lo.FilterMap(a.preset.Folders, func(folder string, _ int) (string, bool) {
		path, err := preset.Expand(folder, a.Environment())
		return path, err == nil // preset.Check reports the others
	})}
}
