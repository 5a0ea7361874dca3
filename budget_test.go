package recurve_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/internal/git"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
	"github.com/recurve-go/recurve/world/job"
)

// A puppet runs a shell command, and then spends and fails as it is told.
type puppet struct {
	command string
	usage   actor.Usage
	fault   actor.Fault
	budgets []actor.Usage // that it was given
}

func (p *puppet) Act(ctx context.Context, checkout job.Runner, turn actor.Turn) (actor.Reply, error) {
	p.budgets = append(p.budgets, turn.Budget)
	reply, err := actor.Shell{Command: p.command, Env: git.Environ()}.Act(ctx, checkout, turn)
	if reply.Usage = p.usage; p.fault != "" {
		err = &actor.Failure{Fault: p.fault, Ending: "exit 1", Fix: "do something"}
	}
	return reply, err
}

const (
	meets  = `touch "$RECURVE_ITEM"`
	proves = `echo '{"verdict": "proven", "reason": "Fine.", "checks": [{"what": "all", "ok": true}], "confidence": 1}'`
)

// A stage is a repository with the goals a, b and c. Each of its runs resumes the one before.
type stage struct {
	recurve.Loop
	t    *testing.T
	ctx  context.Context
	repo *world.Repo
}

func newStage(t *testing.T, actors map[actor.Role]recurve.Actor) *stage {
	ctx, dir := t.Context(), t.TempDir()
	shell(t, dir, nil, `mkdir -p .recurve/claims/files && echo 'version: 1' >.recurve/recurve.yaml
		{ echo claims:; for id in a b c; do echo "- {id: $id, says: It is made., run: test -e $id}"; done; } >.recurve/claims/files/claims.yaml`)
	lo.Must0(world.Create(ctx, dir, "Start"))
	s := &stage{t: t, ctx: ctx, repo: lo.Must(world.Open(ctx, dir, t.TempDir()))}
	config := sense.Config{Repo: s.repo, Runner: job.Plain{}}
	sensor, branch := lo.Must(sense.New(config)), lo.Must(recurve.NewBranch(ctx, config, "work"))
	t.Cleanup(func() { lo.Must0(errors.Join(sensor.Close(), branch.Close())) })
	s.Loop = recurve.Loop{World: branch, Sensor: sensor, Actors: actors, Limits: claims.DefaultSettings().Limits}
	s.Record = func(e recurve.Event) error { s.Past = append(s.Past, e); return nil }
	return s
}

func (s *stage) expect(reason controller.Reason, cycles, commits int) recurve.Event {
	s.t.Helper()
	ctx := s.ctx
	tree := lo.Must(s.repo.TreeOf(ctx, s.repo.Head))
	end, err := s.Run(ctx, s.repo.Head, tree, lo.Must(sense.LoadContract(ctx, s.repo, tree)))
	if end.Reason != reason || end.Cycles != cycles || end.Commits != commits || (err != nil) != (reason == recurve.Failed) {
		s.t.Fatalf("the run ends for %q after %d cycles and %d commits, want %q, %d, %d: %v %q", end.Reason, end.Cycles, end.Commits, reason, cycles, commits, err, end.Notes)
	}
	return end
}

func TestBudgetsCountEveryRoleAndCarryOn(t *testing.T) {
	builder, prover := &puppet{command: meets, usage: actor.Usage{Tokens: 100, Dollars: 3}}, &puppet{command: proves, usage: actor.Usage{Tokens: 10, Dollars: 1}}
	s := newStage(t, map[actor.Role]recurve.Actor{actor.Builder: builder, actor.Prover: prover})
	s.Limits.Dollars, s.Limits.Tokens = 4, 1000
	s.expect(recurve.OutOfDollars, 1, 1)
	s.expect(recurve.OutOfDollars, 1, 1)

	// No candidate is committed for want of money to prove it.
	s.Limits.Dollars, s.Limits.Tokens = 100, 200
	if end := s.expect(recurve.OutOfTokens, 2, 1); len(end.Saved) != 1 || end.Spent.Usage() != (actor.Usage{Tokens: 210, Dollars: 7}) {
		t.Errorf("it has saved %v and spent %v", end.Saved, end.Spent)
	}
	if want := []actor.Usage{{Tokens: 1000, Dollars: 4}, {Tokens: 90, Dollars: 96}}; !slices.Equal(builder.budgets, want) {
		t.Errorf("the builder's budgets were %v, want %v", builder.budgets, want)
	}
	s.Limits.Tokens = 0
	s.Past = append(s.Past, recurve.Event{Event: recurve.RunAlive, Spent: recurve.Spend{Seconds: s.Limits.Hours * 3600}})
	s.expect(recurve.OutOfHours, 2, 1)
}

