package gotest

import (
	"path"
	"slices"
	"strings"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/cache"
	"github.com/recurve-go/recurve/internal/lab"
)

// A detail says how closely a key looks at source.
type detail string

const (
	exact   detail = "exact"
	outline detail = "outline" // blind to the bodies of points, which traces account for
)

func (p *Project) filesKey(d detail, lists ...[]string) string {
	h := cache.NewHasher()
	for _, names := range lists {
		for _, name := range names {
			if file := p.Source[name]; d == outline && file != nil && file.OnSurface() {
				h.Add(name, file.Shape)
			} else {
				h.Add(name, p.file(name).ID)
			}
		}
	}
	return h.Key()
}

// packageKey identifies what is compiled into a package.
func (p *Project) packageKey(d detail, dir string) string {
	return remember(p, string(d)+" package "+dir, func() string {
		pkg := p.Packages[dir]
		return cache.Key(p.filesKey(d, pkg.Files), p.filesKey(exact, pkg.Assets))
	})
}

// binaryKey identifies what is linked into a package's test binary.
func (p *Project) binaryKey(d detail, pkg *Package) string {
	return remember(p, string(d)+" binary "+pkg.Dir, func() string {
		h := cache.NewHasher(p.modulesKey(), pkg.Dir, p.filesKey(exact, pkg.TestFiles, pkg.TestAssets))
		for _, dir := range pkg.Linked {
			h.Add(dir, p.packageKey(d, dir))
		}
		for _, dir := range pkg.Outside {
			h.Add(remember(p, "outside "+dir, func() string { return lab.Fingerprint(dir) }))
		}
		return h.Key()
	})
}

// compilesKey identifies all that decides whether a package compiles.
func (p *Project) compilesKey(dir string) string {
	return remember(p, "compiles "+dir, func() string {
		return cache.Key(p.binaryKey(outline, p.Packages[dir]), p.packageKey(exact, dir))
	})
}

// dataKey identifies every file that a test could read as data.
func (p *Project) dataKey() string {
	return remember(p, "data", func() string {
		return lab.Key(p.bench.Files, func(name string) bool { return p.Source[name] == nil && !claims.InContract(name) })
	})
}

// readKey identifies what a test finds at a path: a file's content, a folder's names, or nothing.
func (p *Project) readKey(name string) string {
	return remember(p, "read "+name, func() string {
		file, dir := p.file(name), p.bench.Links.Resolve(name)
		h, last := cache.NewHasher(dir, file.Mode, file.ID), ""
		for _, below := range p.bench.Files.Under(dir) {
			entry, _, _ := strings.Cut(strings.TrimPrefix(below.Path, dir+"/"), "/")
			if entry != last {
				h.Add(entry)
			}
			last = entry
		}
		return h.Key()
	})
}

// recordKey identifies the inputs whose change voids every result of a package.
func (p *Project) recordKey(pkg *Package) string {
	h := cache.NewHasher(p.binaryKey(outline, pkg), lab.Key(p.bench.Files.Under(path.Join(pkg.Dir, "testdata")), nil))
	if p.runsUntraced(pkg) {
		h.Add(p.binaryKey(exact, pkg))
	}
	if pkg.Cgo || p.readsAtLoad(pkg) {
		h.Add(p.dataKey())
	}
	return h.Key()
}

// modulesKey identifies the files that choose dependencies.
func (p *Project) modulesKey() string {
	return remember(p, "modules", func() string {
		return cache.Key(p.bench.Setting, lab.Key(p.bench.Files, func(name string) bool {
			return slices.Contains([]string{"go.mod", "go.sum", "go.work", "go.work.sum", "modules.txt"}, name[strings.LastIndexByte(name, '/')+1:])
		}))
	})
}

// listKey leaves out function bodies and the contents of data files, which `go list` does not read.
func (p *Project) listKey() string {
	h := cache.NewHasher(p.modulesKey())
	for _, f := range p.bench.Files {
		switch ext := path.Ext(f.Path); {
		case p.Source[f.Path] != nil:
			h.Add(f.Path, p.Source[f.Path].Header)
		case f.IsLink() || slices.Contains([]string{".go", ".s", ".S", ".c", ".cc", ".cpp", ".h", ".m"}, ext):
			h.Add(f.Path, f.ID)
		default:
			h.Add(f.Path)
		}
	}
	return h.Key()
}
