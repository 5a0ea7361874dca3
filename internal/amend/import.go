package amend

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/editor"
	"github.com/recurve-go/recurve/internal/fromgit"
	"github.com/recurve-go/recurve/internal/importer"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/splice"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// An Imported is what was made of another tool's ledger.
type Imported struct {
	Source  string          `json:"source"`
	Files   []string        `json:"files"`
	Goals   int             `json:"goals"`
	Guards  int             `json:"guards"`
	Folders []string        `json:"folders"` // outside .recurve, and now part of the contract
	Protect []string        `json:"protect"`
	Left    []importer.Left `json:"left"`
}

// Import adds the claims of a recurve.toml or a proofline.json, named from the root, as new suites.
// With no name, it looks in the usual places. It writes nothing if dry is set, or unless the result is a valid contract.
func Import(ctx context.Context, p *project.Project, source string, dry bool) (Imported, error) {
	files, err := p.Repo.List(ctx, p.Tree)
	if err != nil {
		return Imported{}, err
	}
	tree := workTree{ctx, p.Repo, files}
	if found := lo.Filter(importer.Usual, func(name string, _ int) bool { return tree.Has(name) }); source == "" && len(found) != 1 {
		return Imported{}, project.Usagef("the repository has %d of %s; name the file to import", len(found), text.List(importer.Usual, 3))
	} else if source == "" {
		source = found[0]
	}
	contract, err := contractToExtend(ctx, p)
	if err != nil {
		return Imported{}, err
	}
	done := Imported{Source: path.Clean(source)}
	conversion, err := importer.Convert(done.Source, tree, contract)
	if err != nil {
		return done, project.Usagef("%w", err)
	}
	written, err := importedFiles(p, conversion, contract, &done)
	if err != nil {
		return done, err
	}
	all := lo.Assign(contract.Files, written)
	done.Folders = append([]string{}, lo.Without(claims.Folders(all), claims.Folders(contract.Files)...)...)
	for _, dir := range done.Folders {
		beyond, err := tree.Read(dir)
		if all = lo.Assign(all, beyond); err != nil {
			return done, err
		}
	}
	if _, err := sense.Load(all); err != nil {
		return done, fmt.Errorf("nothing was written, as the contract would not be valid: %w", err)
	} else if dry {
		return done, nil
	}
	if err := writeAll(ctx, p, nil, written); err != nil {
		return done, err
	}
	return done, WriteSchemas(p)
}

// contractToExtend stands in for missing settings with the first ones.
func contractToExtend(ctx context.Context, p *project.Project) (*claims.Contract, error) {
	if contract, err := p.Contract(ctx); !errors.Is(err, claims.ErrNoContract) {
		return contract, err
	}
	files, err := fromgit.Contract(ctx, p.Repo, p.Tree)
	if err != nil {
		return nil, err
	}
	return sense.Load(lo.Assign(files, claims.Files{claims.SettingsFile: []byte(project.FirstSettings)}))
}

// importedFiles returns the files to write.
func importedFiles(p *project.Project, c *importer.Conversion, contract *claims.Contract, done *Imported) (claims.Files, error) {
	if len(c.Claims) == 0 {
		why := lo.Map(c.Left, func(l importer.Left, _ int) string { return l.String() })
		return nil, project.Usagef("%s has nothing that makes a claim\n%s", done.Source, strings.Join(why, "\n"))
	}
	written := claims.Files{}
	for file, suite := range lo.GroupBy(c.Claims, func(claim claims.Claim) string { return claim.File }) {
		if p.Exists(file) {
			return nil, project.Usagef("nothing was written, as %s exists; delete it to import again", file)
		}
		written[file] = editor.WithModeline(file, claims.EncodeSuite("Imported from "+text.Line(done.Source)+".", suite))
	}
	settings, err := os.ReadFile(filepath.Join(p.Repo.Root, claims.SettingsFile))
	if errors.Is(err, fs.ErrNotExist) {
		settings = editor.WithModeline(claims.SettingsFile, []byte(project.FirstSettings))
		written[claims.SettingsFile] = settings
	} else if err != nil {
		return nil, err
	}
	if done.Protect = append([]string{}, lo.Without(c.Protect, contract.Settings.Protect...)...); len(done.Protect) > 0 {
		line := "[" + strings.Join(lo.Map(slices.Concat(contract.Settings.Protect, done.Protect), func(glob string, _ int) string { return strconv.Quote(glob) }), ", ") + "]"
		if len(contract.Settings.Protect) > 0 {
			return nil, project.Usagef("nothing was written, as more paths must be protected; set `protect: %s` in %s, and import again", line, claims.SettingsFile)
		}
		written[claims.SettingsFile] = splice.AppendLine(settings, "protect: "+line)
	}
	done.Files, done.Left = written.Under(claims.Dir), append([]importer.Left{}, c.Left...)
	done.Guards = lo.CountBy(c.Claims, func(claim claims.Claim) bool { return claim.Kind == claims.Guard })
	done.Goals = len(c.Claims) - done.Guards
	return written, nil
}

// workTree shows the importer what git sees of the work tree.
type workTree struct {
	ctx   context.Context
	repo  *world.Repo
	files world.Files
}

func (t workTree) Has(name string) bool { return len(t.at(name)) > 0 }

func (t workTree) at(name string) world.Files {
	if file := t.files.Find(name); file.Exists() {
		return world.Files{file}
	}
	return lo.Ternary(name == ".", nil, t.files.Under(name))
}

func (t workTree) Read(name string) (claims.Files, error) {
	return fromgit.Files(t.ctx, t.repo, t.at(name))
}
