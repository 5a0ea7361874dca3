package engine

import (
	"context"
	"fmt"
	"os"
	"path"
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/cache"
	"github.com/recurve-go/recurve/internal/fixture"
	"github.com/recurve-go/recurve/sense/internal/runner"
)

// A record is the last session of an invocation, with all that it depended on.
type record struct {
	Key     string
	Session *session
}

// obtain reuses the last session if none of its inputs has changed. terms is what else can change a verdict.
// Tests in one process share their modules, so a session is reused whole or not at all.
func (p *project) obtain(ctx context.Context, r request, terms string, rigour runner.Rigour, slot string) (s *session, reused bool, err error) {
	slot = cache.Key("session", p.name, slot, r.Home, fmt.Sprint(len(r.Paths) > 0))
	key := func(s *session) string { return cache.Key(terms, fmt.Sprint(r.Paths, r.Skip), p.inputs(s)) }
	var last record
	known := rigour.Reuses(true) && !r.network && p.bench.Cache.Get(slot, &last) && last.Session != nil && last.Key == key(last.Session)
	if known && rigour.Reuses(last.Session.passed()) {
		return last.Session, true, nil
	}
	if s, err = p.measure(ctx, r, rigour); err != nil || r.network {
		return s, false, err
	}
	// What kept a test from being measured may have been outside the tree.
	unmeasured := s.having(runner.Absent, runner.Unbuilt, runner.Crashed, runner.TimedOut, runner.Flaky)
	p.bench.Cache.Put(slot, lo.TernaryF(len(unmeasured) == 0, func() record { return record{key(s), s} }, func() record { return record{} }))
	return s, false, nil
}

func (s *session) passed() bool {
	return len(s.having(runner.Passed)) == len(s.having()) && lo.EveryBy(lo.Values(s.Units), func(u *unit) bool { return u.Fault == nil })
}

// inert reports whether a file matters to a session only if that was seen to read it.
// Any other could have been read by native code, which no runner sees.
func inert(name string) bool {
	return claims.InContract(name) || slices.Contains([]string{".md", ".rst", ".go"}, path.Ext(name)) && !fixture.IsTestData(name)
}

func (p *project) inputs(s *session) string {
	h, read := cache.NewHasher(p.ID(), p.bench.Setting), lo.Keyify(s.Reads)
	for _, name := range s.Outside {
		if info, err := os.Stat(name); err == nil {
			h.Add(name, fmt.Sprint(info.Size(), info.ModTime().UnixNano()))
		}
	}
	if !s.Watched {
		return h.Key() + p.bench.Everything()
	}
	for _, f := range p.bench.Files {
		if !inert(f.Path) || lo.HasKey(read, f.Path) {
			h.Add(f.Path, f.Mode, f.ID)
		} else if !claims.InContract(f.Path) {
			h.Add(f.Path)
		}
	}
	return h.Key()
}
