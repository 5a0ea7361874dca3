package account

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/report"
	"github.com/recurve-go/recurve/world"
)

// A Diff is what a candidate changes in the last green before it.
type Diff struct {
	Files   []FileDiff `json:"files"`
	More    int        `json:"more,omitempty"`    // files that are not listed
	Omitted string     `json:"omitted,omitempty"` // why none is
}

// A FileDiff is the change to one file.
type FileDiff struct {
	Path    string `json:"path"`
	Change  string `json:"change"`            // added, deleted or modified
	Hunks   string `json:"hunks,omitempty"`   // in the unified format
	Omitted string `json:"omitted,omitempty"` // why there are none
}

// An agent chooses a candidate's size.
const (
	mostDiffFiles = 200
	mostDiffBytes = 2 << 20 // of the files before, and again of those after
)

// Candidate returns the diff of the turn that the log's record seq ends.
func Candidate(ctx context.Context, p *project.Project, run, seq int) (Diff, error) {
	log, found, err := p.NamedRun(strconv.Itoa(run))
	if err != nil {
		return Diff{}, err
	} else if found == nil {
		return Diff{}, log.Damage
	}
	timeline, err := found.Timeline()
	if err != nil {
		return Diff{}, err
	}
	moment, _ := lo.Find(timeline, func(m report.Moment) bool { return m.Seq == seq })
	if moment.Candidate() == "" {
		return Diff{}, project.Usagef("record %d ends no turn of run %d that left a candidate; take a `seq` from the run's timeline", seq, run)
	}
	return diffOf(ctx, p, moment.Candidate(), func(text string) string { return text })
}

// diffOf passes whole files through hide, since a hunk may hold only half of a secret.
// The contract's files are only named: some are sealed, and the others name sealed checks.
func diffOf(ctx context.Context, p *project.Project, rev string, hide func(string) string) (Diff, error) {
	before, after, err := p.Repo.Changes(ctx, rev)
	if err != nil {
		return Diff{}, fmt.Errorf("the candidate is no longer in this repository: %w", err)
	}
	all, err := p.Repo.Diff(ctx, before, after)
	if err != nil {
		return Diff{}, err
	}
	changes := lo.Slice(all, 0, mostDiffFiles)
	old, now, err := bothSides(ctx, p, lo.Reject(changes, func(c world.Change, _ int) bool { return claims.InContract(strings.ToLower(c.Path)) }))
	return Diff{More: len(all) - len(changes), Files: lo.Map(changes, func(c world.Change, _ int) FileDiff {
		d := FileDiff{Path: c.Path, Change: lo.If(!c.Old.Exists(), "added").ElseIf(!c.New.Exists(), "deleted").Else("modified")}
		switch was, is := old[c.Path], now[c.Path]; {
		case claims.InContract(strings.ToLower(c.Path)):
			d.Omitted = "it is part of the contract"
		case !lo.HasKey(old, c.Path) && !lo.HasKey(now, c.Path):
			d.Omitted = "the change is too large"
		case bytes.IndexByte(was, 0) >= 0 || bytes.IndexByte(is, 0) >= 0:
			d.Omitted = "it is binary"
		default:
			if _, hunks, differ := strings.Cut(string(diff.Diff("a", []byte(hide(string(was))), "b", []byte(hide(string(is))))), "\n@@"); differ {
				d.Hunks = "@@" + hunks
			} else {
				d.Omitted = "it is empty, or only its mode or a redacted part differs"
			}
		}
		return d
	})}, err
}

// bothSides leaves out the few largest files if that makes the rest fit, and otherwise all.
func bothSides(ctx context.Context, p *project.Project, changes []world.Change) (old, now map[string][]byte, err error) {
	const tries = 5
	read := func(side func(world.Change) world.File) (map[string][]byte, error) {
		return p.Repo.ReadAtMost(ctx, mostDiffBytes, lo.FilterMap(changes, func(c world.Change, _ int) (world.File, bool) { return side(c), side(c).Exists() })...)
	}
	for range tries {
		if now, err = read(func(c world.Change) world.File { return c.New }); err == nil {
			old, err = read(func(c world.Change) world.File { return c.Old })
		}
		large, tooLarge := errors.AsType[world.TooLargeError](err)
		if !tooLarge {
			return old, now, err
		}
		changes = lo.Reject(changes, func(c world.Change, _ int) bool { return c.Path == large.Largest })
	}
	return nil, nil, nil
}
