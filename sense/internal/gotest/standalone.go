package gotest

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/lab"
	"github.com/recurve-go/recurve/world/job"
)

// On returns the project on another bench, whose tree has the same Go code.
func (p *Project) On(bench *lab.Bench) *Project {
	return &Project{Modules: p.Modules, Packages: p.Packages, Source: p.Source, Surface: p.Surface, bench: bench, toolchain: p.toolchain}
}

// Standalone links the tests of the package in dir, with no harness, and with
// files in place of the tree's; nil stands for no file. The binary is in the
// folder work, which the caller removes. If there is none, failure says why.
func (p *Project) Standalone(ctx context.Context, dir string, files map[string][]byte, work string, flags ...string) (binary, failure string, err error) {
	m := p.moduleOf(dir)
	if m == nil {
		return "", dir + " is in no Go module", nil
	}
	flag, err := overlay(files).write(work, p.bench.Root())
	if err != nil {
		return "", "", err
	}
	binary = filepath.Join(work, "standalone.test")
	args := slices.Concat([]string{"test", "-c", "-vet=off", "-buildvcs=false", "-o", binary, flag}, flags, []string{"./" + lo.Must(filepath.Rel(m.Dir, dir))})
	result, output, err := p.compile(ctx, m, job.Job{Write: []string{work}}, args...)
	if _, missing := os.Stat(binary); err != nil || result.OK() && missing == nil {
		return binary, "", err
	}
	text, _ := p.diagnose(m, string(output))
	return "", lo.CoalesceOrEmpty(strings.TrimSpace(text), result.Ending()), nil
}
