// Package gotest measures Go tests: one instrumented binary for each package,
// run whole for the verdicts and, where it matters which test ran what, once for each test.
package gotest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/cache"
	"github.com/recurve-go/recurve/internal/lab"
	"github.com/recurve-go/recurve/world/job"
)

// A Toolchain is the go command that the user's shell would run in the repository.
type Toolchain struct {
	GOROOT, GOVERSION, GOCACHE, GOMODCACHE, GOPATH, GOENV, GOFLAGS string

	path string // the PATH of checks
}

// The user's variables that change what the go command does. Others, such as tokens, stay out of checks.
var goVariables = []string{
	"GOOS", "GOARCH", "GOAMD64", "GOARM", "GOARM64", "GOEXPERIMENT", "GODEBUG", "GOFIPS140", "GOTOOLCHAIN", "GOWORK",
	"GOPROXY", "GOPRIVATE", "GONOPROXY", "GOSUMDB", "GONOSUMDB", "GOINSECURE", "GOVCS",
	"CGO_ENABLED", "CGO_CFLAGS", "CGO_CPPFLAGS", "CGO_CXXFLAGS", "CGO_LDFLAGS", "CC", "CXX",
	"PKG_CONFIG_PATH", "LD_LIBRARY_PATH", "SDKROOT",
}

// FindToolchain asks the go command about itself, with the contract's env on top of the user's.
// Asking takes a quarter of a measurement that runs nothing, so the answer is kept while all that it rests on stays the same.
func FindToolchain(ctx context.Context, kept cache.Dir, root string, env map[string]string) (Toolchain, error) {
	program, err := exec.LookPath("go")
	if err != nil {
		return Toolchain{}, errors.New("this repository has a go.mod, but the go command is not on PATH; install Go from https://go.dev/dl")
	}
	environ := slices.Concat(os.Environ(), lo.MapToSlice(env, func(name, value string) string { return name + "=" + value }))
	const slot = "go-toolchain"
	var known struct {
		Key string
		Toolchain
	}
	if !kept.Get(slot, &known) || known.Key != known.key(program, root, environ) {
		if known.Toolchain, err = askGo(ctx, root, environ); err != nil {
			return Toolchain{}, err
		}
		// A version manager's shim, or a switch to another toolchain, may answer otherwise next time.
		if lab.Fingerprint(program) == lab.Fingerprint(known.command()) && env["PATH"] == "" {
			known.Key = known.key(program, root, environ)
			kept.Put(slot, known)
		}
	}
	t := known.Toolchain
	t.path = filepath.Join(t.GOROOT, "bin") + string(os.PathListSeparator) + lo.ValueOr(env, "PATH", os.Getenv("PATH")) // as `go test` does
	return t, errors.Join(os.MkdirAll(t.GOCACHE, 0o755), os.MkdirAll(t.GOMODCACHE, 0o755))
}

func askGo(ctx context.Context, root string, environ []string) (t Toolchain, err error) {
	result, err := job.Plain{}.Run(ctx, job.Job{
		Tree: job.Tree{Dir: root}, Env: environ,
		Command: strings.Fields("go env -json GOROOT GOVERSION GOCACHE GOMODCACHE GOPATH GOENV GOFLAGS"),
		Limit:   10 * time.Minute, // it may download the toolchain that go.mod asks for
	})
	if err != nil {
		return t, err
	}
	_, document, _ := strings.Cut(result.Output, "{")
	if !result.OK() || json.NewDecoder(strings.NewReader("{"+document)).Decode(&t) != nil {
		return t, fmt.Errorf("`go env` fails in this repository: %s", strings.TrimSpace(result.Output))
	}
	if !filepath.IsAbs(t.GOCACHE) || !filepath.IsAbs(t.GOMODCACHE) {
		return t, errors.New("the go command has no build cache or no module cache; set HOME, or GOCACHE and GOMODCACHE")
	}
	return t, nil
}

// key identifies what the go command read to give this answer.
func (t Toolchain) key(program, root string, environ []string) string {
	h := cache.NewHasher(slices.Sorted(slices.Values(lo.Filter(environ, func(pair string, _ int) bool {
		return lo.SomeBy([]string{"GO", "HOME=", "PATH=", "XDG_"}, func(prefix string) bool { return strings.HasPrefix(pair, prefix) })
	})))...)
	h.Add(lab.Fingerprint(program))
	for _, name := range []string{t.GOENV, filepath.Join(t.GOROOT, "go.env"), filepath.Join(root, "go.mod"), filepath.Join(root, "go.work")} {
		content, _ := os.ReadFile(name)
		h.Add(string(content))
	}
	return h.Key()
}

// Tools is what every job of a Go repository needs. The contract's env has the last word.
func (t Toolchain) Tools(env map[string]string) lab.Tools {
	settings, _ := os.ReadFile(t.GOENV)
	return lab.Tools{
		ID: cache.Key(t.GOVERSION, string(settings), lab.Fingerprint(t.command())),
		Env: append(lab.Inherit(lo.Without(goVariables, lo.Keys(env)...)...),
			"PATH="+t.path, "GOCACHE="+t.GOCACHE, "GOMODCACHE="+t.GOMODCACHE, "GOPATH="+t.GOPATH, "GOENV="+t.GOENV, "GOFLAGS="+t.GOFLAGS),
		Read:   []string{t.GOROOT},
		Caches: []string{t.GOCACHE, t.GOMODCACHE},
	}
}

func (t Toolchain) command() string { return filepath.Join(t.GOROOT, "bin", "go") }

const compileLimit = 30 * time.Minute

// compile runs the go command on behalf of recurve and returns its whole
// output. Such a job runs none of the tree's code, so it alone may fetch modules and write the caches.
// The job's own Command, if it has one, is a wrapper.
func (p *Project) compile(ctx context.Context, m *Module, j job.Job, args ...string) (job.Result, []byte, error) {
	var output bytes.Buffer
	j.Dir, j.Command = m.Dir, slices.Concat(j.Command, []string{p.toolchain.command()}, args)
	j.Network, j.Limit, j.Watch = true, compileLimit, &output
	j.Write = append(j.Write, p.toolchain.GOCACHE, p.toolchain.GOMODCACHE)
	j.Env = slices.Concat(j.Env, m.env(), []string{"GOGC=1000", "GOMEMLIMIT=1GiB"}) // compilers are short-lived, and collect too eagerly
	result, err := p.bench.Run(ctx, j)
	return result, output.Bytes(), err
}
