package gotest

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/internal/frontier/golang"
	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/world/job"
)

// A Selection is the tests of one package that claims name.
type Selection struct {
	Limits  map[string]time.Duration // how long each may run
	Network bool
	Doubted bool // it is measured afresh
	Brief   bool // the tests are known to take next to no time
	// Slot keeps apart the results of selections that take turns, so that neither evicts the other.
	Slot string

	watch   bool     // the tests are expected to have children
	spare   []string // the tests that only say which variables they would have found unchanged
	observe string   // the test that says which it left unchanged
}

func (s Selection) names() []string { return slices.Sorted(maps.Keys(s.Limits)) }

// A session is one process of a test binary.
type session struct {
	outcomes map[string]Outcome // one for each test that was asked for
	ended    []string           // if the process did not reach its witness: the tests to blame
	inputs   inputs
	changed  []string            // the files of the tree that it altered
	steady   map[string][]string // for each test that was spared or observed, the variables that were as at the start
}

// inputs is what a session was seen to depend on.
type inputs struct {
	Trace frontier.Trace
	Reads []string
	// Spawned is set if it had children, which may have run the binary again, or looked for any name.
	Spawned bool
	Unseen  bool // it crashed, or had children that nothing watched, so it may depend on anything
	Asked   bool // it asked for line numbers
}

// counters is where a test binary that its tests start again leaves its trace, as under `go test -cover`. The witness makes it.
const counters = job.Out + "/counters"

// run starts the binary once, for the named tests of the selection.
func (p *Project) run(ctx context.Context, b *binary, s Selection, names []string, extra job.Job) (session, error) {
	stoppable, stop := context.WithCancel(ctx)
	defer stop()
	longest := lo.Max(lo.Map(names, func(name string, _ int) time.Duration { return s.Limits[name] }))
	t := newTranscript(b.flavour.secret, func(test string) time.Duration { return lo.ValueOr(s.Limits, test, longest) }, stop)
	sooner := lo.PickBy(lo.PickByKeys(s.Limits, names), func(_ string, limit time.Duration) bool { return limit < longest })
	t.pace.Within, t.pace.Failure = longest, failureLine()
	t.pace.Steps = []job.Step{{Line: startLine(), Within: longest, Sooner: sooner}, {Line: stopLine(), Within: longest}}

	run, skip := p.filter(b, names)
	short := fmt.Sprint(slices.Contains(strings.Fields(p.toolchain.GOFLAGS), "-short"))
	command := append([]string{b.Path, "-test.v=test2json", "-test.paniconexit0", "-test.run=" + run, "-test.skip=" + skip, "-test.short=" + short}, extra.Command...)
	env := slices.Concat(p.moduleOf(b.pkg.Module).env(), extra.Env, []string{folderVariable + "=" + filepath.Join(p.bench.Root(), b.pkg.Dir)})
	if s.watch {
		env = append(env, watchVariable+"="+p.bench.Root())
	}
	if b.Exposed {
		env = append(env, spareVariable+"="+strings.Join(s.spare, " "), observeVariable+"="+s.observe)
	}
	if b.flavour.traced {
		command = append(command, "-test.coverprofile="+job.Out+"/profile", "-test.testlogfile="+job.Out+"/log", "-test.gocoverdir="+counters)
		env = append(env, golang.ChildVariable+"="+counters)
	}
	result, err := p.bench.Run(stoppable, job.Job{
		Tree: extra.Tree, Dir: b.pkg.Dir, Command: command, Env: env, Network: s.Network, Brief: s.Brief,
		Scratch: []string{filepath.Dir(b.Path)}, Watch: t, Started: t.begin,
		Travel: max(extra.Travel, job.Travels), Pace: &t.pace, Builds: s.watch || p.mentions(b.pkg, "exec.Command") || p.mentions(b.pkg, "exec.CommandContext"),
	})
	unfinished := t.end()
	if ctx.Err() != nil || err != nil && t.expired == nil {
		return session{}, lo.CoalesceOrEmpty(ctx.Err(), err)
	}
	done := t.judge(result, names, unfinished, p.hasTestMain(b.pkg))
	if t.witnessed && len(t.tests) == 0 && p.silencesTests(b.pkg) {
		done.ended = nil
		done.judgeByExit(result)
	}
	if result.Fault != "" {
		done.void(result.Fault)
	}
	setsFlags := p.mentions(b.pkg, "flag.Set") || p.hasTestMain(b.pkg) && p.mentions(b.pkg, "os.Args")
	if t.witnessed && t.flags != flagsSum(run, skip, short) && !setsFlags {
		done.distrust("the code under test has changed the flags that pick which tests run")
	}
	if done.changed, done.steady = result.Changed, t.steady; t.moved {
		done.changed = append(done.changed, path.Join(b.pkg.Dir, Moved))
	}
	for name, o := range done.outcomes {
		o.Output = logLine().ReplaceAllString(o.Output, "${1}"+strings.ReplaceAll(strings.TrimPrefix(b.pkg.Dir+"/", "./"), "$", "$$")+"$2")
		done.outcomes[name] = o
	}
	profile, traced := result.Files["profile"]
	done.inputs.Trace, err = p.Surface.Trace(profile, p.moduleOf(b.pkg.Module).Dirs)
	done.inputs.Asked = p.Surface.Asked(done.inputs.Trace)
	done.inputs.Reads, done.inputs.Spawned = lo.Union(p.reads(b.pkg, result.Files["log"]), t.opened), t.spawned
	// With its index, git tells which files have changed without opening them.
	askedGit := slices.Contains(t.opened, ".git/index")
	done.inputs.Unseen = !traced || err != nil || t.spawned && (!t.watched || askedGit) || !t.witnessed
	return done, nil
}

