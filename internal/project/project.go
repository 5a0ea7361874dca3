// Package project is what each command does in a repository. The command line
// only parses arguments for it and shows what it returns.
package project

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/approval"
	"github.com/recurve-go/recurve/internal/evidence"
	"github.com/recurve-go/recurve/internal/system"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/sense/lab"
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
}

// A Project is an open repository.
type Project struct {
	Repo *world.Repo
	// Unsandboxed is why jobs run without a sandbox, unless that was asked for.
	Unsandboxed error
	// Unrecorded is why a measurement is missing from the evidence log.
	Unrecorded error

	config    lab.Config
	sensor    *sense.Sensor
	approvals approval.Store
	recorder  *evidence.Recorder
	parsed    *Parsed
	tree      world.Tree // the work tree, as it was when the project was opened
}

// Open finds the repository around a folder, and a sandbox if there is one.
func Open(ctx context.Context, o Options) (*Project, error) {
	p := &Project{parsed: o.Parsed, config: lab.Config{Runner: job.Plain{}, Hide: []string{o.Home.Cache, o.Home.Config}, Progress: o.Progress}}
	var started sync.WaitGroup
	defer started.Wait()
	if !o.NoSandbox {
		started.Go(func() {
			var sandbox job.Runner
			if sandbox, p.Unsandboxed = job.Sandboxed(ctx); p.Unsandboxed == nil {
				p.config.Runner = sandbox
			}
		})
	}
	repo, err := world.Open(ctx, o.Dir, o.Home.Cache)
	if err != nil {
		return nil, err
	}
	p.tree, err = repo.Snapshot(ctx)
	if started.Wait(); err != nil {
		return nil, err
	}
	p.Repo, p.config.Repo, p.approvals = repo, repo, approval.Open(o.Home.Config, repo)
	p.recorder = &evidence.Recorder{Log: evidence.Open(repo.CommonDir), Repo: repo}
	waivers, err := p.approvals.Waivers()
	if err != nil {
		return nil, err
	}
	p.sensor, err = sense.New(p.config)
	p.sensor.Checked = p.recorder.Checked
	p.sensor.Owner = sense.Owner{Words: p.approvals.Words, WorkTree: p.tree}
	p.sensor.Waive(waivers)
	return p, err
}

// Close frees the project's checkout, and records any checks that led to no measurement of the work tree.
func (p *Project) Close() (err error) {
	if p.exists(claims.SettingsFile) {
		err = p.recorder.Flush()
	}
	return errors.Join(err, p.sensor.Close(), p.Repo.Close())
}

// Sandbox names what jobs run in.
func (p *Project) Sandbox() string { return p.config.Runner.Name() }

func (p *Project) requireSandbox() error {
	if p.Unsandboxed == nil {
		return nil
	}
	return fmt.Errorf("%w. To let the agent run with all your rights instead, pass --no-sandbox", p.Unsandboxed)
}

// A UsageError is a request that cannot be right, whatever the tree holds.
type UsageError struct{ error }

// Usagef makes a [UsageError].
func Usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }

// Contract reads the contract of the work tree.
func (p *Project) Contract(ctx context.Context) (*claims.Contract, error) {
	contract, err := p.contractOf(ctx, p.tree)
	if errors.Is(err, claims.ErrNoContract) && p.exists(claims.SettingsFile) {
		err = ignored(claims.SettingsFile)
	}
	return contract, err
}

func ignored(name string) error {
	return &claims.Error{File: name, Problem: "git ignores this file", Fix: "remove the rule that `git check-ignore -v " + name + "` names"}
}

// ContractOrDefault stands in for a missing contract with one that guards every test.
func (p *Project) ContractOrDefault(ctx context.Context) (*claims.Contract, error) {
	if contract, err := p.Contract(ctx); !errors.Is(err, claims.ErrNoContract) {
		return contract, err
	}
	files, err := sense.ContractFiles(ctx, p.Repo, p.tree)
	if err != nil {
		return nil, err
	}
	found, err := sense.Detect(ctx, p.Repo, p.tree)
	if err != nil {
		return nil, err
	}
	files = lo.Assign(files, claims.Files{claims.SettingsFile: []byte(settingsFor(found))})
	if len(files.Under(claims.SuitesDir)) == 0 {
		files[firstSuite] = claims.EncodeSuite("", everyTest(found))
	}
	return sense.Load(files)
}

// Sense measures the work tree as it is.
func (p *Project) Sense(ctx context.Context, contract *claims.Contract, rigour sense.Rigour) (*sense.Measurement, error) {
	return p.SenseWith(ctx, sense.Request{Contract: contract, Rigour: rigour})
}

// SenseWith is [Project.Sense] for a request, whose tree it fills in. A measurement of only some claims is no evidence.
func (p *Project) SenseWith(ctx context.Context, req sense.Request) (*sense.Measurement, error) {
	req.Tree, req.Head = p.tree, p.Repo.Head
	m, err := p.sensor.Sense(ctx, req)
	if err == nil && len(req.Only) == 0 {
		p.record(m)
	}
	return m, err
}

// record keeps a measurement of the work tree as evidence, if the repository has a contract.
func (p *Project) record(m *sense.Measurement) {
	if p.exists(claims.SettingsFile) {
		p.Unrecorded = p.recorder.WorkTree(p.tree, m)
	}
}

func (p *Project) exists(name string) bool {
	_, err := os.Lstat(filepath.Join(p.Repo.Root, name))
	return err == nil
}

// write puts contract files into the work tree. Only the owner's commands call it.
func (p *Project) write(ctx context.Context, files claims.Files) error {
	if info, err := os.Lstat(filepath.Join(p.Repo.Root, claims.Dir)); err == nil && !info.IsDir() {
		return Usagef("%s is not a folder; move it away", claims.Dir)
	}
	if err := p.put(files); err != nil {
		return err
	}
	return p.requireVisible(ctx, files.Under("."))
}

// requireVisible refuses files that git ignores, since neither a measurement nor a commit would hold them.
func (p *Project) requireVisible(ctx context.Context, names []string) error {
	tree, err := p.Repo.Snapshot(ctx)
	if err != nil {
		return err
	}
	visible, err := p.Repo.List(ctx, tree)
	if name, ok := lo.Find(names, func(name string) bool { return !visible.Find(name).Exists() }); ok && err == nil {
		return ignored(name)
	}
	return err
}

// uncommitted lists how the work tree differs from HEAD.
func (p *Project) uncommitted(ctx context.Context) (head world.Tree, paths []string, err error) {
	if head, err = p.Repo.TreeOf(ctx, p.Repo.Head); err != nil {
		return "", nil, err
	}
	changes, err := p.Repo.Diff(ctx, head, p.tree)
	for _, change := range changes {
		paths = append(paths, change.Path)
	}
	return head, paths, err
}
