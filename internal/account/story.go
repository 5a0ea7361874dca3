package account

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/internal/owner"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/report"
)

// A Story is the report of a run, with all else that a page shows of it.
type Story struct {
	Repository string               `json:"repository"` // the name of its folder
	Runs       []report.Listed      `json:"runs"`
	Headline   string               `json:"headline"` // the verdict, the state, or "unconfirmed"; empty with no run
	Summary    string               `json:"summary"`
	Latest     bool                 `json:"latest"` // only that run can be answered or steered
	Report     report.Report        `json:"report"`
	Timeline   []report.Moment      `json:"timeline"`
	Frontier   *Frontier            `json:"frontier"` // of the last green, if there is one
	Questions  []owner.OpenQuestion `json:"questions"`
}

// Tell tells the last run or, with a name, the one with that branch or number. It runs no check.
// Before the first run it is empty, which is no error.
func Tell(ctx context.Context, p *project.Project, name string) (Story, error) {
	s := Story{Repository: filepath.Base(p.Repo.Root), Runs: []report.Listed{}, Timeline: []report.Moment{}, Questions: []owner.OpenQuestion{}}
	log, run, err := p.NamedRun(name)
	if errors.Is(err, project.ErrNoRun) && name == "" {
		s.Report = report.New(log, nil, report.Repository{})
		return s, nil
	} else if err != nil {
		return s, err
	}
	if s.Report, err = reportOf(ctx, p, log, run); err != nil || run == nil {
		return s, err
	}
	const mostRuns = 50
	headline := s.Report.Headline()
	s.Runs, s.Headline, s.Summary, s.Latest = report.Runs(log, mostRuns), headline.Label, headline.Text, run.Latest()
	if tree, points := run.Frontier(); run.Vector != nil {
		s.Frontier = &Frontier{Size: run.Vector.Uncovered, Points: withSource(ctx, p, tree, points)}
	}
	s.Questions = lo.Map(run.Questions, func(q recurve.Question, _ int) owner.OpenQuestion { return fitted(owner.Show(ctx, p, q)) })
	s.Timeline, err = run.Timeline()
	return s, err
}

// fitted keeps an edit that a page cannot show whole from being approved there.
func fitted(q owner.OpenQuestion) owner.OpenQuestion {
	if len(q.Diff) > mostDiffBytes {
		q.Diff, q.Approvable = "", false
		q.Text += fmt.Sprintf("\nIts edit is too large to show here; see it with `recurve answer %d`.", q.ID)
	}
	return q
}
