// Package account gathers what the reports, the status and the page show. It runs no check.
package account

import (
	"cmp"
	"context"
	"path"
	"sync"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/amend"
	"github.com/recurve-go/recurve/internal/clone"
	"github.com/recurve-go/recurve/internal/evidence"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/report"
	"github.com/recurve-go/recurve/world"
)

// Report gives the account of the last run or, with a name, of the one with that branch or number. It runs no check.
func Report(ctx context.Context, p *project.Project, name string) (report.Report, error) {
	log, run, err := p.NamedRun(name)
	if err != nil {
		return report.New(log, nil, report.Repository{}), err
	}
	return reportOf(ctx, p, log, run)
}

func reportOf(ctx context.Context, p *project.Project, log evidence.History, run *report.Run) (_ report.Report, err error) {
	repo := repositoryOf(ctx, p, run)
	if repo.Contract != nil {
		repo.Planned, err = plannedByTrailers(ctx, p, run, repo.Contract, run.Planned(log))
		repo.Edited = edited(ctx, p, run, repo.Contract, run.Drafts(log))
	}
	return report.New(log, run, repo), cmp.Or(ctx.Err(), err)
}

func repositoryOf(ctx context.Context, p *project.Project, run *report.Run) (repo report.Repository) {
	if run == nil {
		return repo
	}
	var asked sync.WaitGroup
	asked.Go(func() { repo.Tip, _ = p.Repo.Resolve(ctx, "refs/heads/"+run.Branch) })
	asked.Go(func() { repo.Merged = clone.Holds(ctx, p.Repo, run.Commit) })
	repo.Contract, repo.Unreadable = p.ContractAt(ctx, run.Commit)
	asked.Wait()
	return repo
}

// edited lists the planned claims whose checks, at the run's base, are not as they were drafted.
func edited(ctx context.Context, p *project.Project, run *report.Run, contract *claims.Contract, drafts map[string]evidence.Draft) []string {
	if len(drafts) == 0 {
		return nil
	}
	files, err := p.Repo.List(ctx, world.Tree(run.Base))
	return lo.FilterMap(contract.Claims, func(c claims.Claim, _ int) (string, bool) {
		draft, planned := drafts[c.ID]
		changed := lo.PickBy(draft.Files, func(name, id string) bool { return err == nil && files.Find(name).ID != id })
		return c.ID, planned && (draft.Check != c.Check() || len(changed) > 0)
	})
}

// plannedByTrailers adds the authors of suites that were planned on another clone, or in a log that was set aside.
// Reading history is slow, so it does that only for a suite that has a goal and no known author.
func plannedByTrailers(ctx context.Context, p *project.Project, run *report.Run, contract *claims.Contract, planned map[string]string) (map[string]string, error) {
	suites := lo.PickBy(lo.GroupBy(contract.Claims, func(c claims.Claim) string { return c.File }), func(file string, suite []claims.Claim) bool {
		return lo.HasKey(contract.Files, claims.GoalFile(path.Base(path.Dir(file)))) && lo.NoneBy(suite, func(c claims.Claim) bool { return lo.HasKey(planned, c.ID) })
	})
	if len(suites) == 0 {
		return planned, nil
	}
	commits, err := clone.WithTrailer(ctx, p.Repo, run.Commit, evidence.SuiteTrailer)
	for _, commit := range commits {
		file, author := claims.SuiteFile(commit.Trailers[evidence.SuiteTrailer]), commit.Trailers[evidence.AuthorTrailer]
		if author == "" || !lo.HasKey(suites, file) {
			continue
		}
		then, _ := p.ContractAt(ctx, commit.Commit) // claims that the owner added later are the owner's
		for _, c := range lo.Filter(lo.FromPtr(then).Claims, func(c claims.Claim, _ int) bool { return c.File == file }) {
			planned[c.ID] = cmp.Or(planned[c.ID], author)
		}
	}
	return planned, err
}

// Status says how the work tree and the last run stand. It runs no check.
// If only the contract is at fault, the rest of the status comes with the error.
func Status(ctx context.Context, p *project.Project) (report.Status, error) {
	looked := lo.Async2(func() (report.WorkTree, error) { return look(ctx, p) })
	log, run, err := p.ReadRun("")
	repo := repositoryOf(ctx, p, run)
	work, workErr := (<-looked).Unpack()
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return report.Status{}, err
	}
	status, err := report.NewStatus(log, run, repo, work)
	for _, s := range amend.Suggestions(p, lo.CoalesceOrEmpty(work.Contract, &claims.Contract{})) {
		why := "To take the claim that an agent proposes, once you have read its check (or drop it: recurve propose --drop " + s.ID + ")"
		status.Next = append(status.Next, report.Step{What: why, Command: s.Command()})
	}
	return status, cmp.Or(err, workErr)
}

func look(ctx context.Context, p *project.Project) (report.WorkTree, error) {
	contract, err := p.Contract(ctx)
	if err != nil {
		return report.WorkTree{}, err
	}
	inputs, err := p.Sensor.Inputs(ctx, p.Request(contract))
	waivers, waiversErr := p.Waivers()
	head, headErr := p.Repo.TreeOf(ctx, p.Repo.Head)
	if err = cmp.Or(err, waiversErr, headErr); err != nil {
		return report.WorkTree{}, err
	}
	approved, changed := p.Approved(contract)
	return report.WorkTree{Root: p.Repo.Root, Tree: p.Tree, Head: head, Contract: contract, Unapproved: !approved || changed != nil, Inputs: inputs, Waivers: waivers}, nil
}
