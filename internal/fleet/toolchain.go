package fleet

import (
	"context"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/paths"
	"github.com/recurve-go/recurve/world/job"
)

// A toolchain is a program whose version decides which workers may take a job.
type toolchain struct {
	Name, Version string
	InTree        bool // as the Python of a virtual environment is
}

func (t toolchain) String() string { return strings.TrimSuffix(t.Name, "3") + t.Version }

var knownToolchains = []string{"go", "node", "python3"}

const askVersions = `for name; do
	case $name in go) flags="env GOVERSION" ;; python3) flags="-I -S -V" ;; *) flags=--version ;; esac
	echo "$name $("$name" $flags 2>/dev/null | head -n 1) @$(command -v "$name")"
done`

var versionLine = regexp.MustCompile(`(?m)^(\w+) [^\d@\n]*(\d+\.\d+[\w.]{0,20}).*? @(.*)$`)

// findToolchains asks the named programs for their versions, where j would run. It leaves out those that do not answer.
func findToolchains(ctx context.Context, r job.Runner, j job.Job, names []string) ([]toolchain, error) {
	if len(names) == 0 {
		return nil, nil
	}
	j.Tree.Audit, j.Tree.Collect, j.Watch, j.Started, j.Stdin, j.Dir = false, nil, nil, nil, "", ""
	j.Command, j.Limit = slices.Concat([]string{"/bin/sh", "-c", askVersions, "sh"}, names), time.Minute
	result, err := r.Run(ctx, j)
	return lo.Map(versionLine.FindAllStringSubmatch(result.Output, -1), func(match []string, _ int) toolchain {
		return toolchain{match[1], match[2], paths.Within(match[3], j.Tree.At)}
	}), err
}

// queue names the task queue of the workers that have this platform and these toolchains.
func (s *Site) queue(toolchains []toolchain) string {
	return s.Name + "-" + strings.ReplaceAll(describe(toolchains), " ", "-")
}

func describe(toolchains []toolchain) string {
	words := lo.Map(toolchains, func(t toolchain, _ int) string { return t.String() })
	return strings.Join(append([]string{runtime.GOOS + "-" + runtime.GOARCH}, words...), " ")
}

// subsets lists every need that a worker with these toolchains can meet.
func subsets(all []toolchain) [][]toolchain {
	return lo.Times(1<<len(all), func(bits int) []toolchain {
		return lo.Filter(all, func(_ toolchain, i int) bool { return bits>>i&1 == 1 })
	})
}
