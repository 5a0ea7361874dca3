// Package project opens a repository with its sensor, approvals and evidence log, and
// measures its work tree. The packages behind the commands all start from a [Project].
package project

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/approval"
	"github.com/recurve-go/recurve/internal/evidence"
	"github.com/recurve-go/recurve/internal/system"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
	"github.com/recurve-go/recurve/world/job"
)

// Options say how to open a project.
type Options struct {
	Dir       string
	Home      system.Home
	NoSandbox bool
	Progress  func(step string, done, total int)
	Parsed    *Parsed
	// Wrap, if set, is given this machine's runner, and returns the one to use.
	Wrap func(job.Runner) (job.Runner, error)
}

// A Project is an open repository.
type Project struct {
	Repo *world.Repo
	// Unsandboxed is why jobs run without a sandbox, unless that was asked for.
	Unsandboxed error
	// Unrecorded is why a measurement is missing from the evidence log.
	Unrecorded error

	Config    sense.Config
	Sensor    *sense.Sensor
	Approvals approval.Store
	Recorder  *evidence.Recorder
	Parsed    *Parsed
	Tree      world.Tree // the work tree, as it was when the project was opened
}

// Open finds the repository around a folder, and a sandbox if there is one.
func Open(ctx context.Context, o Options) (*Project, error) {
	p := &Project{Parsed: o.Parsed, Config: sense.Config{Runner: job.Plain{}, Hide: []string{o.Home.Cache, o.Home.Config}, Progress: o.Progress}}
	var started sync.WaitGroup
	defer started.Wait()
	if !o.NoSandbox {
		started.Go(func() {
			var sandbox job.Runner
			if sandbox, p.Unsandboxed = job.Sandboxed(ctx); p.Unsandboxed == nil {
				p.Config.Runner = sandbox
			}
		})
	}
	repo, err := world.Open(ctx, o.Dir, o.Home.Cache)
	if err != nil {
		return nil, err
	}
	p.Tree, err = repo.Snapshot(ctx)
	if started.Wait(); err != nil {
		return nil, err
	}
	if o.Wrap != nil {
		if p.Config.Runner, err = o.Wrap(p.Config.Runner); err != nil {
			return nil, errors.Join(err, p.Unsandboxed, repo.Close())
		}
	}
	p.Repo, p.Config.Repo, p.Approvals = repo, repo, approval.Open(o.Home.Config, repo)
	p.Recorder = &evidence.Recorder{Log: evidence.Open(repo.CommonDir), Repo: repo}
	waivers, err := p.Approvals.Waivers()
	if err != nil {
		return nil, err
	}
	p.Sensor, err = sense.New(p.Config)
	p.Sensor.Checked = p.Recorder.Checked
	p.Sensor.Owner = sense.Owner{Words: p.Approvals.Words, WorkTree: p.Tree}
	p.Sensor.Waive(waivers)
	return p, err
}

// Close frees the project's checkout, and records any checks that led to no measurement of the work tree.
func (p *Project) Close() (err error) {
	if p.Exists(claims.SettingsFile) {
		err = p.Recorder.Flush()
	}
	return errors.Join(err, p.Sensor.Close(), p.Repo.Close())
}

// Sandbox names what jobs run in.
func (p *Project) Sandbox() string { return p.Config.Runner.Name() }

// RequireSandbox refuses to go on without a sandbox, unless that was asked for.
func (p *Project) RequireSandbox() error {
	if p.Unsandboxed == nil {
		return nil
	}
	return fmt.Errorf("%w. To let the agent run with all your rights instead, pass --no-sandbox", p.Unsandboxed)
}

// A UsageError is a request that cannot be right, whatever the tree holds.
type UsageError struct{ error }

// Usagef makes a [UsageError].
func Usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }

// Exists looks at the disk, and so also finds what git ignores.
func (p *Project) Exists(name string) bool {
	_, err := os.Lstat(filepath.Join(p.Repo.Root, name))
	return err == nil
}

// Request asks the sensor about the work tree.
func (p *Project) Request(contract *claims.Contract) sense.Request {
	return sense.Request{Tree: p.Tree, Head: p.Repo.Head, Contract: contract}
}

// Crossings holds a builder's tree to the boundary and the scan, as [sense.Sensor.Judge] does before it measures.
func (p *Project) Crossings(ctx context.Context, from sense.Request, tree world.Tree, exemptions []sense.Exemption) ([]world.Crossing, error) {
	review, err := p.Sensor.Review(ctx, from, tree, sense.Rules{Role: string(actor.Builder), Exemptions: exemptions})
	return review.Crossings, err
}

// ChangedSince lists how the work tree differs from a commit.
func (p *Project) ChangedSince(ctx context.Context, commit world.Commit) ([]string, error) {
	tree, err := p.Repo.TreeOf(ctx, commit)
	if err != nil {
		return nil, err
	}
	return p.Changed(ctx, tree)
}

// Changed lists how the work tree differs from a tree.
func (p *Project) Changed(ctx context.Context, tree world.Tree) ([]string, error) {
	changes, err := p.Repo.Diff(ctx, tree, p.Tree)
	return lo.Map(changes, func(c world.Change, _ int) string { return c.Path }), err
}
