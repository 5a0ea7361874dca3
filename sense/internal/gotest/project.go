package gotest

import (
	"context"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/samber/lo"
	"golang.org/x/sync/errgroup"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/frontier/golang"
	"github.com/recurve-go/recurve/internal/lab"
	"github.com/recurve-go/recurve/world"
)

// A Project is the Go code of one tree. Without a go.mod it is empty.
type Project struct {
	Modules  []*Module
	Packages map[string]*Package     // by folder
	Source   map[string]*golang.File // by path; all but what the go command ignores
	Surface  *golang.Surface

	bench     *lab.Bench
	toolchain Toolchain
	measured  map[string]*task // the last measurement of each package
	memo      sync.Map
	work      tally

	splitFailed atomic.Bool
}

// HasModule reports whether a tree has Go code to measure.
func HasModule(files world.Files) bool { return slices.ContainsFunc(files, isModuleFile) }

func isModuleFile(f world.File) bool {
	return strings.HasSuffix(f.Path, "go.mod") && path.Base(f.Path) == "go.mod" && !golang.Ignored(f.Path)
}

// Open reads a tree's source and packages. previous, which may be nil, only saves time.
func Open(ctx context.Context, bench *lab.Bench, toolchain Toolchain, previous *Project) (*Project, error) {
	p := &Project{bench: bench, toolchain: toolchain, Packages: map[string]*Package{}, Source: map[string]*golang.File{}, measured: map[string]*task{}}
	if HasModule(bench.Files) {
		if err := p.readSource(ctx, previous); err != nil {
			return nil, err
		}
		if err := p.list(ctx); err != nil {
			return nil, err
		}
	}
	p.Surface = golang.NewSurface(p.files(slices.Sorted(maps.Keys(p.Source))))
	return p, nil
}

// file returns what a path holds, through any links.
func (p *Project) file(name string) world.File {
	f := p.bench.Files.Find(p.bench.Links.Resolve(name))
	if strings.HasPrefix(f.Path, claims.SealedDir+"/") { // no checkout has it
		f = world.File{}
	}
	f.Path = name
	return f
}

func (p *Project) read(ctx context.Context, names ...string) (map[string][]byte, error) {
	files := lo.Map(names, func(name string, _ int) world.File { return p.file(name) })
	return p.bench.Repo.Read(ctx, lo.Filter(files, func(f world.File, _ int) bool { return f.Exists() })...)
}

// readSource parses only the files that have changed since any earlier measurement.
func (p *Project) readSource(ctx context.Context, previous *Project) error {
	const key = "go-source-2"
	var known map[string]*golang.File
	if previous != nil {
		known = previous.Source
	} else if !p.bench.Cache.Get(key, &known) {
		known = nil
	}
	var changed []string
	for _, f := range p.bench.Files {
		if !strings.HasSuffix(f.Path, ".go") || golang.Ignored(f.Path) {
			continue
		}
		if f.IsLink() {
			f = p.file(f.Path)
		}
		if file := known[f.Path]; file != nil && file.Blob == f.ID {
			p.Source[f.Path] = file
		} else {
			changed = append(changed, f.Path)
		}
	}
	const batch = 200
	parsed := make([]*golang.File, len(changed))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for start := 0; start < len(changed); start += batch {
		names := changed[start:min(start+batch, len(changed))]
		group.Go(func() error {
			contents, err := p.read(ctx, names...)
			for i, name := range names {
				parsed[start+i] = golang.Parse(name, p.file(name).ID, contents[name])
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for _, file := range parsed {
		p.Source[file.Path] = file
	}
	// Within one process a few files are not worth writing them all again.
	if len(changed) > 0 && (previous == nil || len(changed) > batch) {
		p.bench.Cache.Put(key, p.Source)
	}
	return nil
}

// files returns those of the named files that are parsed.
func (p *Project) files(names []string) []*golang.File {
	return lo.Compact(lo.Map(names, func(name string, _ int) *golang.File { return p.Source[name] }))
}

// A Test is a function that `go test` runs.
type Test struct {
	File *golang.File
	*golang.Decl
}

// tests is the roll of a package: every test that is expected to run.
func (p *Project) tests(pkg *Package) []Test {
	var tests []Test
	for _, file := range p.files(pkg.TestFiles) {
		for i := range file.Decls {
			if file.Decls[i].Test {
				tests = append(tests, Test{file, &file.Decls[i]})
			}
		}
	}
	return lo.UniqBy(tests, func(t Test) string { return t.Name() })
}

// Unmeasurable says why a file's functions cannot be traced, or "" if they can.
func (p *Project) Unmeasurable(file *golang.File) string {
	pkg := p.Packages[path.Dir(file.Path)]
	switch {
	case file.Error != "":
		return "does not parse"
	case p.moduleOf(path.Dir(file.Path)) == nil:
		return "in no Go module"
	case pkg == nil || !slices.Contains(pkg.Files, file.Path):
		return "not built on this platform"
	}
	return ""
}

// Dirs gives the folder of each import path of the tree.
func (p *Project) Dirs() map[string]string {
	return remember(p, "dirs", func() map[string]string {
		return lo.MapEntries(p.Packages, func(dir string, pkg *Package) (string, string) { return pkg.ImportPath, dir })
	})
}

// remember computes a fact about the project once.
func remember[T any](p *Project, key string, compute func() T) T {
	once, _ := p.memo.LoadOrStore(key, sync.OnceValue(compute))
	return once.(func() T)()
}