func TestWorkThatRanOutOfBudgetIsMeasured(t *testing.T) {
	s := newStage(t, map[actor.Role]recurve.Actor{actor.Builder: &puppet{command: meets, usage: actor.Usage{Dollars: 99}, fault: actor.OverBudget}})
	s.expect(recurve.OutOfDollars, 1, 1)
}

func TestAgentOutOfServiceHalts(t *testing.T) {
	for fault, reason := range map[actor.Fault]controller.Reason{actor.LoggedOut: recurve.LoggedOut, actor.Limited: recurve.Unavailable} {
		for role, want := range map[actor.Role]struct{ cycles, commits, saved int }{actor.Builder: {0, 0, 1}, actor.Prover: {0, 0, 1}, actor.Adversary: {1, 1, 0}} {
			t.Run(string(fault)+" "+string(role), func(t *testing.T) {
				t.Parallel()
				failing := &puppet{command: lo.Ternary(role == actor.Prover, proves, meets), fault: fault}
				s := newStage(t, lo.Assign(map[actor.Role]recurve.Actor{actor.Builder: &puppet{command: meets}}, map[actor.Role]recurve.Actor{role: failing}))
				end := s.expect(reason, want.cycles, want.commits)
				if len(end.Saved) != want.saved || !strings.Contains(end.Notes[0], string(role)) || end.Notes[1] != "do something" {
					t.Errorf("it has saved %v, and says %q", end.Saved, end.Notes)
				}
				failing.fault = ""
				s.expect(controller.Done, 3, 3)
			})
		}
	}
}

func TestBranchMovesOnlyOnRecord(t *testing.T) {
	builder := &puppet{command: meets}
	s := newStage(t, map[actor.Role]recurve.Actor{actor.Builder: builder})
	s.Record = func(e recurve.Event) error {
		return lo.Validate(e.Event != recurve.CommitCertified, "the disk is full")
	}
	end := s.expect(recurve.Failed, 1, 0)
	if at := lo.Must(s.repo.Resolve(t.Context(), "work")); at != s.repo.Head || len(end.Saved) != 1 || len(builder.budgets) != 1 {
		t.Errorf("the branch is at %s, %v is saved, and the agent had %d turns", at, end.Saved, len(builder.budgets))
	}
}

// A spender reports a spend, and works until its turn is ended.
type spender struct{}

func (spender) Act(ctx context.Context, _ job.Runner, turn actor.Turn) (actor.Reply, error) {
	turn.Report(actor.Activity{Usage: actor.Usage{Dollars: 2}})
	<-ctx.Done()
	return actor.Reply{}, ctx.Err()
}

func TestSpendIsRecordedDuringATurn(t *testing.T) {
	s := newStage(t, map[actor.Role]recurve.Actor{actor.Builder: spender{}})
	ctx, stop := context.WithCancelCause(t.Context())
	s.Observe = func(e recurve.Event) {
		if e.Event == recurve.RunAlive && e.Spent.Dollars == 2 {
			stop(recurve.Stop(recurve.Stopped))
		}
	}
	s.ctx, s.Limits.Hours = ctx, 0.01
	if end := s.expect(recurve.Stopped, 1, 0); end.Spent.Dollars != 2 {
		t.Errorf("it has spent %v", end.Spent)
	}
}
