package sense

import (
	"context"
	"fmt"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/cache"
	"github.com/recurve-go/recurve/internal/clone"
)

// Inputs identify all that a claim's status rests on: a hash and, if its check may read HEAD, "@" and that commit,
// then "+" and the base if it is judged against one.
// They are empty if nothing can, as with a check that has the network.
type Inputs string

// Hold reports whether a status that rested on these inputs is still true, given those that [Sensor.Inputs] finds now.
func (was Inputs) Hold(now Inputs) bool {
	return was != "" && (was == now || string(was) == now.hash())
}

// SameFiles reports whether nothing but HEAD can differ.
func (was Inputs) SameFiles(now Inputs) bool { return was.hash() == now.hash() }

func (was Inputs) hash() string {
	hash, _, _ := strings.Cut(string(was), "@")
	return hash
}

// Inputs finds what each claim's status rests on in a tree, by id. It runs no check.
func (s *Sensor) Inputs(ctx context.Context, req Request) (map[string]Inputs, error) {
	m, err := s.describe(ctx, req)
	if err != nil {
		return nil, err
	}
	return m.Inputs(), nil
}

// Inputs gives what each claim's status rests on, by id.
func (m *Measurement) Inputs() map[string]Inputs {
	if m.bench == nil {
		return nil
	}
	results := lo.GroupBy(m.Results, func(r *Result) string { return r.Claim.ID })
	all := map[string]Inputs{}
	for _, c := range Claims(m.Contract) { // each comes after those that it needs
		_, sealed := c.Unseen()
		onlyReads := c.FileCheck != nil || c.Data != nil && c.Data.Run == ""
		key, head, known, base := m.bench.Content(), sealed || !onlyReads && !m.selfContained(results[c.ID]), !c.Network, ""
		if c.Metric != nil && c.Metric.Tolerance != nil { // it is judged against a base
			base = "+" + m.origin.bench.Head.Short()
		} else if len(c.Inputs) > 0 && (c.Run != "" || c.Probe != "" || c.Metric != nil) && !sealed {
			key, head = m.shellKey(&Result{Claim: c}), false
		}
		if c.ByOwner() { // no tree shows the remote, or what the owner has said
			v, err := m.wordOn(c)
			key, head, known = cache.Key(m.manualInputs(c), v.Reason), false, c.Manual != "" && err == nil
		}
		if c.Probe != "" { // no tree shows an empty trap folder
			key = cache.Key(key, fmt.Sprint(clone.HasFolder(m.bench.Repo, c.TrapDir())))
		}
		for _, id := range c.Needs {
			needed, commits, needsHead := strings.Cut(string(all[id]), "@")
			if i := strings.IndexByte(commits, '+'); i >= 0 {
				base = commits[i:]
			}
			key, head, known = cache.Key(key, needed), head || needsHead, known && needed != ""
		}
		if known {
			all[c.ID] = Inputs(key + lo.Ternary(head, "@"+m.bench.Head.Short()+base, ""))
		}
	}
	return all
}

// selfContained reports whether these are Go tests that were seen to start no process, which could read HEAD.
func (m *Measurement) selfContained(results []*Result) bool {
	return len(results) > 0 && lo.EveryBy(results, func(r *Result) bool {
		return len(r.Tests) > 0 && lo.EveryBy(r.Tests, func(t Test) bool { return strings.HasSuffix(t.File, ".go") && m.project.SelfContained(t.Path) })
	})
}
