package explore_test

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/internal/frontier/golang"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world/job"
)

// unevenFleet has a worker that lacks something, as $LACKS tells its jobs. That one takes the jobs that it can do most harm with.
type unevenFleet struct {
	*project
	harmful func(env string) bool
}

func (unevenFleet) Width() int { return 1 }

func (f unevenFleet) Run(ctx context.Context, j job.Job) (job.Result, error) {
	if !j.Leaves() {
		return f.project.Run(ctx, j)
	}
	worker := lo.CoalesceOrEmpty(j.Only, lo.Ternary(f.harmful(strings.Join(j.Env, " ")), "bare", "whole"))
	if worker == "bare" {
		j.Env = append(slices.Clip(j.Env), "LACKS=1")
	}
	result, err := f.project.Run(ctx, j)
	result.Worker, result.Address = worker, worker
	return result, err
}

const needs = `[ -z "$LACKS" ] || exit 1; `

func TestAScriptThatCannotStartOnAWorkerIsNoSurvival(t *testing.T) {
	files := map[string]string{suite + "claims.yaml": oneClaim, goBattery + "a/run.sh": needs + "exit 0", goBattery + "a/decoy/x": ""}
	p := newProjectOn(t, files, func(p *project) job.Runner {
		return unevenFleet{p, func(env string) bool { return !strings.Contains(env, "RECURVE_FALSIFY_TARGET") }}
	})
	if got := p.explore().Conjectures[0].Attempts[0].Real; got.Outcome != "KILLED" {
		t.Errorf("%+v", got)
	}
}

func TestAProbeThatCannotStartOnAWorkerRejectsNoTrap(t *testing.T) {
	files := map[string]string{
		suite + "claims.yaml": "claims: [{id: c, says: C., probe: probes/c.sh}]\n", probes + "c.sh": needs + "exit 0", probes + "c.trap/a/x": "",
	}
	p := newProjectOn(t, files, func(p *project) job.Runner {
		return unevenFleet{p, func(env string) bool { return strings.Contains(env, "TRAP_FIXTURE") }}
	})
	if got := p.measure().Results[0]; got.Status != sense.Broken || got.SeenRed != "" {
		t.Errorf("%s, seen RED on %q", got.Status, got.SeenRed)
	}
}

func TestATestThatCannotStartOnAWorkerKillsNoMutant(t *testing.T) {
	files := map[string]string{
		suite + "claims.yaml": "claims: [{id: c, kind: guard, says: C., test: ./...}]\n", "go.mod": "module m\n\ngo 1.24\n", "calc/calc.go": right + "\n",
		"calc/calc_test.go": `package calc; import ("os"; "testing"); func TestOne(t *testing.T) { if One(); os.Getenv("LACKS") != "" { t.Fail() } }`,
	}
	p := newProjectOn(t, files, func(p *project) job.Runner {
		return unevenFleet{p, regexp.MustCompile(golang.MutantVariable + "=[1-9]").MatchString}
	})
	fates := lo.Map(lo.Must(p.measure().Drill(t.Context(), nil)), func(m frontier.Mutant, _ int) string { return string(m.Status) })
	if !slices.Equal(lo.Uniq(fates), []string{"survived"}) {
		t.Error(fates)
	}
}
