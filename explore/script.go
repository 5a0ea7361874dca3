package explore

import (
	"context"
	"path"
	"path/filepath"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world/job"
)

// targetVariable leads a script to its decoy.
const targetVariable = "RECURVE_FALSIFY_TARGET"

// tryScript runs a falsifier's script as its claim's probe would run.
func tryScript(ctx context.Context, bench *sense.Workbench, f falsifier, decoy bool) (Trial, error) {
	if err := f.checkScript(); err != nil {
		return fault(err.Error(), ""), nil
	}
	probe := f.claim
	probe.Probe = lo.Must(filepath.Rel(probe.Folder(), path.Join(f.dir, scriptFile)))
	j := sense.ProbeJob(probe)
	if decoy {
		j.Env = append(j.Env, targetVariable+"="+path.Join(bench.Root, f.dir, decoyFolder))
	} else { // the contract's env may set it
		j.Command = append([]string{"env", "-u", targetVariable}, j.Command...)
	}
	result, err := bench.Run(ctx, j)
	return judgeScript(result), err
}

// judgeScript is total: every way that a process can end has an outcome.
func judgeScript(result job.Result) Trial {
	switch {
	case result.OK():
		return Trial{Killed, result.Ending(), excerpt(result.Output)}
	case result.Exit == 1 && !result.TimedOut:
		return Trial{Survived, result.Ending(), excerpt(result.Output)}
	}
	return fault(result.Ending(), result.Output)
}

func fault(reason, output string) Trial { return Trial{Faulted, reason, excerpt(output)} }

func excerpt(output string) string {
	const kept = 16 << 10
	return strings.TrimRight(text.Shorten(output, kept), " \t\r\n")
}
