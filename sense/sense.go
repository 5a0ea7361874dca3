// Package sense measures a tree against a contract: checks become statuses, and
// statuses become a progress vector. "Could not measure" is never a pass.
//
// [LoadContract] reads a tree's contract, and [New] makes a [Sensor]. [Sensor.Sense] gives a
// [Measurement], with a [Result] for each claim. To referee a change, measure its base with
// [Sensor.Start], and give the changed tree to [Sensor.Judge]. [Measurement.Points] ranks the
// frontier, and [Measurement.Drill] sabotages the code.
//
// The rest serves hooks, planning, falsifiers and the owner's decisions. A loop needs none of it.
package sense

import (
	"context"
	"maps"
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/internal/lab"
	"github.com/recurve-go/recurve/internal/rails"
	"github.com/recurve-go/recurve/sense/internal/gotest"
	"github.com/recurve-go/recurve/sense/internal/reported"
	"github.com/recurve-go/recurve/sense/internal/runner"
	"github.com/recurve-go/recurve/world"
)

// A Sensor measures trees of one repository, one at a time.
type Sensor struct {
	// Checked, if set, is shown each tree whose checks have been run, but for one with sealed files in place.
	Checked func(*Measurement)
	Owner   Owner

	lab     *lab.Lab
	waivers []Waiver

	toolchain *gotest.Toolchain
	env       map[string]string // what the toolchain was found with
	previous  *gotest.Project
	opened    *runner.Set
}

// A Config says where to measure. It needs a Repo, a *[world.Repo], and a Runner, a [job.Runner].
// Hide lists folders that no job may see, and Progress, if set, is told what a measurement is doing.
type Config = lab.Config

// New takes a checkout for measuring. Close frees it.
func New(config Config) (*Sensor, error) {
	l, err := lab.New(config, "check")
	return &Sensor{lab: l}, err
}

// Close frees the checkout.
func (s *Sensor) Close() error { return s.lab.Close() }

// A Rigour says how little a measurement takes on trust.
type Rigour = runner.Rigour

// The rigours.
const (
	Incremental = runner.Incremental // reuse results whose inputs have not changed
	Fresh       = runner.Fresh       // reuse none
	Final       = runner.Final       // reuse none, and take the verdicts from new, uninstrumented processes
	Wary        = runner.Wary        // reuse only guards that pass, of which a ledger says nothing
	Anew        = runner.Anew        // reuse none, but unlike Fresh run a passing test only once
)

// Work counts the test binaries that a measurement Built, and the tests that it Ran and Reused.
type Work = runner.Work

// A Request names what to measure.
type Request struct {
	Tree     world.Tree
	Head     world.Commit // the commit that the tree descends from
	Contract *claims.Contract
	Rigour   Rigour

	// What "regressed" and "skipped before" are judged by. With neither, it is the ledger.
	Baseline bool         // the tree itself
	Green    *Measurement // the last green of a run

	// Regardless runs each claim whether or not those that it needs are GREEN.
	Regardless bool
	// Traps names claims whose every trap is fired if they are GREEN, whatever the ledger says. One that does not turn its claim RED breaks it.
	Traps []string
	// Only, if set, names the claims to measure. The others are left out, and cover nothing.
	Only []string

	freed    []string
	unsealed bool   // the tree has the sealed files in place
	slot     string // set for a side measurement, whose results must not evict the usual ones
}

// narrowed is the request with a contract of only the claims that it asks for.
func (req Request) narrowed() Request {
	if len(req.Only) > 0 {
		some := *req.Contract
		some.Claims, some.Ledger.Captured = lo.Filter(some.Claims, func(c claims.Claim, _ int) bool { return slices.Contains(req.Only, c.ID) }), nil
		req.Contract, req.Regardless, req.slot = &some, true, "some"
	}
	return req
}

// A Measurement is the state of one tree.
type Measurement struct {
	Tree     world.Tree
	Contract *claims.Contract
	Rigour   Rigour
	Vector   controller.Vector
	Results  []*Result
	Sandbox  string // its name, or job.NoSandbox
	Work     Work
	Workers  map[string]int // how many of its jobs each worker of a fleet ran

	sensor    *Sensor
	bench     *lab.Bench
	toolchain gotest.Toolchain
	runners   *runner.Set
	project   *gotest.Project   // for what only Go has
	reports   *reported.Project // nil if no claim has a report
	points    []frontier.Point  // in the surface's order, with no rank
	referee   *Referee
	inherited *Referee // that of the last green, which can only grow
	baseline  bool
	suspects  []world.Crossing // in what `setup` made
	freed     []string         // paths that exemptions have opened since the run began
	origin    *Measurement     // the first measurement of its run
	readings  map[string]*reading
}

