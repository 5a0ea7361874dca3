package jstest

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/cache"
	"github.com/recurve-go/recurve/internal/frontier/javascript"
	"github.com/recurve-go/recurve/internal/lab"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense/internal/engine"
	"github.com/recurve-go/recurve/sense/internal/runner"
	"github.com/recurve-go/recurve/world/job"
)

//go:embed harness/*.cjs
var shared embed.FS

// A harness is a project that can be run.
type harness struct {
	*project
	bench  *lab.Bench
	id     string
	stores sync.Map // by home, the folder of compiled files that holds for this tree
}

// folder holds the scripts. Runners leave alone what is under node_modules.
func (h *harness) folder() string { return filepath.Join(h.bench.Scratch("node_modules"), "recurve") }

// install writes those of the scripts that are not there as they should be.
func (h *harness) install() error {
	node, _ := exec.LookPath("node")
	id := cache.NewHasher(readerVersion, lab.Fingerprint(node))
	var err error
	for _, part := range []lo.Entry[string, fs.FS]{{Key: "harness", Value: lo.Must(fs.Sub(shared, "harness"))}, {Key: h.tool.Name, Value: h.tool.Scripts}} {
		for _, name := range lo.Must(fs.Glob(part.Value, "*")) {
			script, file := lo.Must(fs.ReadFile(part.Value, name)), filepath.Join(h.folder(), part.Key, name)
			if there, _ := os.ReadFile(file); !bytes.Equal(there, script) {
				err = errors.Join(err, os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, script, 0o600))
			}
			id.Add(string(script))
		}
	}
	h.id = id.Key()
	return err
}

func (h *harness) ID() string { return h.id }

// A plan is the Plan of harness/types.d.ts, with the secret.
type plan struct {
	engine.Invocation
	Root    string                 `json:"root"`
	Lender  string                 `json:"lender"`
	Package string                 `json:"package"`
	Args    []string               `json:"args"`
	Files   map[string]plannedFile `json:"files"`
	Compile *compilation           `json:"compile"`
	env     []string
}

type plannedFile struct {
	Source  bool       `json:"source"`
	Focused bool       `json:"focused"`
	Mark    string     `json:"mark"`
	Probes  []probe    `json:"probes"`
	Tail    string     `json:"tail"`
	Tests   []declared `json:"tests"`
}

// Job never lets the runner use the user's cache, which anyone may have written.
func (h *harness) Job(in engine.Invocation) job.Job {
	kept, ok := h.stores.Load(in.Home)
	if !ok || !in.Trace {
		return h.job(h.plan(in), job.Out+"/cache")
	}
	j := h.job(h.plan(in), kept.(string))
	j.Scratch = []string{kept.(string)}
	return j
}

func (h *harness) plan(in engine.Invocation) plan {
	s := lo.FromPtr(h.packages[in.Home].script(h.tool))
	in.Skip, in.Only = lo.CoalesceSliceOrEmpty(in.Skip), lo.CoalesceSliceOrEmpty(in.Only)
	p := plan{Invocation: in, Root: h.bench.Root(), Lender: h.bench.Repo.Root, Package: h.tool.Package, Files: map[string]plannedFile{}, env: s.env}
	if files, all := h.toRun(in, s); all || len(files) > 0 {
		p.Args = h.tool.Command(filepath.Join(h.folder(), h.tool.Name), s.options, lo.Ternary(all, s.paths, files))
	}
	for name, d := range lo.PickBy(h.digests, func(name string, _ *digest) bool { return javascript.IsSource(name) }) {
		source := h.Role(name) == runner.Source
		file := plannedFile{Source: source, Mark: mark(name), Focused: d.Focused, Tests: lo.CoalesceSliceOrEmpty(d.Tests), Probes: lo.CoalesceSliceOrEmpty(lo.Ternary(source && in.Trace, d.Probes, nil))}
		if !source || len(d.Tests) > 0 {
			file.Tail = fmt.Sprintf("\n;%s?.loaded(%s);\n", javascript.Tracer(name), lo.Must(json.Marshal(name)))
		}
		p.Files[name] = file
	}
	return p
}

