package gotest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/internal/cache"
	"github.com/recurve-go/recurve/world/job"
)

// A shell check may build Go programs and run them. It finds this shim before
// the go command, which lets recurve notice that, and add flags to those builds alone.
const shim = `#!/bin/sh
case " $* " in *" build "* | *" run "* | *" install "*)
	: >"$RECURVE_OUT/built"
	export GOFLAGS="$GOFLAGS $RECURVE_GOFLAGS"
esac
exec "$RECURVE_GO" "$@"
`

// Prepare readies the project for shell checks. Their writes to the build
// cache are thrown away, so without this each would compile the dependencies again.
func (p *Project) Prepare(ctx context.Context, scripts string) error {
	if len(p.Modules) == 0 {
		return nil
	}
	dir := p.bench.Scratch("shim")
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, "go"), []byte(shim), 0o700)); err != nil {
		return err
	}
	if p.bench.Unsealed || !strings.Contains(scripts, "go ") && !strings.Contains(scripts, "make") {
		return nil
	}
	if err := p.warm(ctx, "mod", "download"); err != nil {
		return err
	}
	if strings.Contains(scripts, "go vet") {
		if err := p.warm(ctx, "vet", "./..."); err != nil {
			return err
		}
	}
	return p.warm(ctx, "list", "-e", "-export", "-f={{0}}", "-buildvcs=false", "./...")
}

// warm runs a go command for its effect on the caches, once for each set of dependencies.
func (p *Project) warm(ctx context.Context, args ...string) error {
	key, done := cache.Key(append([]string{p.modulesKey()}, args...)...), false
	if p.bench.Cache.Get(key, &done) {
		return nil
	}
	p.bench.Progress("warming the build cache", 0, 0)
	for _, m := range p.Modules {
		if _, _, err := p.compile(ctx, m, job.Job{}, args...); err != nil {
			return err
		}
	}
	p.bench.Cache.Put(key, true)
	return nil
}

// Watch returns the shell check j so that [BuiltPrograms] can tell what it did.
func (p *Project) Watch(j job.Job) job.Job { return p.building(j, "") }

func (p *Project) building(j job.Job, flags string) job.Job {
	if len(p.Modules) == 0 {
		return j
	}
	dir := p.bench.Scratch("shim")
	j.Read = append(slices.Clip(j.Read), dir)
	j.Env = append(slices.Clip(j.Env), "PATH="+dir+string(os.PathListSeparator)+p.toolchain.path,
		"RECURVE_GO="+p.toolchain.command(), "RECURVE_OUT="+job.Out, "RECURVE_GOFLAGS="+flags)
	return j
}

// BuiltPrograms reports whether a watched check built a Go program.
func BuiltPrograms(result job.Result) bool { return lo.HasKey(result.Files, "built") }

// Profile runs a shell check again, with the programs that it builds
// instrumented, and returns the coverage of those that exited normally.
func (p *Project) Profile(ctx context.Context, j job.Job) ([]byte, error) {
	var patterns []string
	for _, m := range p.Modules {
		if pkg, ok := lo.Find(m.Packages, func(pkg *Package) bool { return pkg.Matched }); ok {
			below, _ := filepath.Rel(m.Dir, pkg.Dir)
			patterns = append(patterns, strings.TrimSuffix(pkg.ImportPath, "/"+below)+"/...")
		}
	}
	j = p.building(j, "-cover -coverpkg="+strings.Join(patterns, ","))
	j.Env, j.Travel = append(j.Env, "GOCOVERDIR="+job.Out), job.Strictly
	dir, err := os.MkdirTemp(p.bench.Scratch(""), "counters-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	wrapper, err := p.forCover(ctx, dir, nil)
	if err != nil {
		return nil, err
	}
	if len(wrapper) > 0 {
		j.Command, j.Travel, j.Read = append(wrapper, j.Command...), job.Stays, append(j.Read, dir)
	}
	result, err := p.bench.Run(ctx, j)
	if err != nil {
		return nil, err
	}
	for name, data := range result.Files {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			return nil, err
		}
	}
	converted, _, err := p.compile(ctx, p.Modules[0], job.Job{Read: []string{dir}}, "tool", "covdata", "textfmt", "-i="+dir, fmt.Sprintf("-o=%s/profile", job.Out))
	return converted.Files["profile"], err
}

// Trace reads a profile from [Project.Profile]. One that does not parse covers nothing.
func (p *Project) Trace(profile []byte) frontier.Trace {
	trace, _ := p.Surface.Trace(profile, p.Dirs())
	return trace
}
