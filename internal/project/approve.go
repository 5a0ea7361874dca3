package project

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/internal/approval"
	"github.com/recurve-go/recurve/internal/goals"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// A Proposal is a contract that has been baselined, for the owner to read.
type Proposal struct {
	Digest      string            `json:"digest"`
	First       bool              `json:"first"` // no contract was approved before
	Changes     []claims.Change   `json:"changes"`
	Checks      []string          `json:"checks"` // what the checks are made of, outside the contract, and HEAD lacks
	Vector      controller.Vector `json:"vector"`
	Claims      []*sense.Result   `json:"claims"`
	Refused     []*sense.Result   `json:"refused"`     // checks that can show nothing
	Uncommitted []string          `json:"uncommitted"` // what the contract and its checks are made of, and HEAD lacks

	baseline *sense.Measurement // its contract has the new ledger
	subject  string             // of the commit
	trailers []string
}

// Propose baselines the work tree's contract and compares it with the approved one.
func (p *Project) Propose(ctx context.Context) (*Proposal, error) {
	proposal, err := p.propose(ctx)
	if err == nil {
		p.record(proposal.baseline)
	}
	return proposal, err
}

func (p *Project) propose(ctx context.Context) (*Proposal, error) {
	contract, err := p.Contract(ctx)
	if err != nil {
		return nil, err
	}
	if err := Admit(contract); err != nil {
		return nil, err
	}
	m, err := p.sensor.Start(ctx, p.tree, p.Repo.Head, contract, sense.Fresh)
	if err != nil {
		return nil, err
	}
	proposal := &Proposal{Digest: contract.Files.Digest(), Vector: m.Vector, Claims: m.Results, baseline: m, subject: "Approve the recurve contract"}
	proposal.Refused = lo.Filter(m.Results, func(r *sense.Result, _ int) bool { return r.Faulty })
	if proposal.Changes, proposal.First, err = p.sinceApproval(contract); err != nil {
		return nil, err
	}
	proposal.Uncommitted, err = p.uncommittedChecks(ctx, m)
	proposal.Checks = lo.Reject(proposal.Uncommitted, func(name string, _ int) bool { return claims.InContract(name) })
	return proposal, err
}

// uncommittedChecks lists what must be committed for HEAD to hold the baseline's contract and checks.
func (p *Project) uncommittedChecks(ctx context.Context, baseline *sense.Measurement) ([]string, error) {
	referee, err := baseline.Referee(ctx)
	if err != nil {
		return nil, err
	}
	head, changed, err := p.uncommitted(ctx)
	if err != nil {
		return nil, err
	}
	present, err := p.Repo.List(ctx, p.tree)
	if err != nil {
		return nil, err
	}
	names, others := lo.FilterReject(changed, func(name string, _ int) bool { return referee.IsCheck(name) })
	// Only HEAD can say whether a file that is gone was a check.
	if gone := lo.Reject(others, func(name string, _ int) bool { return present.Find(name).Exists() }); len(gone) > 0 {
		former, err := p.sensor.Referee(ctx, sense.Request{Tree: head, Head: p.Repo.Head, Contract: baseline.Contract})
		if err != nil {
			return nil, err
		}
		names = append(names, lo.Filter(gone, func(name string, _ int) bool { return former.IsCheck(name) })...)
	}
	committed, err := sense.ContractFiles(ctx, p.Repo, head)
	if names = lo.Without(names, claims.LedgerFile); !slices.Equal(committed[claims.LedgerFile], baseline.Contract.Files[claims.LedgerFile]) {
		names = append(names, claims.LedgerFile)
	}
	slices.Sort(names)
	return names, err
}

// Admit refuses a contract that could be met with nothing measured, or with an assertion of a goal unchecked.
func Admit(contract *claims.Contract) error {
	return errors.Join(Measurable(contract), goals.RequireTraced(contract))
}

// Measurable refuses a contract under which there would be nothing to measure.
func Measurable(contract *claims.Contract) error {
	if err := goals.RequireClaim(contract); err != nil {
		return UsageError{err}
	}
	return nil
}

func (p *Project) sinceApproval(contract *claims.Contract) (changes []claims.Change, first bool, err error) {
	approved, err := p.approvals.Find(contract.Files.Digest())
	if err != nil || approved == nil {
		return []claims.Change{}, true, err
	}
	old, err := p.parsed.load(approved.Files)
	if err != nil { // another release approved it, and the owner must still be able to approve its correction
		return []claims.Change{{What: "the approved contract cannot be compared: " + err.Error(), Weakens: true}}, false, nil
	}
	changes = claims.Diff(old, contract)
	if len(changes) == 0 && approved.Digest != contract.Files.Digest() {
		changes = []claims.Change{{What: "comments, layout or lapsed deferrals differ"}}
	}
	return append([]claims.Change{}, changes...), false, nil
}

// approved is false for a first contract, and an error for one that differs from the approved.
func (p *Project) approved(contract *claims.Contract) (bool, error) {
	changes, first, err := p.sinceApproval(contract)
	if len(changes) > 0 {
		whats := lo.Map(changes, func(c claims.Change, _ int) string { return c.What })
		err = fmt.Errorf("the contract has changed since it was approved (%s); review it with `recurve approve`", text.List(whats, 2))
	}
	return !first, err
}

// Approve records the approval, and the baseline in the ledger. With the file of a private key, it signs the contract too.
func (p *Project) Approve(ctx context.Context, proposal *Proposal, key string) (err error) {
	if err := p.RequireOwner(); err != nil {
		return err
	}
	files := proposal.baseline.Contract.Files
	written := claims.Files{claims.LedgerFile: files[claims.LedgerFile]}
	if key != "" {
		if written[claims.SignatureFile], err = approval.Sign(ctx, key, files); err != nil {
			return err
		}
		if !slices.Equal(written[claims.SignatureFile], files[claims.SignatureFile]) {
			proposal.Uncommitted = lo.Union(proposal.Uncommitted, []string{claims.SignatureFile})
		}
	}
	if err := p.requireSigned(lo.Assign(files, written), ""); err != nil {
		return err
	}
	if key != "" {
		if err := p.approvals.RememberKey(key); err != nil {
			return err
		}
	}
	if err := p.write(ctx, written); err != nil {
		return err
	}
	if err := p.approvals.Approve(files); err != nil {
		return err
	}
	return p.repin(ctx, proposal, written)
}

// Commit commits what an approved proposal is made of, and nothing else.
func (p *Project) Commit(ctx context.Context, proposal *Proposal) (world.Commit, error) {
	trailers := append([]string{"Recurve-Contract: sha256:" + proposal.Digest}, proposal.trailers...)
	return p.Repo.CommitPaths(ctx, proposal.Uncommitted, proposal.subject+"\n\n"+strings.Join(trailers, "\n"))
}
