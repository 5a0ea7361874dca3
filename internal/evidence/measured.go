package evidence

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/internal/prompt"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
)

// These keep a measurement small, however many tests a pattern reaches.
const (
	mostExcerpt  = 4 << 10
	mostExcerpts = 20 // in one measurement
	mostSingled  = 50 // tests of patterns with a record of their own
)

// fold groups the tests of each pattern by status, but for the first few that are not GREEN.
// A group that stands for a pattern has a result of its own in front.
func fold(results []*sense.Result) (heads []*sense.Result, members map[*sense.Result][]*sense.Result) {
	type key struct {
		claim  string
		status sense.Status
		counts sense.Count
	}
	groups, singled := map[key]*sense.Result{}, 0
	members = map[*sense.Result][]*sense.Result{}
	for _, r := range results {
		if r.ID == r.Claim.ID {
			heads = append(heads, r)
		} else if r.Status != sense.Green && r.Status != sense.Skipped && singled < mostSingled {
			heads, singled = append(heads, r), singled+1
		} else {
			k := key{r.Claim.ID, r.Status, r.Counts}
			if groups[k] == nil {
				groups[k] = &sense.Result{ID: r.Claim.ID, Claim: r.Claim, Status: r.Status, Counts: r.Counts}
				heads = append(heads, groups[k])
			}
			members[groups[k]] = append(members[groups[k]], r)
		}
	}
	return heads, members
}

var rigours = map[sense.Rigour]string{sense.Incremental: "incremental", sense.Wary: "incremental", sense.Fresh: "fresh", sense.Anew: "fresh", sense.Final: "final"}

// Describe makes the record of a measurement.
func Describe(m *sense.Measurement) Measured {
	heads, members := fold(m.Results)
	return Measured{
		Tree: m.Tree, Contract: m.Contract.Files.Digest(), Rigour: rigours[m.Rigour], Sandbox: m.Sandbox, Workers: m.Workers, Vector: m.Vector, Inputs: m.Inputs(),
		Claims: lo.Map(heads, func(r *sense.Result, _ int) Claim {
			const longest = 300
			return Claim{
				ID: r.ID, Of: lo.Ternary(r.ID == r.Claim.ID, "", r.Claim.ID), Status: r.Status, Counts: r.Counts, SeenRed: r.SeenRed,
				Reason: lo.Ternary(r.Status == sense.Green, "", lo.Ellipsis(r.Reason, longest)), Tests: len(members[r]),
			}
		}),
	}
}

// Checks makes a record of each check that ran in a measurement. Output that several share is quoted once.
func Checks(m *sense.Measurement, secrets []*regexp.Regexp) []Entry {
	heads, members := fold(lo.Filter(m.Results, func(r *sense.Result, _ int) bool { return r.Ran != nil }))
	quoted := map[string]bool{}
	return lo.Map(heads, func(r *sense.Result, _ int) Entry {
		ran := r.Ran
		if tests := members[r]; len(tests) > 0 {
			ran = &sense.Execution{
				Took:   lo.SumBy(tests, func(t *sense.Result) time.Duration { return t.Ran.Took }),
				Output: strings.Join(lo.Compact(lo.UniqMap(tests, func(t *sense.Result, _ int) string { return strings.TrimRight(t.Ran.Output, "\n") })), "\n"),
			}
		}
		c := Check{
			Claim: r.ID, Command: prompt.Command(r), Tree: m.Tree, Status: r.Status, Exit: ran.Exit, Tests: len(members[r]),
			Seconds: ran.Took.Round(time.Millisecond).Seconds(), Output: fmt.Sprintf("%x", sha256.Sum256([]byte(ran.Output))),
		}
		if ran.Output != "" && !quoted[c.Output] && len(quoted) < mostExcerpts {
			c.Excerpt, quoted[c.Output] = excerpt(ran.Output, secrets), true
		}
		return Entry{CheckRan, c}
	})
}

// excerpt redacts before it cuts, since half a secret would not be recognised.
func excerpt(output string, secrets []*regexp.Regexp) string {
	const marker = 64 // room for the note of the cut
	return strings.ToValidUTF8(text.Shorten(fidelity.Redact(output, secrets), mostExcerpt-marker), "?")
}
