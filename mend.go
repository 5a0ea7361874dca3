package recurve

import (
	"context"
	"fmt"
	"slices"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/clone"
	"github.com/recurve-go/recurve/internal/lab"
	"github.com/recurve-go/recurve/internal/system"
	"github.com/recurve-go/recurve/world"
)

// Mend ends the open turn of a run whose process is dead, and returns the event to record. A commit that was
// certified reaches the branch; any other work is saved. It may itself be killed, and called again.
func (b *Branch) Mend(ctx context.Context, past Memory, settings claims.Settings) (Event, error) {
	e, repo := *past.Open, b.lab.Repo
	e.Event, e.Tree, e.Spent, e.Notes = TurnEnded, "", past.Spent, append(slices.Clip(e.Notes), "the run was cut short in this turn")
	clone.Unjam(repo, b.ref())
	clone.Unjam(repo, b.saved)
	kept := b.head
	if _, err := repo.Resolve(ctx, string(e.Commit)); e.Commit == "" || err != nil { // git may have collected it since
		e.drop()
	} else {
		_ = repo.SetRef(ctx, b.ref(), b.head, e.Commit) // it may have moved before the end; Place says if it is wrong
		if at, _ := repo.Resolve(ctx, b.ref()); at == e.Commit {
			kept = at
		}
	}
	tree, err := b.leftover(ctx, *past.Open, kept, settings)
	if err != nil && (system.DiskFull(err) || ctx.Err() != nil) {
		return e, err
	} else if err != nil {
		e.Notes = append(e.Notes, "its work is no longer in recurve's cache: "+err.Error())
	} else if tree != "" {
		if e.Ref, err = b.Save(ctx, tree, savedName(e, past), savedMessage(e)); err != nil {
			return e, err
		}
	}
	if e.Commit != "" {
		b.head = e.Commit
	}
	return e, nil
}

// leftover returns the work of an open turn, or "" if the commit holds it all.
func (b *Branch) leftover(ctx context.Context, open Event, commit world.Commit, settings claims.Settings) (tree world.Tree, err error) {
	if tree = open.Tree; tree == "" {
		return "", nil
	}
	if open.Event == AgentStarted {
		bench, err := b.lab.Bench(ctx, tree, b.head, settings, lab.Tools{})
		if err == nil {
			tree, err = bench.Salvage(ctx)
		}
		if err != nil || tree == open.Tree {
			return "", err
		}
	}
	held, err := b.lab.Repo.TreeOf(ctx, commit)
	if err != nil {
		return "", err
	}
	changes, err := b.lab.Repo.Diff(ctx, held, tree)
	if !slices.ContainsFunc(changes, func(c world.Change) bool { return !claims.IsRecorded(c.Path) }) {
		return "", err
	}
	return tree, err
}

// Place puts a missing branch at the last certified commit, and refuses one that is anywhere else.
func (b *Branch) Place(ctx context.Context) error {
	repo := b.lab.Repo
	clone.Unjam(repo, b.ref())
	at, err := repo.Resolve(ctx, b.ref())
	if err != nil {
		return repo.SetRef(ctx, b.ref(), "", b.head)
	}
	if at != b.head {
		return fmt.Errorf("the branch %[1]s is at %[2]s, and the last commit that recurve certified is %[3]s; "+
			"to resume, give your commits another branch and run `git branch -f %[1]s %[3]s`; to build on them, start a new run from there", b.name, at.Short(), b.head.Short())
	}
	return nil
}
