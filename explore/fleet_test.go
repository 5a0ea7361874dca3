package explore_test

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/explore"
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

func TestAControlThatCannotStartIsAnError(t *testing.T) {
	files := map[string]string{suite + "claims.yaml": oneClaim, goBattery + "a/run.sh": `[ "$RECURVE_FALSIFY_TARGET" ]`, goBattery + "a/decoy/x": ""}
	p := newProjectOn(t, files, func(p *project) job.Runner {
		return unevenFleet{p, func(env string) bool {
			if strings.Contains(env, "RECURVE_PROBE") && !strings.Contains(env, "RECURVE_FALSIFY_TARGET") { // the real trial, which follows the first decoy
				p.refuses = "RECURVE_FALSIFY_TARGET="
			}
			return false
		}}
	})
	if report, err := explore.Run(t.Context(), p.measure()); !errors.Is(err, errRefused) {
		t.Errorf("got %+v, %v", report, err)
	}
}

// fuzzFleet has one worker, on which $THERE is set. It notes where each fuzz target ran.
type fuzzFleet struct {
	*project
	found   map[string][]byte // the inputs that come back from the worker
	nowhere bool              // no target can start on this machine
	places  []string
}

func (*fuzzFleet) Width() int { return 1 }

func (f *fuzzFleet) Run(ctx context.Context, j job.Job) (job.Result, error) {
	if !slices.Contains(j.Command, "-test.fuzz=^FuzzOne$") {
		return f.project.Run(ctx, j)
	}
	f.places = append(f.places, lo.Ternary(j.Leaves(), "there", "here"))
	if !j.Leaves() && f.nowhere {
		return job.Result{}, errRefused
	} else if !j.Leaves() {
		return f.project.Run(ctx, j)
	}
	j.Env = append(slices.Clip(j.Env), "THERE=1")
	result, err := f.project.Run(ctx, j)
	result.Worker, result.Address, result.Files = "w", "w", f.found
	return result, err
}

// newFuzzFleet has a target that fails on a condition, and a decoy in which One is wrong.
func newFuzzFleet(t *testing.T, fails, claim string) *fuzzFleet {
	target := `package calc; import ("os"; "testing"); var there = os.Getenv("THERE") != ""
func FuzzOne(f *testing.F) { f.Add(0); f.Fuzz(func(t *testing.T, n int) { if ` + fails + ` { t.Fail() } }) }`
	files := goFiles(map[string]string{"a": replacing("calc/calc.go", right, strings.Replace(right, "1", "2", 1))},
		map[string]string{goBattery + "a/one_test.go": target, suite + "claims.yaml": claim})
	f := &fuzzFleet{}
	f.project = newProjectOn(t, files, func(*project) job.Runner { return f })
	return f
}

// ends requires the reasons of the decoy's trial and of the real one, and the places of their jobs.
func (f *fuzzFleet) ends(decoy, truth, places string) {
	f.t.Helper()
	a := f.explore().Conjectures[0].Attempts[0]
	if a.Decoy.Reason != decoy || a.Real.Reason != truth || strings.Join(f.places, " ") != places {
		f.t.Errorf("got %+v, from jobs that ran %s", a, f.places)
	}
}

// Five tries would not find the input here.
func TestAWorkersKillIsRepeatedHereWithItsInput(t *testing.T) {
	f := newFuzzFleet(t, "One() != 1 && (there || n == 987654321)", oneClaim)
	f.found = map[string][]byte{"input": []byte("go test fuzz v1\nint(987654321)\n")}
	f.ends("FuzzOne failed", "5 inputs", "there here there")
}

func TestAKillThatOnlyAWorkerSeesIsNone(t *testing.T) {
	f := newFuzzFleet(t, "there", oneClaim)
	f.ends("FuzzOne failed on the worker w but not here, so it is flaky or that worker lacks something", "", "there here")
}

// A job that has the network stays on this machine.
func TestAKillOnThisMachineIsNotRepeated(t *testing.T) {
	f := newFuzzFleet(t, "true", "claims: [{id: c, says: C., run: 'false', network: true}]\n")
	f.ends("FuzzOne failed", "FuzzOne failed", "here here")
}

func TestAKillThatCannotBeRepeatedIsAnError(t *testing.T) {
	f := newFuzzFleet(t, "true", oneClaim)
	m := f.measure()
	f.nowhere = true
	if report, err := explore.Run(t.Context(), m); !errors.Is(err, errRefused) {
		t.Errorf("with no job: %+v, %v", report, err)
	}
	f.found = map[string][]byte{"..": nil}
	if report, err := explore.Run(t.Context(), m); !errors.Is(err, syscall.EISDIR) {
		t.Errorf("with an input that cannot be kept: %+v, %v", report, err)
	}
}
