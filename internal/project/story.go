package project

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/internal/cache"
	"github.com/recurve-go/recurve/internal/evidence"
	"github.com/recurve-go/recurve/internal/report"
)

// A Story is the report of a run, with all else that a page shows of it.
type Story struct {
	Repository string          `json:"repository"` // the name of its folder
	Runs       []report.Listed `json:"runs"`
	Headline   string          `json:"headline"` // the verdict, the state, or "unconfirmed"; empty with no run
	Summary    string          `json:"summary"`
	Latest     bool            `json:"latest"` // only that run can be answered or steered
	Report     report.Report   `json:"report"`
	Timeline   []report.Moment `json:"timeline"`
	Frontier   *Frontier       `json:"frontier"` // of the last green, if there is one
	Questions  []OpenQuestion  `json:"questions"`
}

// Story tells the last run or, with a name, the one with that branch or number. It runs no check.
// Before the first run it is empty, which is no error.
func (p *Project) Story(ctx context.Context, name string) (Story, error) {
	s := Story{Repository: filepath.Base(p.Repo.Root), Runs: []report.Listed{}, Timeline: []report.Moment{}, Questions: []OpenQuestion{}}
	log, run, err := p.namedRun(name)
	if errors.Is(err, ErrNoRun) && name == "" {
		s.Report = report.New(log, nil, report.Repository{})
		return s, nil
	} else if err != nil {
		return s, err
	}
	if s.Report, err = p.report(ctx, log, run); err != nil || run == nil {
		return s, err
	}
	const mostRuns = 50
	headline := s.Report.Headline()
	s.Runs, s.Headline, s.Summary, s.Latest = report.Runs(log, mostRuns), headline.Label, headline.Text, run.Latest()
	if tree, points := run.Frontier(); run.Vector != nil {
		s.Frontier = &Frontier{Size: run.Vector.Uncovered, Points: p.withSource(ctx, tree, points)}
	}
	s.Questions = lo.Map(run.Questions, func(q recurve.Question, _ int) OpenQuestion { return fitted(p.openQuestion(ctx, q)) })
	s.Timeline, err = run.Timeline()
	return s, err
}

// fitted keeps an edit that a page cannot show whole from being approved there.
func fitted(q OpenQuestion) OpenQuestion {
	if len(q.Diff) > mostDiffBytes {
		q.Diff, q.Approvable = "", false
		q.Text += fmt.Sprintf("\nIts edit is too large to show here; see it with `recurve answer %d`.", q.ID)
	}
	return q
}

// RequireLatest refuses an order that was meant for a run which another has followed. Each run counts its questions from 1.
func (p *Project) RequireLatest(run int) error {
	latest, err := p.latestRun("")
	if err == nil && latest.number != run {
		err = Usagef("run %d is not the last; that is run %d, on %s, so look at it first", run, latest.number, latest.Branch)
	}
	return err
}

// Pulse returns a function whose value changes with the log, the run's lock, HEAD and the last findings.
// It starts no process, and works after Close.
func (p *Project) Pulse() func() string {
	repo := p.Repo
	files := []string{
		evidence.Open(repo.CommonDir).Path(), filepath.Join(repo.GitDir, "logs", "HEAD"),
		p.findings().Path(lastFrontier), p.findings().Path(lastExplore),
	}
	return func() string {
		h := cache.NewHasher(fmt.Sprint(repo.Running()))
		for _, name := range files {
			if info, err := os.Stat(name); err == nil {
				h.Add(name, fmt.Sprint(info.Size(), info.ModTime().UnixNano()))
			}
		}
		return h.Key()
	}
}