// Moved, as the name of a changed file, says that the package's tests began in another folder.
const Moved = "(folder)"

// logLine is how the testing package starts a message: a file's name without its folder.
var logLine = lazy.Regexp(`(?m)^(\s+)([\w.-]+_test\.go:\d+: )`)

func (p *Project) hasTestMain(pkg *Package) bool { return len(p.helpers(pkg)["TestMain"]) > 0 }

// filter picks tests by the shorter of two lists, since one argument has a limit of length.
func (p *Project) filter(b *binary, names []string) (run, skip string) {
	pkg, canary := b.pkg, canaryName(b.flavour.secret)
	subtests, whole := lo.FilterReject(names, func(name string, _ int) bool { return strings.Contains(name, "/") })
	roll := remember(p, "roll "+pkg.Dir, func() []string { return lo.Map(p.tests(pkg), func(t Test, _ int) string { return t.Name() }) })
	if len(subtests) == 0 && len(whole) > len(roll)/2 && whole[0] != canary {
		return "", "^(" + strings.Join(append(lo.Without(roll, whole...), canary), "|") + ")$"
	}
	patterns := []string{"^(" + strings.Join(append(whole, witnessName), "|") + ")$"}
	for _, name := range subtests {
		patterns = append(patterns, "^"+strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^")+"$")
	}
	return strings.Join(patterns, "|"), ""
}

// reads lists the paths of the tree that the testing package saw opened or looked at.
func (p *Project) reads(pkg *Package, log []byte) []string {
	var names []string
	dir := filepath.Join(p.bench.Root(), pkg.Dir)
	for line := range bytes.Lines(log) {
		op, name, _ := strings.Cut(strings.TrimSuffix(string(line), "\n"), " ")
		if !filepath.IsAbs(name) {
			name = path.Join(dir, name)
		}
		if op == "chdir" {
			dir = name
		}
		if name, ok := p.inTree(name); ok && (op == "open" || op == "stat" || op == "chdir") {
			names = append(names, name)
		}
	}
	return lo.Uniq(names)
}
