package gotest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/cache"
)

// A binary is a package's built tests, or the reason why there are none.
type binary struct {
	Key        string
	Path       string
	Checksum   uint32
	Exposed    bool              // it can tell which package variables have changed
	Error      string            // the package, or one that it needs, does not build
	Uncompiled map[string]string // the tests that were left out, with the compiler's words
	Collateral []string          // those of them that have no error of their own, or assert nothing
	Mute       []string          // those of them that assert nothing

	pkg     *Package
	flavour flavour
	repair  *repair
	bare    bool // it failed to build with the files that tell which variables have changed, which may be why
}

// keptBinaries bounds the disk that binaries take between measurements.
const keptBinaries = 4 << 30

// build returns a binary for each package, reusing those that are still exactly right.
func (p *Project) build(ctx context.Context, f flavour, packages []*Package) (map[*Package]*binary, error) {
	binaries, missing := map[*Package]*binary{}, map[string][]*binary{}
	for _, pkg := range packages {
		exposed := f.traced && p.exposed()[pkg.Dir]
		dir, key := p.binaryDir(f, pkg), cache.Key(p.binaryKey(exact, pkg), string(witnessSource(pkg.Name, f.secret)), lo.Ternary(exposed, stateHarness, ""))
		b := &binary{}
		if f.overlay != nil || !dir.Get("about", b) || b.Key != key || b.Checksum != cache.Checksum(b.Path) {
			// Code that reads os.Args expects the name that `go test` gives.
			b = &binary{Key: key, Exposed: exposed, Path: dir.Path(path.Base(pkg.ImportPath) + ".test"), Error: p.moduleOf(pkg.Module).Error}
			if b.Error == "" {
				missing[pkg.Module] = append(missing[pkg.Module], b)
			}
		}
		b.pkg, b.flavour, b.repair, binaries[pkg] = pkg, f, &repair{}, b
	}
	for module, pending := range missing {
		p.bench.Progress("building test binaries", 0, len(pending))
		p.bench.Settle()
		for len(pending) > 0 {
			var err error
			if pending, err = p.link(ctx, p.moduleOf(module), f, pending); err != nil {
				return nil, err
			}
		}
	}
	return binaries, nil
}

func (p *Project) binaryDir(f flavour, pkg *Package) cache.Dir {
	return cache.Dir(filepath.Join(p.bench.Scratch("binaries"), cache.Key(f.name, pkg.Dir, fmt.Sprint(p.bench.Unsealed))))
}

// link runs the go command once, and returns the binaries that are worth another try.
func (p *Project) link(ctx context.Context, m *Module, f flavour, pending []*binary) (again []*binary, err error) {
	work := p.bench.Scratch("link")
	defer os.RemoveAll(work)
	var lists overlay
	if f.traced && !lo.SomeBy(pending, func(b *binary) bool { return b.bare }) {
		lists = p.variableLists()
	}
	packages := lo.Map(pending, func(b *binary, _ int) *Package { return b.pkg })
	split := f.traced && p.splits(packages)
	args, err := p.linkArgs(work, f, f.flags(m, packages), pending)
	if err != nil {
		return nil, err
	}
	j, err := p.linkJob(ctx, work, f, lists, split)
	if err != nil {
		return nil, err
	}
	result, output, err := p.compile(ctx, m, j, args...)
	if err != nil || split && p.giveUpSplit(output) {
		return pending, err
	}
	report := readBuild(output)
	var bystanders []*binary
	for _, b := range pending {
		built, err := p.collect(b, filepath.Join(work, p.bench.Root(), b.pkg.Dir, ".test"), report)
		if err != nil {
			return nil, err
		}
		if built {
			continue
		}
		culprit := report.failedIn[b.pkg.ImportPath]
		if len(pending) > 1 && culprit != "" && !m.buildsFor(b.pkg, culprit) {
			bystanders = append(bystanders, b)
			continue
		}
		text, diagnostics := p.diagnose(m, report.failure(b.pkg.ImportPath))
		if len(diagnostics) == 0 {
			if diagnostics, err = p.importsOf(ctx, b, culprit, text); err != nil {
				return nil, err
			}
		}
		if retry, err := p.mend(ctx, b, diagnostics); err != nil {
			return nil, err
		} else if retry {
			again = append(again, b)
			continue
		}
		if b.Exposed || len(lists) > 0 {
			b.Exposed, b.bare, again = false, true, append(again, b)
			continue
		}
		b.Error = lo.CoalesceOrEmpty(text, fmt.Sprintf("the go command built no test binary (%s)", result.Ending()))
	}
	// With coverage on, one failed build fails every package of the command.
	if len(bystanders) < len(pending) {
		return append(again, bystanders...), nil
	}
	for _, b := range bystanders {
		alone, err := p.link(ctx, m, f, []*binary{b})
		if err != nil {
			return nil, err
		}
		again = append(again, alone...)
	}
	return again, nil
}

// collect moves a linked binary to its place.
func (p *Project) collect(b *binary, linked string, report buildReport) (bool, error) {
	dir := p.binaryDir(b.flavour, b.pkg)
	if len(b.pkg.TestFiles) == 0 {
		if report.passed[b.pkg.ImportPath] {
			dir.Put("about", b)
		}
		return report.passed[b.pkg.ImportPath], nil
	}
	if _, err := os.Lstat(linked); err != nil {
		return false, nil
	}
	if err := errors.Join(os.RemoveAll(string(dir)), os.MkdirAll(string(dir), 0o700), os.Rename(linked, b.Path)); err != nil {
		return false, err
	}
	b.Checksum, b.Uncompiled = cache.Checksum(b.Path), b.repair.uncompiled(p.tests(b.pkg))
	b.Mute = lo.FilterMap(p.tests(b.pkg), func(t Test, _ int) (string, bool) {
		return t.Name(), b.Uncompiled[t.Name()] != "" && !p.asserts(b.pkg, t)
	})
	b.Collateral = lo.FilterMap(p.tests(b.pkg), func(t Test, _ int) (string, bool) {
		return t.Name(), b.Uncompiled[t.Name()] != "" && (!lo.Some(b.repair.atFault, []string{t.Name(), t.File.Path}) || slices.Contains(b.Mute, t.Name()))
	})
	dir.Put("about", b)
	p.work.add(&p.work.Built, 1)
	return true, nil
}
