package project

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"
	"github.com/samber/lo"
	"golang.org/x/crypto/ssh"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/internal/evidence"
	"github.com/recurve-go/recurve/internal/receipt"
	"github.com/recurve-go/recurve/internal/report"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// ReceiptOptions say which run a receipt is of, and what signs it. The zero value is the last run, and the owner's key if there is one.
type ReceiptOptions struct {
	Run      string
	Key      string // the file of an SSH key
	Unsigned bool
}

// An Issued is a receipt that has been made.
type Issued struct {
	Receipt receipt.Receipt `json:"-"`
	Result  receipt.Result  `json:"result"`
	Key     string          `json:"key,omitempty"` // the fingerprint of the one that signed it
	File    string          `json:"file"`          // where the latest is kept
}

func (p *Project) receiptFile() string {
	return filepath.Join(p.Repo.CommonDir, "recurve", "receipt.json")
}

// Receipt makes the receipt of a run, and keeps it as the latest.
func (p *Project) Receipt(ctx context.Context, o ReceiptOptions) (Issued, error) {
	if err := p.RequireOwner(); err != nil {
		return Issued{}, err
	}
	log, run, err := p.namedRun(o.Run)
	if err != nil {
		return Issued{}, err
	}
	statement, err := p.statement(ctx, log, run)
	if err != nil {
		return Issued{}, err
	}
	issued := Issued{Receipt: receipt.Unsigned(statement), Result: statement.Predicate.Result, File: p.receiptFile()}
	if key := cmp.Or(o.Key, p.approvals.SigningKey()); key != "" && !o.Unsigned {
		if issued.Receipt, issued.Key, err = p.sign(ctx, statement, key); err != nil {
			return Issued{}, fmt.Errorf("%w; name the owner's key with --key, or pass --unsigned", err)
		}
	}
	return issued, maybe.WriteFile(issued.File, append(lo.Must(json.Marshal(issued.Receipt)), '\n'), 0o644)
}

func (p *Project) sign(ctx context.Context, s receipt.Statement, keyFile string) (_ receipt.Receipt, fingerprint string, _ error) {
	signed, err := receipt.Sign(ctx, s, keyFile)
	if err != nil {
		return signed, "", err
	}
	fingerprint = ssh.FingerprintSHA256(lo.Must(signed.Signer())) // Sign has checked it
	pinned, err := p.approvals.Pinned()
	if pinned != nil && ssh.FingerprintSHA256(pinned) != fingerprint {
		err = fmt.Errorf("%s is not the pinned key, %s", keyFile, ssh.FingerprintSHA256(pinned))
	}
	return signed, fingerprint, err
}

// statement rests on the log and on the commit alone, so that it comes out the same whenever it is made again.
func (p *Project) statement(ctx context.Context, log evidence.History, run *report.Run) (receipt.Statement, error) {
	if run == nil {
		return receipt.Statement{}, log.Damage
	}
	end := lo.LastOrEmpty(log.Records.Of(run.Number).Named(recurve.RunEnded))
	about, err := p.subject(ctx, cmp.Or(world.Commit(end.Field("commit").Str), run.Commit))
	if err != nil {
		return receipt.Statement{}, err
	}
	return receipt.New(report.New(log, run, report.Repository{}), about, end)
}

func (p *Project) subject(ctx context.Context, commit world.Commit) (receipt.Subject, error) {
	if found, err := p.Repo.Resolve(ctx, string(commit)); err != nil || found != commit {
		return receipt.Subject{}, fmt.Errorf("this clone does not have the commit %s; fetch the run's branch", commit)
	}
	tree, err := p.Repo.RawTree(ctx, commit)
	if err != nil {
		return receipt.Subject{}, err
	}
	files, err := sense.ContractFiles(ctx, p.Repo, tree)
	return receipt.Subject{Commit: commit, Tree: tree, Contract: files.Digest()}, err
}

// A CheckedReceipt is a verification, with how its commit stands to HEAD.
type CheckedReceipt struct {
	receipt.Verification
	IsHead     bool             `json:"is_head"`
	DamagedLog *evidence.Damage `json:"damaged_log,omitempty"` // then this clone's log was not asked
}

// VerifyReceipt checks the receipt in a file or, with none, the latest. signer is the file of the public key
// that must have signed it; with none, that is the pinned key, if there is one.
func (p *Project) VerifyReceipt(ctx context.Context, file, signer string) (CheckedReceipt, error) {
	data, err := os.ReadFile(cmp.Or(file, p.receiptFile()))
	if file == "" && errors.Is(err, fs.ErrNotExist) {
		return CheckedReceipt{}, errors.New("no receipt has been made in this repository; make one with `recurve receipt`, or name a file")
	} else if err != nil {
		return CheckedReceipt{}, UsageError{err}
	}
	r, err := receipt.Open(data)
	if err != nil {
		return CheckedReceipt{}, Usagef("%s cannot be read as a receipt: %w", cmp.Or(file, p.receiptFile()), err)
	}
	var w receipt.Witnesses
	if w.Key, err = p.ownersKey(signer); err != nil {
		return CheckedReceipt{}, err
	}
	if w.Subject, err = p.subject(ctx, r.About().Commit); err != nil {
		return CheckedReceipt{}, err
	}
	log, err := p.recorder.Log.Read()
	if err == nil && log.Damage == nil {
		w.Logged, err = p.logged(ctx, log.Records, r.Run())
	}
	return CheckedReceipt{r.Verify(w), w.Subject.Commit == p.Repo.Head, log.Damage}, err
}

// logged states a run as it stood at the record that a receipt names, or is nil if the log has no such record.
func (p *Project) logged(ctx context.Context, records evidence.Records, named receipt.Run) (*receipt.Statement, error) {
	if named.Record < 1 || named.Record > len(records) {
		return nil, nil
	}
	end := records[named.Record-1]
	if end.Hash() != named.Hash || end.Event != recurve.RunEnded {
		return nil, nil
	}
	then := evidence.History{Records: records[:end.Seq].Of(end.Run)}
	run, err := report.ReadRun(then, "", false)
	if run == nil {
		return nil, err
	}
	statement, err := p.statement(ctx, then, run)
	return &statement, err
}
