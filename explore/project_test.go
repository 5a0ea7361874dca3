package explore_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/explore"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
	"github.com/recurve-go/recurve/world/job"
)

const suite = ".recurve/claims/s/"

// A project is a repository whose jobs have no sandbox, so that what a falsifier writes has the best chance to last.
type project struct {
	job.Plain
	t        *testing.T
	repo     *world.Repo
	sensor   *sense.Sensor
	progress []string // of the falsifiers
	started  func()   // is called as they start
	refuses  string   // a job with this in its command or environment cannot be started
}

var errRefused = errors.New("the job cannot be started")

func (p *project) Run(ctx context.Context, j job.Job) (job.Result, error) {
	if p.refuses != "" && strings.Contains(strings.Join(slices.Concat(j.Command, j.Env), " "), p.refuses) {
		return job.Result{}, errRefused
	}
	return p.Plain.Run(ctx, j)
}

func newProject(t *testing.T, files map[string]string) *project {
	return newProjectOn(t, files, func(p *project) job.Runner { return p })
}

func newProjectOn(t *testing.T, files map[string]string, runner func(*project) job.Runner) *project {
	ctx, dir := t.Context(), t.TempDir()
	for name, content := range lo.Assign(map[string]string{".recurve/recurve.yaml": "version: 1\n"}, files) {
		name = filepath.Join(dir, name)
		lo.Must0(os.MkdirAll(filepath.Dir(name), 0o755))
		lo.Must0(os.WriteFile(name, []byte(content), 0o644))
	}
	lo.Must0(world.Create(ctx, dir, "Start"))
	p := &project{t: t, started: func() {}, repo: lo.Must(world.Open(ctx, dir, t.TempDir()))}
	p.sensor = lo.Must(sense.New(sense.Config{Repo: p.repo, Runner: runner(p), Progress: func(step string, done, total int) {
		if step == "running falsifiers" {
			p.started()
			p.progress = append(p.progress, fmt.Sprint(done, "/", total))
		}
	}}))
	t.Cleanup(func() { lo.Must0(p.sensor.Close()) })
	return p
}

func (p *project) measure() *sense.Measurement {
	ctx := p.t.Context()
	tree := lo.Must(p.repo.Snapshot(ctx))
	contract := lo.Must(sense.LoadContract(ctx, p.repo, tree))
	return lo.Must(p.sensor.Sense(ctx, sense.Request{Tree: tree, Head: p.repo.Head, Contract: contract, Rigour: sense.Fresh}))
}

func (p *project) explore() explore.Report {
	report := lo.Must(explore.Run(p.t.Context(), p.measure()))
	if left := lo.Must(filepath.Glob(filepath.Join(p.repo.Cache, "*", "*", "falsifier-*"))); len(left) > 0 {
		p.t.Errorf("it leaves %q", left)
	}
	return report
}

// expect holds a report to a line for each conjecture and each falsifier.
func (p *project) expect(want string) explore.Report {
	p.t.Helper()
	report, got := p.explore(), "\n"
	for _, c := range report.Conjectures {
		got += fmt.Sprintln(c.Standing, c.ID, c.Says, c.Battery)
		for _, a := range c.Attempts {
			got += strings.TrimSpace(fmt.Sprintln("-", a.Name, a.Kind, a.Decoy.Outcome, a.Decoy.Reason, a.Real.Outcome, a.Real.Reason)) + "\n"
		}
	}
	if got != want {
		p.t.Fatalf("got%s\nwant%s", got, want)
	}
	return report
}

// failsAt requires an error, and so no standing, when the job that holds these words cannot be started.
func (p *project) failsAt(words string) {
	p.t.Helper()
	m := p.measure()
	p.refuses = words
	defer func() { p.refuses = "" }()
	if report, err := explore.Run(p.t.Context(), m); !errors.Is(err, errRefused) {
		p.t.Errorf("without %s: got %+v, %v", words, report, err)
	}
}
