package project

import (
	"cmp"
	"context"
	"path"
	"slices"
	"sync"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/evidence"
	"github.com/recurve-go/recurve/internal/report"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// Report gives the account of the last run or, with a name, of the one with that branch or number. It runs no check.
func (p *Project) Report(ctx context.Context, name string) (report.Report, error) {
	log, run, err := p.namedRun(name)
	if err != nil {
		return report.New(log, nil, report.Repository{}), err
	}
	return p.report(ctx, log, run)
}

func (p *Project) report(ctx context.Context, log evidence.History, run *report.Run) (_ report.Report, err error) {
	repo := p.repository(ctx, run)
	if repo.Contract != nil {
		repo.Planned, err = p.plannedByTrailers(ctx, run, repo.Contract, run.Planned(log))
		repo.Edited = p.edited(ctx, run, repo.Contract, run.Drafts(log))
	}
	return report.New(log, run, repo), cmp.Or(ctx.Err(), err)
}

// namedRun returns no run and no error only if the log is damaged, since the run may lie beyond that.
func (p *Project) namedRun(name string) (evidence.History, *report.Run, error) {
	log, run, err := p.readRun(name)
	if err != nil || run != nil || log.Damage != nil {
		return log, run, err
	}
	branches := lo.Map(log.Records.Named(evidence.RunStarted), func(r evidence.Record, _ int) string { return r.Field("branch").String() })
	if slices.Reverse(branches); len(branches) > 0 {
		return log, nil, Usagef("the log has no run with the branch or number %s; the latest are on %s", name, text.List(lo.Uniq(branches), 5))
	}
	return log, nil, ErrNoRun
}

func (p *Project) readRun(name string) (evidence.History, *report.Run, error) {
	// A run that starts or ends while the log is read has not died.
	working := p.Repo.Running()
	log, err := p.recorder.Log.Read()
	if err != nil {
		return log, nil, err
	}
	run, err := report.ReadRun(log, name, working || p.Repo.Running())
	return log, run, err
}

func (p *Project) repository(ctx context.Context, run *report.Run) (repo report.Repository) {
	if run == nil {
		return repo
	}
	var asked sync.WaitGroup
	asked.Go(func() { repo.Tip, _ = p.Repo.Resolve(ctx, "refs/heads/"+run.Branch) })
	asked.Go(func() { repo.Merged = p.Repo.Holds(ctx, run.Commit) })
	repo.Contract, repo.Unreadable = p.contractAt(ctx, run.Commit)
	asked.Wait()
	return repo
}

// edited lists the planned claims whose checks, at the run's base, are not as they were drafted.
func (p *Project) edited(ctx context.Context, run *report.Run, contract *claims.Contract, drafts map[string]evidence.Draft) []string {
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
func (p *Project) plannedByTrailers(ctx context.Context, run *report.Run, contract *claims.Contract, planned map[string]string) (map[string]string, error) {
	suites := lo.PickBy(lo.GroupBy(contract.Claims, func(c claims.Claim) string { return c.File }), func(file string, suite []claims.Claim) bool {
		return lo.HasKey(contract.Files, claims.GoalFile(path.Base(path.Dir(file)))) && lo.NoneBy(suite, func(c claims.Claim) bool { return lo.HasKey(planned, c.ID) })
	})
	if len(suites) == 0 {
		return planned, nil
	}
	commits, err := p.Repo.WithTrailer(ctx, run.Commit, evidence.SuiteTrailer)
	for _, commit := range commits {
		file, author := claims.SuiteFile(commit.Trailers[evidence.SuiteTrailer]), commit.Trailers[evidence.AuthorTrailer]
		if author == "" || !lo.HasKey(suites, file) {
			continue
		}
		then, _ := p.contractAt(ctx, commit.Commit) // claims that the owner added later are the owner's
		for _, c := range lo.Filter(lo.FromPtr(then).Claims, func(c claims.Claim, _ int) bool { return c.File == file }) {
			planned[c.ID] = cmp.Or(planned[c.ID], author)
		}
	}
	return planned, err
}

// Status says how the work tree and the last run stand. It runs no check.
// If only the contract is at fault, the rest of the status comes with the error.
func (p *Project) Status(ctx context.Context) (report.Status, error) {
	looked := lo.Async2(func() (report.WorkTree, error) { return p.workTree(ctx) })
	log, run, err := p.readRun("")
	repo := p.repository(ctx, run)
	work, workErr := (<-looked).Unpack()
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return report.Status{}, err
	}
	status, err := report.NewStatus(log, run, repo, work)
	for _, s := range p.Suggestions(lo.CoalesceOrEmpty(work.Contract, &claims.Contract{})) {
		why := "To take the claim that an agent proposes, once you have read its check (or drop it: recurve propose --drop " + s.ID + ")"
		status.Next = append(status.Next, report.Step{What: why, Command: s.Command()})
	}
	return status, cmp.Or(err, workErr)
}

func (p *Project) workTree(ctx context.Context) (report.WorkTree, error) {
	contract, err := p.Contract(ctx)
	if err != nil {
		return report.WorkTree{}, err
	}
	inputs, err := p.sensor.Inputs(ctx, sense.Request{Tree: p.tree, Head: p.Repo.Head, Contract: contract})
	waivers, waiversErr := p.Waivers()
	if err = cmp.Or(err, waiversErr); err != nil {
		return report.WorkTree{}, err
	}
	approved, changed := p.approved(contract)
	return report.WorkTree{Root: p.Repo.Root, Tree: p.tree, Contract: contract, Unapproved: !approved || changed != nil, Inputs: inputs, Waivers: waivers}, nil
}
