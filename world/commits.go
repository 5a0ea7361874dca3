package world

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/recurve-go/recurve/internal/system"
)

// Who commits when git has no identity.
const (
	fallbackName  = "recurve"
	fallbackEmail = "recurve@localhost"
)

// withIdentity returns g with a name to commit under.
func (g git) withIdentity(ctx context.Context) git {
	for _, who := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} {
		if g.run(ctx, "var", who+"_IDENT") != nil {
			g = g.with(who+"_NAME="+fallbackName, who+"_EMAIL="+fallbackEmail)
		}
	}
	return g
}

// Commit puts a commit of tree into the user's repository, with no hooks and
// no signing. Submodules stay as parent has them. No ref holds it yet.
func (r *Repo) Commit(ctx context.Context, parent Commit, tree Tree, message string) (Commit, error) {
	r.once.Do(func() { r.identity = r.user.withIdentity(ctx).env[len(r.user.env):] })
	links, err := r.Submodules(ctx, parent)
	if err != nil {
		return "", err
	}
	if tree, err = r.Put(ctx, tree, links...); err != nil {
		return "", err
	}
	id, err := r.private().with(r.identity...).line(ctx, []byte(message), "commit-tree", "--no-gpg-sign", "-p", string(parent), string(tree))
	if err != nil {
		return "", err
	}
	pack, err := r.private().pipe(ctx, fmt.Appendf(nil, "%s\n^%s\n", id, parent),
		"pack-objects", "--revs", "--stdout", "--quiet", "--window=0", "--no-use-bitmap-index")
	if err != nil {
		return "", err
	}
	_, err = r.user.pipe(ctx, pack, "unpack-objects", "-q")
	r.submodules.Store(Commit(id), links)
	return Commit(id), err
}

// CheckBranch refuses a name that is not valid or is taken.
func (r *Repo) CheckBranch(ctx context.Context, name string) error {
	if name == "HEAD" || name == "" || name[0] == '-' || r.user.run(ctx, "check-ref-format", "refs/heads/"+name) != nil {
		return fmt.Errorf("%q cannot name a branch; pick another name", name)
	}
	if r.HasRefs(ctx, "refs/heads/"+name) {
		return fmt.Errorf("the branch %s exists; pick another name, or merge or delete it", name)
	}
	for above := path.Dir(name); above != "."; above = path.Dir(above) {
		if r.user.run(ctx, "show-ref", "--verify", "--quiet", "refs/heads/"+above) == nil {
			return fmt.Errorf("git cannot hold %s beside the branch %s; pick another name, or rename that branch", name, above)
		}
	}
	return nil
}

// HasRefs reports whether a ref has this name, or is below it.
func (r *Repo) HasRefs(ctx context.Context, name string) bool {
	found, _ := r.user.line(ctx, nil, "for-each-ref", "--count=1", name)
	return found != ""
}

// SetRef moves a ref from old, which is empty for a new one. It never
// overwrites a ref that has moved, nor moves a branch under someone's feet.
func (r *Repo) SetRef(ctx context.Context, ref string, old, to Commit) error {
	if old != "" {
		where, err := r.user.line(ctx, nil, "for-each-ref", "--format=%(worktreepath)", ref)
		if err != nil {
			return err
		}
		if where != "" {
			return fmt.Errorf("%s is checked out in %s, and moving it would change that work tree; run `git switch --detach` there", ref, where)
		}
	}
	return r.user.run(ctx, "update-ref", "--no-deref", "-m", "recurve", ref, string(to), string(old))
}

// CommitPaths commits the user's own files at paths, as `git commit` would,
// with the user's hooks and signing. It is the one call that moves HEAD.
func (r *Repo) CommitPaths(ctx context.Context, paths []string, message string) (Commit, error) {
	g := git{dir: r.Root, env: append(Environ(), "GIT_LITERAL_PATHSPECS=1")}.withIdentity(ctx)
	from := []string{"--pathspec-from-file=-", "--pathspec-file-nul"}
	if err := updateIndex(ctx, g, paths, "--add", "--remove"); err != nil {
		return "", err
	}
	if _, err := g.pipe(ctx, joinRecords(paths), slices.Concat([]string{"commit", "--quiet", "--only", "--message", message}, from)...); err != nil {
		return "", err
	}
	return r.Resolve(ctx, "HEAD")
}

// Create makes the files in dir a new repository with one commit, whatever the user's git settings are.
func Create(ctx context.Context, dir, message string) error {
	if err := cmp.Or(system.Check(), checkGit()); err != nil {
		return err
	}
	g := newGit(dir).withIdentity(ctx)
	for _, args := range [][]string{{"init", "--quiet", "--template=", "--initial-branch=main"}, {"add", "--all", "--force"}, {"commit", "--quiet", "--message", message}} {
		if err := g.run(ctx, args...); err != nil {
			return err
		}
	}
	return nil
}
