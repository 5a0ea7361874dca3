package project

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2/maybe"
	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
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
func (p *Project) extend(ctx context.Context, plan func(*claims.Contract) (extension, error)) (_ Addition, err error) {
	// Of two commands at once, the later would write over the other's claim.
	lock := flock.New(filepath.Join(p.Repo.Cache, "contract.lock"))
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return Addition{}, err
	}
	defer lock.Close()
	if p.tree, err = p.Repo.Snapshot(ctx); err != nil {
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
	suite, err := p.extendedSuite(e)
	if err != nil {
		return Addition{}, err
	}
	if _, err := sense.Load(lo.Assign(contract.Files, e.files, suite)); err != nil {
		if fault, ok := errors.AsType[*claims.Error](err); ok { // its line is in no file yet
			err = Usagef("nothing was written, as %s; %s", fault.Problem, fault.Fix)
		}
		return Addition{}, err
	}
	added := Addition{e.claim.ID, e.claim.File, append([]string{}, e.files.Under(".")...)}
	if name, taken := lo.Find(added.Files, p.exists); taken {
		return Addition{}, Usagef("nothing was written, as %s exists; move it away, or pick another name", name)
	}
	if err := p.WriteSchemas(); err != nil {
		return Addition{}, err
	}
	if err := p.writeAll(ctx, e.files, suite); err != nil {
		return Addition{}, err
	}
	p.tree, err = p.Repo.Snapshot(ctx)
	return added, err
}

// extendedSuite starts from the bytes on disk, since git may have changed the line ends of those in the tree.
func (p *Project) extendedSuite(e extension) (claims.Files, error) {
	if !e.isNew {
		return nil, nil
	}
	file := e.claim.File
	data, err := os.ReadFile(filepath.Join(p.Repo.Root, file))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	data, err = claims.Append(file, data, e.claim)
	return claims.Files{file: claims.WithModeline(file, data)}, err
}

// writeAll changes a suite that exists last, and takes new files away again if anything fails.
func (p *Project) writeAll(ctx context.Context, files, suite claims.Files) error {
	old := lo.PickBy(suite, func(name string, _ []byte) bool { return p.exists(name) })
	fresh := lo.Assign(files, lo.OmitByKeys(suite, lo.Keys(old)))
	err := errors.Join(p.requireVisible(ctx, lo.Keys(old)), p.write(ctx, fresh))
	if err == nil {
		err = p.put(old)
	}
	for _, name := range lo.Ternary(err == nil, nil, fresh.Under(".")) {
		for name != claims.Dir && os.Remove(filepath.Join(p.Repo.Root, name)) == nil {
			name = path.Dir(name)
		}
	}
	return err
}

// put replaces files of the work tree, each in one step.
func (p *Project) put(files claims.Files) error {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		at := filepath.Join(p.Repo.Root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(at), 0o755), maybe.WriteFile(at, files[name], 0o644)); err != nil {
			return err
		}
	}
	return nil
}

// WriteSchemas gives editors this release's schemas. Git ignores them, so no contract changes.
func (p *Project) WriteSchemas() error {
	if !p.exists(claims.SettingsFile) {
		return claims.ErrNoContract
	}
	return p.put(claims.SchemaFiles())
}
