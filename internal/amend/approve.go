package amend

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/internal/approval"
	"github.com/recurve-go/recurve/internal/clone"
	"github.com/recurve-go/recurve/internal/fromgit"
	"github.com/recurve-go/recurve/internal/pin"
	"github.com/recurve-go/recurve/internal/project"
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

	Baseline *sense.Measurement `json:"-"` // its contract has the new ledger
	Subject  string             `json:"-"` // of the commit
	Trailers []string           `json:"-"`
}

// Propose baselines the work tree's contract and compares it with the approved one.
func Propose(ctx context.Context, p *project.Project) (*Proposal, error) {
	proposal, err := Baseline(ctx, p)
	if err == nil {
		p.Record(proposal.Baseline)
	}
	return proposal, err
}

// Baseline is [Propose] with nothing kept as evidence, for a tree that is only a draft.
func Baseline(ctx context.Context, p *project.Project) (*Proposal, error) {
	contract, err := p.Contract(ctx)
	if err != nil {
		return nil, err
	}
	if err := project.Admit(contract); err != nil {
		return nil, err
	}
	m, err := p.Sensor.Start(ctx, p.Tree, p.Repo.Head, contract, sense.Wary)
	if err != nil {
		return nil, err
	}
	proposal := &Proposal{Digest: contract.Files.Digest(), Vector: m.Vector, Claims: m.Results, Baseline: m, Subject: "Approve the recurve contract"}
	proposal.Refused = lo.Filter(m.Results, func(r *sense.Result, _ int) bool { return r.Faulty })
	if proposal.Changes, proposal.First, err = p.SinceApproval(contract); err != nil {
		return nil, err
	}
	proposal.Uncommitted, err = uncommittedChecks(ctx, p, m)
	proposal.Checks = lo.Reject(proposal.Uncommitted, func(name string, _ int) bool { return claims.InContract(name) })
	return proposal, err
}

// uncommittedChecks lists what must be committed for HEAD to hold the baseline's contract and checks.
func uncommittedChecks(ctx context.Context, p *project.Project, baseline *sense.Measurement) ([]string, error) {
	referee, err := baseline.Referee(ctx)
	if err != nil {
		return nil, err
	}
	head, err := p.Repo.TreeOf(ctx, p.Repo.Head)
	if err != nil {
		return nil, err
	}
	changed, err := p.Changed(ctx, head)
	if err != nil {
		return nil, err
	}
	present, err := p.Repo.List(ctx, p.Tree)
	if err != nil {
		return nil, err
	}
	names, others := lo.FilterReject(changed, func(name string, _ int) bool { return referee.IsCheck(name) })
	// Only HEAD can say whether a file that is gone was a check.
	if gone := lo.Reject(others, func(name string, _ int) bool { return present.Find(name).Exists() }); len(gone) > 0 {
		former, err := p.Sensor.Referee(ctx, sense.Request{Tree: head, Head: p.Repo.Head, Contract: baseline.Contract})
		if err != nil {
			return nil, err
		}
		names = append(names, lo.Filter(gone, func(name string, _ int) bool { return former.IsCheck(name) })...)
	}
	committed, err := fromgit.Contract(ctx, p.Repo, head)
	if names = lo.Without(names, claims.LedgerFile); !slices.Equal(committed[claims.LedgerFile], baseline.Contract.Files[claims.LedgerFile]) {
		names = append(names, claims.LedgerFile)
	}
	slices.Sort(names)
	return names, err
}

// Approve records the approval, and the baseline in the ledger. With the file of a private key, it signs the contract too.
func Approve(ctx context.Context, p *project.Project, proposal *Proposal, key string) (err error) {
	if len(proposal.Refused) > 0 {
		return fmt.Errorf("the check of %s can show nothing; mend it, and approve again", text.List(sense.IDs(proposal.Refused), 5))
	}
	if err := p.RequireOwner(); err != nil {
		return err
	}
	files := proposal.Baseline.Contract.Files
	written := claims.Files{claims.LedgerFile: files[claims.LedgerFile]}
	if key != "" {
		if written[claims.SignatureFile], err = approval.Sign(ctx, key, files); err != nil {
			return err
		}
		if !slices.Equal(written[claims.SignatureFile], files[claims.SignatureFile]) {
			proposal.Uncommitted = lo.Union(proposal.Uncommitted, []string{claims.SignatureFile})
		}
	}
	if err := p.RequireSigned(lo.Assign(files, written), ""); err != nil {
		return err
	}
	if key != "" {
		if err := p.Approvals.RememberKey(key); err != nil {
			return err
		}
	}
	if err := write(ctx, p, written); err != nil {
		return err
	}
	if err := p.Approvals.Approve(files); err != nil {
		return err
	}
	return repin(ctx, p, proposal, written)
}

// Commit commits what an approved proposal is made of, and nothing else.
func Commit(ctx context.Context, p *project.Project, proposal *Proposal) (world.Commit, error) {
	trailers := append([]string{"Recurve-Contract: sha256:" + proposal.Digest}, proposal.Trailers...)
	return clone.CommitPaths(ctx, p.Repo, proposal.Uncommitted, proposal.Subject+"\n\n"+strings.Join(trailers, "\n"))
}

// repin makes what the owner has just approved the base of any work that goes on. written is what the approval has added to the work tree.
func repin(ctx context.Context, p *project.Project, proposal *Proposal, written claims.Files) error {
	tree, err := p.Repo.Write(ctx, p.Tree, written)
	if err != nil {
		return err
	}
	files, err := p.Repo.List(ctx, tree)
	if err != nil {
		return err
	}
	here, err := pin.Here(ctx, p.Repo)
	if err != nil {
		return err
	}
	mark := pin.Mark{Place: here, Files: pin.FilesAt(files, proposal.Uncommitted)}
	return pin.ChangeDesk(p.Repo, func(d *pin.Desk) {
		if d.Digest, d.Approved = proposal.Digest, mark; d.Pin != nil {
			d.Pin = new(d.Pin.With(lo.Ternary(len(d.Items) > 0, mark, pin.Mark{Place: here, Done: true})))
		}
		for session, t := range d.Turns {
			t.Pin = t.Pin.With(mark)
			d.Turns[session] = t
		}
	})
}
