package gotest

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/internal/cache"
)

// A record is the last measurement of a package, with what each test depended on.
type record struct {
	Key   string // if this changes, nothing below holds
	Own   string // the package's own source, which vet must see again if it changes
	Tests map[string]*entry
	// Rest is what the tests depended on together and none did alone; or, while some are pooled, all of it.
	Rest inputs
	// Changed lists the files of the tree that the tests altered.
	Changed []string
	// Slow is true for the tests that are worth running apart, and false for those that were found to need the others.
	// It only guides what is tried, so it outlives Key.
	Slow map[string]bool

	// What the inputs were. On disk, traces index Points rather than the surface.
	Points     []pointAt
	Reads      map[string]string
	Everything string
	Spawning   string // what a test with children depends on, beside its reads
}

type entry struct {
	Outcome Outcome
	Alone   Verdict
	Inputs  inputs
	// Isolated is about the code as it was then, which a later tree no longer shows.
	Isolated bool
	Pooled   bool // it has not run alone, so Rest stands in for its inputs
	// Steady is set if, alone, it touched no shared state but Variables, and left those as they were.
	Steady    bool
	Variables []string

	// Not stored.
	ran   bool
	solo  bool // it ran alone just now
	loose bool // and then touched no shared state but variables
}

type pointAt struct {
	ID, Text string
	Line     int
}

func (t *task) slot() string { return cache.Key("go-record-2", t.pkg.Dir, t.Slot) }

func (r *record) inputs() []*inputs {
	return append(lo.MapToSlice(r.Tests, func(_ string, e *entry) *inputs { return &e.Inputs }), &r.Rest)
}

func (p *Project) selectionKey(pkg *Package, s Selection) string {
	h := cache.NewHasher(p.recordKey(pkg))
	for _, name := range s.names() {
		h.Add(name, fmt.Sprint(s.Limits[name]))
	}
	return h.Key()
}

func (p *Project) spawningKey(pkg *Package) string {
	return p.binaryKey(exact, pkg) + remember(p, "names", func() string {
		h := cache.NewHasher(string(p.bench.Head), p.dataKey()) // a child can learn a file's size without opening it
		for _, f := range p.bench.Files {
			if f.Path != claims.LedgerFile {
				h.Add(f.Path, f.Mode, p.bench.Links[f.Path])
			}
		}
		return h.Key()
	})
}

// adopt fits a stored record to this tree, and returns it with a test for inputs that have changed since; or nil.
func (p *Project) adopt(t *task, r *record) (*record, func(in inputs, steady bool) bool) {
	indexes, edited, moved := make([]int32, len(r.Points)), map[int32]bool{}, map[int32]bool{}
	for i, point := range r.Points {
		if indexes[i] = p.Surface.Find(point.ID); indexes[i] < 0 {
			return nil, nil
		}
		if f := p.Surface.Functions[indexes[i]]; f.Text != point.Text {
			edited[indexes[i]] = true
		} else if f.Start.Line != point.Line {
			moved[indexes[i]] = true
		}
	}
	for _, in := range r.inputs() {
		for i, point := range in.Trace.Points {
			in.Trace.Points[i] = indexes[point]
		}
	}
	runs := func(in inputs, points map[int32]bool) bool {
		return len(points) > 0 && slices.ContainsFunc(in.Trace.Points, func(i int32) bool { return points[i] })
	}
	// What one test has asked can reach any other, but for a steady one.
	seesLines := sync.OnceValue(func() bool {
		return slices.ContainsFunc(r.inputs(), func(in *inputs) bool { return p.seesLines(t.pkg, *in) })
	})
	return r, func(in inputs, steady bool) bool {
		return in.Unseen && r.Everything != p.bench.Everything() || in.Spawned && r.Spawning != p.spawningKey(t.pkg) ||
			runs(in, edited) || runs(in, moved) && seesLines() && (!steady || p.seesLines(t.pkg, in)) ||
			slices.ContainsFunc(in.Reads, func(name string) bool { return r.Reads[name] != p.readKey(name) })
	}
}

