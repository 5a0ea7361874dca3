package explore

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
	"github.com/recurve-go/recurve/world/job"
)

// tryGo runs a fuzz target or a rapid test. The decoy and the falsifier's own
// tests reach the compiler as an overlay, so all trials share one checkout.
func tryGo(ctx context.Context, bench *sense.Workbench, f falsifier, decoy bool) (Trial, error) {
	t, err := f.target()
	if err != nil {
		return fault(err.Error(), ""), nil
	}
	laid := claims.Files{}
	if decoy {
		var refusal string
		if laid, refusal, err = patched(ctx, bench.Repo, bench.Tree, f.files[patchFile]); err != nil || refusal != "" {
			return fault(patchFile+" "+refusal, ""), err
		}
	}
	for name, source := range f.files {
		if strings.HasSuffix(name, "_test.go") && path.Dir(name) == "." {
			laid[path.Join(t.Dir, name)] = source
		}
	}
	flags := []string{"-trimpath=false"} // a stack must show whose code panicked
	if t.fuzzes() {
		flags = append(flags, "-fuzz=^"+t.Name+"$")
	}
	binary, failure, err := bench.BuildTest(ctx, t.Dir, laid, flags...)
	if err != nil || failure != "" {
		return fault("it does not compile", failure), err
	}
	defer os.RemoveAll(filepath.Dir(binary))
	j := t.job(f, binary, path.Join(bench.Root, f.dir))
	result, err := bench.Run(ctx, j)
	trial := t.judge(result, bench.Root)
	if err != nil || result.Worker == "" || trial.Outcome != Killed {
		return trial, err
	}
	// A test also fails on a worker that lacks a file, so its input must fail here too.
	if err := keepInputs(result.Files, filepath.Join(filepath.Dir(binary), inputsFolder)); err != nil {
		return Trial{}, err
	}
	j.Travel = job.Stays
	again, err := bench.Run(ctx, j)
	if again.Exit != result.Exit || again.TimedOut {
		trial = fault(fmt.Sprintf("%s failed on the worker %s but not here, so it is flaky or that worker lacks something", t.Name, result.Worker), trial.Output)
	}
	return trial, err
}

// inputsFolder, beside a binary, holds the inputs that it tries first.
const inputsFolder = "inputs"

func keepInputs(files map[string][]byte, dir string) error {
	err := os.MkdirAll(dir, 0o700)
	for name, input := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, filepath.Base(name)), input, 0o600))
	}
	return err
}

// patched returns the files that a decoy changes, or why it is none.
func patched(ctx context.Context, repo *world.Repo, base world.Tree, patch []byte) (_ claims.Files, refusal string, err error) {
	tree, err := repo.Apply(ctx, base, patch)
	if failure, ok := errors.AsType[*world.GitError](err); ok {
		return nil, "does not apply: " + failure.Stderr, nil
	} else if err != nil {
		return nil, "", err
	}
	changes, err := repo.Diff(ctx, base, tree)
	if err != nil {
		return nil, "", err
	}
	files := claims.Files{}
	for _, change := range changes {
		if strings.HasSuffix(change.Path, "_test.go") || claims.InContract(change.Path) {
			return nil, "changes " + change.Path + "; a decoy may break only the code under test", nil
		}
		files[change.Path] = nil
	}
	contents, err := repo.Read(ctx, lo.FilterMap(changes, func(c world.Change, _ int) (world.File, bool) { return c.New, c.New.Exists() })...)
	maps.Copy(files, contents)
	return files, "", err
}

// around brings the falsifier's seeds to the test, and a failing input back. What it writes in the tree is thrown away.
const around = `seeds=$1/testdata found=testdata/fuzz/$2 out=$3; shift 3
[ ! -d "$seeds" ] || cp -R "$seeds" . || exit 2
inputs=${1%/*}/` + inputsFolder + `
[ ! -d "$inputs" ] || { mkdir -p "$found" && cp -R "$inputs"/. "$found"; } || exit 2
"$@"; code=$?
cp "$found"/* "$out" 2>/dev/null
exit $code`

func (t target) job(f falsifier, binary, folder string) job.Job {
	command := []string{"sh", "-c", around, "falsifier", folder, t.Name, job.Out, binary, "-test.v=test2json", "-test.paniconexit0"}
	if t.fuzzes() {
		// A count, unlike a time, means the same on every machine. One worker takes the one core that a job has.
		command = append(command, "-test.run=^$", "-test.fuzz=^"+t.Name+"$", fmt.Sprintf("-test.fuzztime=%dx", t.tries),
			"-test.fuzzminimizetime=500x", "-test.parallel=1", "-test.fuzzcachedir="+job.Out+"/corpus")
	} else {
		command = append(command, "-test.run=^"+t.Name+"$", fmt.Sprint("-rapid.checks=", t.tries), "-rapid.seed=1", "-rapid.nofailfile")
	}
	return job.Job{Dir: t.Dir, Command: command, Read: []string{filepath.Dir(binary)}, Limit: f.claim.Limit(), Network: f.claim.Network, Travel: job.Travels}
}
