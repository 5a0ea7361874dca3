// Package world is recurve's hold on a git repository: snapshots, scratch
// checkouts, checkpoints and the write boundary.
//
// It works through private indexes and a private object store. Into the user's
// repository it writes only commits and the refs that hold them. Only [Repo.Lay]
// changes the user's files.
package world

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/recurve-go/recurve/internal/git"
	"github.com/recurve-go/recurve/internal/system"
)

// A Tree is the id of a git tree, with the files of its submodules in place.
type Tree string

// A Commit is the id of a git commit.
type Commit string

// Short abbreviates the id for people.
func (c Commit) Short() string { return string(c[:min(len(c), 10)]) }

// A Repo is one work tree of a git repository.
type Repo struct {
	Root      string // the user's work tree
	GitDir    string // this work tree's git folder
	CommonDir string // the git folder that linked worktrees share
	Head      Commit // HEAD when the repository was opened
	Cache     string // where this work tree's checkouts and snapshots are; may be deleted

	format string
	user   git.Caller // the user's own objects
	store  *store

	once       sync.Once
	identity   []string // variables that stand in for a missing git identity
	orphans    sync.Map // the commits that Orphan made
	children   sync.Map // those that After made, each with its parent
	submodules sync.Map // Commit to []File
}

// A GitError is a failure of the git program: its Command, its Exit and its Stderr.
type GitError = git.Error

// Why there is no repository to open.
var (
	ErrNoRepository = errors.New("not in a git repository")
	ErrNoWorkTree   = errors.New("no work tree")
	ErrNoCommit     = errors.New("this repository has no commit yet; make a first commit, then try again")
)

// Open finds the repository around dir. Private files go in a folder below cacheRoot.
func Open(ctx context.Context, dir, cacheRoot string) (*Repo, error) {
	r, err := discover(ctx, dir)
	if err != nil {
		return nil, err
	}
	r.Cache = filepath.Join(cacheRoot, system.FolderName(r.Root))
	if err := os.MkdirAll(filepath.Join(r.Cache, "objects"), 0o700); err != nil {
		return nil, fmt.Errorf("cannot make recurve's cache: %w; set RECURVE_HOME to a folder that you can write", err)
	}
	if r.Cache, err = filepath.EvalSymlinks(r.Cache); err != nil {
		return nil, err
	}
	r.store = &store{dir: filepath.Join(r.Cache, "objects")}
	r.store.borrow(r.objects())
	return r, r.useStore()
}

func discover(ctx context.Context, dir string) (*Repo, error) {
	if err := system.Check(); err != nil {
		return nil, err
	}
	if _, err := os.Stat(dir); err != nil {
		return nil, err
	}
	out, err := git.At(dir).Line(ctx, nil, "rev-parse", "--path-format=absolute",
		"--show-toplevel", "--git-dir", "--git-common-dir", "--show-object-format", "--verify", "--quiet", "HEAD^{commit}")
	lines := strings.Split(out, "\n")
	switch {
	case err != nil && git.Check() != nil:
		return nil, git.Check()
	case git.SaidNo(err):
		return nil, ErrNoCommit
	case err != nil && strings.Contains(err.Error(), "not a git repository"):
		return nil, fmt.Errorf("%s is %w; run `git init` and commit your files, or pass -C DIR", dir, ErrNoRepository)
	case err != nil && strings.Contains(err.Error(), "must be run in a work tree"):
		return nil, fmt.Errorf("%s has %w; run recurve in a checkout of the repository", dir, ErrNoWorkTree)
	case err != nil:
		return nil, fmt.Errorf("git cannot read this repository (%w); if a newer git made it, upgrade git", err)
	case len(lines) != 5:
		return nil, errors.New("git's answer is not understood; recurve needs git " + git.Oldest + " or later, and a path without line breaks")
	}
	r := &Repo{Root: lines[0], GitDir: lines[1], CommonDir: lines[2], format: lines[3], Head: Commit(lines[4])}
	r.user = git.In(r.Root, r.GitDir)
	return r, nil
}

func (r *Repo) objects() string { return filepath.Join(r.CommonDir, "objects") }

// Private lists the folders that hold the user's checkouts and git data, for a sandbox to hide.
func (r *Repo) Private() []string {
	main := strings.TrimSuffix(r.CommonDir, string(filepath.Separator)+".git")
	if main == r.Root {
		return nil // a checkout is mounted over it
	}
	return []string{main}
}

// Resolve finds the commit that rev names.
func (r *Repo) Resolve(ctx context.Context, rev string) (Commit, error) {
	id, err := r.user.Line(ctx, nil, "rev-parse", "--verify", "--quiet", "--end-of-options", rev+"^{commit}")
	if git.SaidNo(err) {
		err = fmt.Errorf("%q names no commit here; check the name, or fetch it", rev)
	}
	return Commit(id), err
}
