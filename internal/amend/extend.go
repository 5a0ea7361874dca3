// Package amend is each way in which the contract of the work tree is made, extended and approved.
package amend

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/editor"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/sense"
)

// An Addition is what a command has added to the contract.
type Addition struct {
	ID    string   `json:"id"`
	Suite string   `json:"suite"` // the file that declares the claim
	Files []string `json:"files"` // other files, all new
}

// An extension is new files for a claim, and perhaps the claim itself.
type extension struct {
	claim claims.Claim
	isNew bool
	files claims.Files
}

// extend writes what plan returns, once the contract is known to be valid with it. After an error the files are as they were.
func extend(ctx context.Context, p *project.Project, plan func(*claims.Contract) (extension, error)) (_ Addition, err error) {
	// Of two commands at once, the later would write over the other's claim.
	lock := flock.New(filepath.Join(p.Repo.Cache, "contract.lock"))
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return Addition{}, err
	}
	defer lock.Close()
	if p.Tree, err = p.Repo.Snapshot(ctx); err != nil {
		return Addition{}, err
	}
	contract, err := p.Contract(ctx)
	if err != nil {
		return Addition{}, err
	}
	e, err := plan(contract)
	if err != nil {
		return Addition{}, err
	}
	suite, err := extendedSuite(p, e)
	if err != nil {
		return Addition{}, err
	}
	if _, err := sense.Load(lo.Assign(contract.Files, e.files, suite)); err != nil {
		if fault, ok := errors.AsType[*claims.Error](err); ok { // its line is in no file yet
			err = project.Usagef("nothing was written, as %s; %s", fault.Problem, fault.Fix)
		}
		return Addition{}, err
	}
	added := Addition{e.claim.ID, e.claim.File, append([]string{}, e.files.Under(".")...)}
	if name, taken := lo.Find(added.Files, p.Exists); taken {
		return Addition{}, project.Usagef("nothing was written, as %s exists; move it away, or pick another name", name)
	}
	if err := WriteSchemas(p); err != nil {
		return Addition{}, err
	}
	if err := writeAll(ctx, p, e.files, suite); err != nil {
		return Addition{}, err
	}
	p.Tree, err = p.Repo.Snapshot(ctx)
	return added, err
}

// extendedSuite starts from the bytes on disk, since git may have changed the line ends of those in the tree.
func extendedSuite(p *project.Project, e extension) (claims.Files, error) {
	if !e.isNew {
		return nil, nil
	}
	file := e.claim.File
	data, err := os.ReadFile(filepath.Join(p.Repo.Root, file))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	data, err = claims.Append(file, data, e.claim)
	return claims.Files{file: editor.WithModeline(file, data)}, err
}