func (p *Project) save(t *task) {
	if p.bench.Faulted() {
		return
	}
	r := t.record
	stored := record{Key: r.Key, Own: p.packageKey(exact, t.pkg.Dir), Rest: r.Rest, Changed: r.Changed, Slow: r.Slow, Reads: map[string]string{}}
	stored.Tests = lo.MapValues(r.Tests, func(e *entry, _ string) *entry { return new(*e) })
	position := map[int32]int32{}
	for _, in := range stored.inputs() {
		in.Trace.Points = lo.Map(in.Trace.Points, func(i int32, _ int) int32 {
			if !lo.HasKey(position, i) {
				f := p.Surface.Functions[i]
				position[i], stored.Points = int32(len(stored.Points)), append(stored.Points, pointAt{f.ID, f.Text, f.Start.Line})
			}
			return position[i]
		})
		for _, name := range in.Reads {
			stored.Reads[name] = p.readKey(name)
		}
		if in.Spawned {
			stored.Spawning = p.spawningKey(t.pkg)
		}
		if in.Unseen {
			stored.Everything = p.bench.Everything()
		}
	}
	p.bench.Cache.Put(t.slot(), stored)
}

// take notes what the tests did together.
func (r *record) take(whole session) {
	ran := map[int32]frontier.Lines{}
	whole.inputs.Trace.AddTo(ran)
	for name, o := range whole.outcomes {
		e := r.Tests[name]
		// Code that a test runs only when it is alone is not run by `go test`, nor by a pool.
		alone := *e
		if e.Outcome = o; !whole.inputs.Unseen {
			e.Inputs.Trace = e.Inputs.Trace.Within(ran)
		}
		// To skip it later, the entry must still say what it does alone.
		e.Steady = e.Steady && o.Verdict == Passed && maps.Equal(o.Subtests, alone.Outcome.Subtests) && len(e.Inputs.Trace.Points) == len(alone.Inputs.Trace.Points)
	}
	if r.Changed, r.Rest = whole.changed, whole.inputs; len(r.pooled()) == 0 {
		r.setRest(whole.inputs, ran)
	}
}

// setRest keeps the part of whole that no single test accounts for.
func (r *record) setRest(whole inputs, rest map[int32]frontier.Lines) {
	reads := lo.Keyify(whole.Reads)
	for _, e := range r.Tests {
		for _, point := range e.Inputs.Trace.Points {
			delete(rest, point)
		}
		for _, name := range e.Inputs.Reads {
			delete(reads, name)
		}
		whole.Unseen, whole.Spawned = whole.Unseen && !e.Inputs.Unseen && !e.Inputs.Spawned, whole.Spawned && !e.Inputs.Spawned
	}
	r.Rest = inputs{Trace: frontier.NewTrace(rest), Reads: slices.Sorted(maps.Keys(reads)), Spawned: whole.Spawned, Unseen: whole.Unseen, Asked: whole.Asked}
}

// results credits the rest to the tests that pass only among the others or, if there are none, to all.
func (r *record) results() map[string]Result {
	needsOthers := func(e *entry) bool { return e.Outcome.Verdict == Passed && e.Alone != Passed }
	some, pooled := lo.SomeBy(lo.Values(r.Tests), needsOthers), r.pooled()
	return lo.MapValues(r.Tests, func(e *entry, name string) Result {
		result := Result{
			Outcome: e.Outcome, Changed: r.Changed, Trace: e.Inputs.Trace, Reads: e.Inputs.Reads,
			PassesAlone: e.Alone == Passed, Pooled: len(pooled) > 0, Ran: e.ran,
		}
		if len(pooled) > 0 && name == pooled[0] {
			result.Trace, result.Reads = r.Rest.Trace, r.Rest.Reads
		} else if len(pooled) == 0 && len(r.Rest.Trace.Points) > 0 && (!some || needsOthers(e)) {
			ran := map[int32]frontier.Lines{}
			e.Inputs.Trace.AddTo(ran)
			r.Rest.Trace.AddTo(ran)
			result.Trace = frontier.NewTrace(ran)
		}
		return result
	})
}

// SelfContained reports whether a package was measured, and its tests started no process and read nothing unseen.
func (p *Project) SelfContained(dir string) bool {
	t := p.measured[dir]
	return t != nil && !slices.ContainsFunc(t.record.inputs(), func(in *inputs) bool { return in.Spawned || in.Unseen })
}