func (h *harness) job(p plan, cacheFolder string) job.Job {
	command := []string{"node", filepath.Join(h.folder(), "harness", "driver.cjs")}
	if h.tool.CacheOption != "" {
		command = append(command, h.tool.CacheOption+"="+cacheFolder)
	}
	return job.Job{
		Command: command, Stdin: string(lo.Must(json.Marshal(p))),
		Env: append([]string{"RECURVE_RUN=" + job.Out, "NO_COLOR=1"}, p.env...), Read: []string{h.folder()},
	}
}

// toRun lists the test files of an invocation, or leaves that to a runner that has settings for it.
func (h *harness) toRun(in engine.Invocation, s script) (files []string, all bool) {
	skipped := lo.FilterMap(in.Skip, func(at engine.Pick, _ int) (string, bool) { return at.File, at.Name == "" })
	if len(in.Paths)+len(skipped) == 0 && h.tool.Package != "" {
		return nil, true
	}
	named := lo.Filter(in.Paths, func(name string, _ int) bool { return h.digests[name] != nil })
	found := lo.Filter(slices.Concat(h.testFiles(), h.plainScripts(in.Home, s)), func(name string, _ int) bool {
		if len(in.Paths) > 0 {
			return lo.Some(above(name), in.Paths)
		}
		return slices.Contains(above(name), in.Home) && (len(s.paths) == 0 || h.tool.Package != "" || lo.SomeBy(s.paths, func(glob string) bool {
			return lo.SomeBy(above(name), func(dir string) bool { return doublestar.MatchUnvalidated(path.Join(in.Home, glob), dir) })
		}))
	})
	return lo.Map(lo.Without(lo.Union(named, found), skipped...), func(name string, _ int) string { return path.Join(h.bench.Root(), name) }), false
}

var nodeRuns = pattern(`(^|/)test/.*\.[cm]?js$`)

// plainScripts lists the files that `node --test` runs though they declare no test. Each fails by its exit code.
func (h *harness) plainScripts(home string, s script) []string {
	if h.tool.Package != "" || h.packages[home].script(h.tool) == nil {
		return nil
	}
	return lo.Filter(h.having(runner.Support), func(name string, _ int) bool {
		named := lo.SomeBy(s.paths, func(glob string) bool { return doublestar.MatchUnvalidated(path.Join(home, glob), name) })
		within := len(s.paths) == 0 || lo.SomeBy(s.paths, func(dir string) bool { return slices.Contains(above(name), path.Join(home, dir)) })
		return javascript.IsSource(name) && len(h.digests[name].Tests) == 0 && h.Home(name) == home && (named || within && nodeRuns(name))
	})
}

// Command is for people and agents, from the repository's root.
func (h *harness) Command(s claims.Selector) string {
	home := h.Home(s.Dir)
	start := lo.FromPtr(h.packages[home].script(h.tool))
	words, paths := slices.Concat(strings.Fields(h.tool.ByHand), start.options), start.paths
	if len(start.env) > 0 {
		words = slices.Concat([]string{"env"}, start.env, words)
	}
	if s.Dir != home {
		paths = []string{strings.TrimPrefix(s.Dir, home+"/")}
	}
	// Runners and their releases differ in what they put between a suite and its members, so this takes only the last title.
	if title := lo.LastOrEmpty(strings.Split(s.Name, javascript.Separator)); title != "" && !strings.ContainsAny(title, "%$") {
		words = append(words, h.tool.NameOption+"="+regexp.QuoteMeta(title))
	}
	command := strings.Join(lo.Map(append(words, paths...), func(word string, _ int) string { return text.Word(word) }), " ")
	return lo.Ternary(home == ".", command, "(cd "+text.Word(home)+" && "+command+")")
}

func (h *harness) Advice() runner.Advice {
	return runner.Advice{
		Coverage: h.tool.ByHand + " " + h.tool.Coverage,
		Harness:  "add a mock under `__mocks__`, or a hook, an `only` or a module mock to existing tests; or change the `test` script, the runner's settings, or where an import of the tests leads",
		Offers:   "A new test's snapshot must be there already: run the test to write it, and change no other.",
	}
}
