package receipt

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
	"github.com/recurve-go/recurve/internal/fromgit"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/report"
	"github.com/recurve-go/recurve/world"
)

// Options say which run a receipt is of, and what signs it. The zero value is the last run, and the owner's key if there is one.
type Options struct {
	Run      string
	Key      string // the file of an SSH key
	Unsigned bool
}

// An Issued is a receipt that has been made.
type Issued struct {
	Receipt Receipt `json:"-"`
	Result  Result  `json:"result"`
	Key     string  `json:"key,omitempty"` // the fingerprint of the one that signed it
	File    string  `json:"file"`          // where the latest is kept
}

func receiptFile(p *project.Project) string {
	return filepath.Join(p.Repo.CommonDir, "recurve", "receipt.json")
}

// Issue makes the receipt of a run, and keeps it as the latest.
func Issue(ctx context.Context, p *project.Project, o Options) (Issued, error) {
	if err := p.RequireOwner(); err != nil {
		return Issued{}, err
	}
	log, run, err := p.NamedRun(o.Run)
	if err != nil {
		return Issued{}, err
	}
	statement, err := statementOf(ctx, p, log, run)
	if err != nil {
		return Issued{}, err
	}
	issued := Issued{Receipt: Unsigned(statement), Result: statement.Predicate.Result, File: receiptFile(p)}
	if key := cmp.Or(o.Key, p.Approvals.SigningKey()); key != "" && !o.Unsigned {
		if issued.Receipt, issued.Key, err = sign(ctx, p, statement, key); err != nil {
			return Issued{}, fmt.Errorf("%w; name the owner's key with --key, or pass --unsigned", err)
		}
	}
	return issued, maybe.WriteFile(issued.File, append(lo.Must(json.Marshal(issued.Receipt)), '\n'), 0o644)
}

func sign(ctx context.Context, p *project.Project, s Statement, keyFile string) (_ Receipt, fingerprint string, _ error) {
	signed, err := Sign(ctx, s, keyFile)
	if err != nil {
		return signed, "", err
	}
	fingerprint = ssh.FingerprintSHA256(lo.Must(signed.Signer())) // Sign has checked it
	pinned, err := p.Approvals.Pinned()
	if pinned != nil && ssh.FingerprintSHA256(pinned) != fingerprint {
		err = fmt.Errorf("%s is not the pinned key, %s", keyFile, ssh.FingerprintSHA256(pinned))
	}
	return signed, fingerprint, err
}

// statementOf rests on the log and on the commit alone, so that it comes out the same whenever it is made again.
func statementOf(ctx context.Context, p *project.Project, log evidence.History, run *report.Run) (Statement, error) {
	if run == nil {
		return Statement{}, log.Damage
	}
	end := lo.LastOrEmpty(log.Records.Of(run.ID).Named(recurve.RunEnded))
	about, err := subjectOf(ctx, p, cmp.Or(world.Commit(end.Field("commit").Str), run.Commit))
	if err != nil {
		return Statement{}, err
	}
	return New(report.New(log, run, report.Repository{}), about, end)
}

func subjectOf(ctx context.Context, p *project.Project, commit world.Commit) (Subject, error) {
	if found, err := p.Repo.Resolve(ctx, string(commit)); err != nil || found != commit {
		return Subject{}, fmt.Errorf("this clone does not have the commit %s; fetch the run's branch", commit)
	}
	tree, err := p.Repo.RawTree(ctx, commit)
	if err != nil {
		return Subject{}, err
	}
	files, err := fromgit.Contract(ctx, p.Repo, tree)
	return Subject{Commit: commit, Tree: tree, Contract: files.Digest()}, err
}

// A Checked is a verification, with how its commit stands to HEAD.
type Checked struct {
	Verification
	IsHead     bool             `json:"is_head"`
	DamagedLog *evidence.Damage `json:"damaged_log,omitempty"` // then this clone's log was not asked
}

// Check checks the receipt in a file or, with none, the latest. signer is the file of the public key
// that must have signed it; with none, that is the pinned key, if there is one.
func Check(ctx context.Context, p *project.Project, file, signer string) (Checked, error) {
	data, err := os.ReadFile(cmp.Or(file, receiptFile(p)))
	if file == "" && errors.Is(err, fs.ErrNotExist) {
		return Checked{}, errors.New("no receipt has been made in this repository; make one with `recurve receipt`, or name a file")
	} else if err != nil {
		return Checked{}, project.Usagef("%w", err)
	}
	r, err := Open(data)
	if err != nil {
		return Checked{}, project.Usagef("%s cannot be read as a receipt: %w", cmp.Or(file, receiptFile(p)), err)
	}
	var w Witnesses
	if w.Key, err = p.OwnersKey(signer); err != nil {
		return Checked{}, err
	}
	if w.Subject, err = subjectOf(ctx, p, r.About().Commit); err != nil {
		return Checked{}, err
	}
	log, err := p.Recorder.Log.Read()
	if err == nil && log.Damage == nil {
		w.Logged, err = logged(ctx, p, log.Records, r.Run())
	}
	return Checked{r.Verify(w), w.Subject.Commit == p.Repo.Head, log.Damage}, err
}

// logged states a run as it stood at the record that a receipt names, or is nil if the log has no such record.
func logged(ctx context.Context, p *project.Project, records evidence.Records, named Run) (*Statement, error) {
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
	statement, err := statementOf(ctx, p, then, run)
	return &statement, err
}
