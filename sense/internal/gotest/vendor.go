package gotest

import (
	"context"
	"path"
	"slices"

	"golang.org/x/mod/modfile"

	"github.com/recurve-go/recurve/world/job"
)

// Vendored reports whether `go mod vendor` would leave the tree's vendor folders,
// if it has any, as they are. It fills them from modules that go.sum vouches for.
func (p *Project) Vendored(ctx context.Context) (bool, error) {
	for _, m := range p.Modules {
		if len(p.bench.Files.Under(path.Join(m.Dir, "vendor"))) == 0 {
			continue
		}
		name := path.Join(m.Dir, "go.mod")
		contents, err := p.read(ctx, name)
		if err != nil {
			return false, err
		}
		// Nothing vouches for a replacement that is a folder.
		file, err := modfile.Parse(name, contents[name], nil)
		if err != nil || slices.ContainsFunc(file.Replace, func(r *modfile.Replace) bool { return r.New.Version == "" }) {
			return false, nil
		}
		p.bench.Settle()
		result, _, err := p.compile(ctx, m, job.Job{Tree: job.Tree{Audit: true}}, "mod", "vendor")
		if p.bench.Settle(); err != nil || !result.OK() || len(result.Changed) > 0 {
			return false, err
		}
	}
	return true, nil
}
