package account

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/samber/lo/parallel"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/internal/owner"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/rails"
	"github.com/recurve-go/recurve/internal/report"
	"github.com/recurve-go/recurve/world"
)

// Shared is the story of a run in a form that may leave the machine.
type Shared struct {
	Story       Story        `json:"story"`
	Diffs       map[int]Diff `json:"diffs"` // by the seq of a moment
	Conjectures []Lead       `json:"conjectures"`

	Outline report.Outline `json:"-"`
}

// Share tells a run with no other run, secret, sealed file, agent's flag or path of this machine in it. It runs no check.
func Share(ctx context.Context, p *project.Project, name string) (Shared, error) {
	p.Parsed = cmp.Or(p.Parsed, &project.Parsed{})
	story, err := Tell(ctx, p, name)
	if err != nil {
		return Shared{}, err
	}
	s := Shared{Conjectures: []Lead{}, Outline: story.Report.Outline()}
	if story.Report.Run == nil && len(story.Report.Alerts) == 0 {
		return s, project.ErrNoRun
	}
	var secrets []*regexp.Regexp
	for _, contract := range contractsOf(ctx, p, story.Report.Run) {
		secrets, s.Conjectures = append(secrets, rails.Secrets(p.Repo, contract.Settings)...), leadsOf(p, contract)
	}
	agents := lo.FromPtr(story.Report.Run).Agents
	story.Runs, story.Report = []report.Listed{}, story.Report.Discreet()
	hide := discretion(p, secrets, lo.MapEntries(agents, func(role actor.Role, command string) (string, string) { return command, story.Report.Agents[role] }))
	s.Diffs = sharedDiffs(ctx, p, story, hide)
	story.Questions = lo.Map(story.Questions, func(q owner.OpenQuestion, _ int) owner.OpenQuestion { return owner.OpenQuestion{Question: q.Question} })
	for i, point := range lo.FromPtr(story.Frontier).Points { // a secret may span lines
		story.Frontier.Points[i].Source = lo.Ternary(len(point.Source) == 0, point.Source, strings.Split(hide(strings.Join(point.Source, "\n")), "\n"))
	}
	var errs [3]error
	s.Story, errs[0] = rewritten(story, hide)
	s.Conjectures, errs[1] = rewritten(s.Conjectures, hide)
	s.Outline, errs[2] = rewritten(s.Outline, hide)
	return s, cmp.Or(ctx.Err(), cmp.Or(errs[:]...))
}

// contractsOf returns the work tree's contract and then the run's, since either may name a secret. One that cannot be read is empty.
func contractsOf(ctx context.Context, p *project.Project, run *report.Run) []*claims.Contract {
	own, _ := p.Contract(ctx)
	runs, _ := p.ContractAt(ctx, lo.FromPtr(run).Commit)
	return []*claims.Contract{cmp.Or(own, &claims.Contract{}), cmp.Or(runs, &claims.Contract{})}
}

// discretion returns a function that redacts secrets, and shortens agents' commands and the paths of this machine.
func discretion(p *project.Project, secrets []*regexp.Regexp, shortAgents map[string]string) func(string) string {
	pairs := []string{p.Repo.Root, ".", p.Repo.CommonDir, ".git", filepath.Dir(p.Repo.Cache), "<cache>"}
	if home, _ := os.UserHomeDir(); len(home) > 1 {
		pairs = append(pairs, filepath.Clean(home)+"/", "~/")
	}
	delete(shortAgents, "")
	paths := strings.NewReplacer(pairs...)
	return func(text string) string {
		for command, short := range shortAgents { // the reason for a halt may quote one
			text = strings.ReplaceAll(text, command, short)
		}
		return paths.Replace(fidelity.Redact(text, secrets))
	}
}

// sharedDiffs holds those of the last candidates, as far as they fit in a mail.
func sharedDiffs(ctx context.Context, p *project.Project, story Story, hide func(string) string) map[int]Diff {
	const mostCandidates, mostBytes = 100, 4 << 20
	moments := lo.Filter(story.Timeline, func(m report.Moment, _ int) bool { return m.Candidate() != "" })
	slices.Reverse(moments)
	diffs, room := map[int]Diff{}, mostBytes
	for batch := range slices.Chunk(lo.Slice(moments, 0, mostCandidates), 2*runtime.GOMAXPROCS(0)) {
		found := parallel.Map(batch, func(m report.Moment, _ int) Diff {
			if mayHoldSecret(m, story.Report) {
				return Diff{Omitted: "it may hold a secret"}
			}
			d, err := diffOf(ctx, p, m.Candidate(), hide)
			return lo.Ternary(err == nil, d, Diff{Omitted: "it is no longer in the repository"})
		})
		for i, d := range found {
			if size := lo.SumBy(d.Files, func(f FileDiff) int { return len(f.Path) + len(f.Hunks) }); size <= room {
				diffs[batch[i].Seq], room = d, room-size
			}
		}
	}
	return diffs
}

// mayHoldSecret asks the log, since a secret that the run's environment held may be unknown now.
func mayHoldSecret(m report.Moment, r report.Report) bool {
	asked := append(lo.Map(r.Answered, func(a report.Answered, _ int) recurve.Question { return a.Question }), r.Questions...)
	return slices.ContainsFunc(m.Notes, func(note string) bool {
		cut := m.Outcome == recurve.Discarded && strings.HasPrefix(note, "and ") && strings.HasSuffix(note, " more") // it may be among those
		return cut || strings.Contains(note, "("+fidelity.Secret+")")
	}) || slices.ContainsFunc(asked, func(q recurve.Question) bool {
		return q.Ref == m.Ref && slices.ContainsFunc(q.Crossings, func(c world.Crossing) bool { return c.Rule == fidelity.Secret })
	})
}

// rewritten returns a copy of plain data with every string changed, so that no field can be forgotten.
func rewritten[T any](value T, change func(string) string) (out T, err error) {
	data, err := json.Marshal(value)
	if err != nil {
		return out, err
	}
	var tree any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&tree); err != nil {
		return out, err
	}
	var walk func(any) any
	walk = func(node any) any {
		switch v := node.(type) {
		case string:
			return change(v)
		case []any:
			return lo.Map(v, func(item any, _ int) any { return walk(item) })
		case map[string]any:
			return lo.MapValues(v, func(item any, _ string) any { return walk(item) })
		}
		return node
	}
	err = json.Unmarshal(lo.Must(json.Marshal(walk(tree))), &out)
	return out, err
}