// Sense measures a tree.
func (s *Sensor) Sense(ctx context.Context, req Request) (*Measurement, error) {
	s.lab.Workers() // those were not this measurement's
	m, err := s.check(ctx, req.narrowed())
	if err == nil && len(req.Traps) > 0 {
		err = m.requireTraps(ctx, req.Traps)
	}
	if err != nil {
		return nil, err
	}
	if err := m.requireSeenRed(ctx); err != nil {
		return nil, err
	}
	m.suspects = m.suspectSetup()
	m.compare(req)
	// What only a claim that is not GREEN runs is not covered.
	if err := m.separate(ctx, lo.Reject(m.Results, func(r *Result, _ int) bool { return r.Status == Green })); err != nil {
		return nil, err
	}
	m.waive()
	if err := m.findFrontier(ctx); err != nil {
		return nil, err
	}
	if err := m.requirePins(ctx); err != nil {
		return nil, err
	}
	m.Vector, m.Work, m.Workers = m.count(), m.runners.Work(), s.lab.Workers()
	return m, nil
}

// check runs the checks and gives each claim the status that they alone imply.
func (s *Sensor) check(ctx context.Context, req Request) (*Measurement, error) {
	m, err := s.open(ctx, req)
	if err != nil {
		return nil, err
	}
	if err := m.runners.Discover(ctx, Claims(req.Contract), m.discovering(), req.slot); err != nil {
		return nil, err
	}
	m.Results = expand(req.Contract, m.runners)
	err = m.runInWaves(ctx, req)
	if m.blameOutage(); err == nil && s.Checked != nil && !req.unsealed {
		s.Checked(m)
	}
	return m, err
}

func (s *Sensor) open(ctx context.Context, req Request) (*Measurement, error) {
	m, err := s.describe(ctx, req)
	if err != nil {
		return nil, err
	}
	if m.project, err = gotest.Open(ctx, m.bench, m.toolchain, s.previous); err != nil {
		return nil, err
	}
	if err := m.openRunners(ctx, s.opened); err != nil {
		return nil, err
	}
	s.previous, s.opened = m.project, m.runners
	return m, nil
}

// describe finds the tree's files and toolchains. It touches no checkout.
func (s *Sensor) describe(ctx context.Context, req Request) (*Measurement, error) {
	tree, err := lab.WithoutBatteries(ctx, s.lab.Repo, req.Tree)
	if err != nil {
		return nil, err
	}
	files, err := s.lab.Repo.List(ctx, tree)
	if err != nil {
		return nil, err
	}
	settings := req.Contract.Settings
	if err := rails.ForChecks(s.lab.Repo, settings); err != nil {
		return nil, err
	}
	var toolchain gotest.Toolchain
	var tools lab.Tools
	if gotest.HasModule(files) {
		if s.toolchain == nil || !maps.Equal(s.env, settings.Env) {
			found, err := gotest.FindToolchain(ctx, s.lab.Cache, s.lab.Repo.Root, settings.Env)
			if err != nil {
				return nil, err
			}
			s.toolchain, s.env = &found, settings.Env
		}
		toolchain, tools = *s.toolchain, s.toolchain.Tools(settings.Env)
	}
	m := &Measurement{Tree: req.Tree, Contract: req.Contract, Rigour: req.Rigour, Sandbox: s.lab.Runner.Name(), sensor: s, toolchain: toolchain}
	if m.origin = m; req.Green != nil {
		m.origin, m.freed = req.Green.origin, slices.Concat(req.Green.freed, req.freed)
		if m.inherited, err = req.Green.Referee(ctx); err != nil {
			return nil, err
		}
	}
	if m.bench, err = s.lab.Bench(ctx, tree, req.Head, settings, tools); err != nil {
		return nil, err
	}
	m.bench.IsSpecimen = req.Contract.IsSpecimen
	m.bench.Unsealed, m.bench.Renew, m.baseline = req.unsealed, req.Rigour == Final && !req.unsealed, req.Baseline
	m.bench.Strict = req.Green != nil || req.Baseline || req.slot != "" // an outage must not cost a candidate, or pass for a baseline
	return m, nil
}

// Tools is what toolchains add to a job: its Env, the folders to Read, and Caches.
type Tools = lab.Tools

// Tools gives what a job needs to use this tree's toolchains.
func (m *Measurement) Tools() Tools { return m.bench.Tools }
