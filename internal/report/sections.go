package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
)

// Outline arranges a report.
func (r Report) Outline() (o Outline) {
	const few, some = 5, 10
	if o.add("Alerts", r.Alerts.entries()...); r.Run == nil {
		return o
	}
	o.add(r.title(), r.facts()...)
	o.add("Claimed by an agent, and denied by the measurement", latest(r.Denied, few, Denial.entry)...)
	if m := r.Measured; m != nil {
		o.add("Claims at "+m.Commit.Short()+lo.Ternary(m.Rigour == "incremental", "", ", measured afresh"), claimEntries(r.Claims)...)
	}
	o.add("Captured tests", latest(r.Captured, some, Capture.entry)...)
	o.add("Commits", latest(r.Commits, some, Turn.committed)...)
	o.add("Not on the branch", r.dropped(some)...)
	o.add("Questions", append(each(r.Questions, question), latest(r.Answered, few, Answered.entry)...)...)
	o.add("Deferred", latest(r.Deferrals, few, func(d Deferral) Entry {
		return Entry{Text: text.Count(len(d.Points), "function") + ": " + d.Reason, Details: []string{text.List(d.Points, 3)}}
	})...)
	o.add("Waived", each(r.Waivers, func(w sense.Waiver) Entry { return Entry{Text: cmp.Or(w.Claim, "all that is unmet") + ": " + w.Reason} })...)
	o.add("Spend", r.spend()...)
	next := each(r.Next, Step.entry)
	if len(r.Commits) == 0 || r.Merged {
		next = append(next, Entry{Text: "There is nothing to merge: " + lo.Ternary(len(r.Commits) == 0, "the run made no commit.", "HEAD holds the run's commits.")})
	}
	o.add("Next", next...)
	return o
}

func (r Report) facts() []Entry {
	facts := []Entry{r.verdict(r.Alerts), r.when()}
	if r.Vector != nil {
		facts = append(facts, Entry{Label: "vector", Text: r.Vector.String()})
	}
	proofs := "none was set"
	if p := r.Prover; p != nil && *p == (Prover{}) {
		proofs = "no proof was run, as no candidate got that far"
	} else if p != nil {
		proofs = fmt.Sprintf("passed %d, rejected %d", p.Passed, p.Rejected) + lo.Ternary(p.Unsure == 0, "", fmt.Sprintf(", was unsure of %d", p.Unsure)) +
			lo.Ternary(p.Unanswered == 0, "", fmt.Sprintf(", gave no verdict on %d", p.Unanswered))
	}
	return append(facts, Entry{Label: "prover", Text: proofs}, Entry{Label: "sandbox", Text: r.Sandbox})
}

func (d Denial) entry() Entry {
	return Entry{
		Label: fmt.Sprint("cycle ", d.Cycle), Text: fmt.Sprintf("the %s said: “%s”", d.Role, d.Said),
		Details: lo.Map(lo.Slice(d.Found, 0, 3), func(found string, i int) string { return lo.Ternary(i == 0, "but ", "") + found }),
	}
}

func (a Author) String() string {
	switch {
	case a.Role == Owner:
		return "the owner"
	case a.Edited:
		return short(a.Agent) + ", but it or its file has been edited since"
	case a.Role == Planner:
		return short(a.Agent) + ", and approved by the owner"
	case a.Role == "unknown":
		return "someone unknown"
	case a.Agent == "":
		return "the " + a.Role + " of another run"
	}
	return "the " + a.Role + " (" + short(a.Agent) + ")"
}

// short names an agent without its variables and flags, which may be private.
func short(command string) string {
	words := lo.DropWhile(strings.Fields(command), func(word string) bool { return strings.Contains(word, "=") })
	return lo.Ellipsis(strings.Join(lo.TakeWhile(words, func(word string) bool { return word[0] != '-' }), " "), 40)
}

// claimEntries quotes the output of the first few checks that do not pass.
func claimEntries(all []Claim) []Entry {
	quotes := 3
	return each(all, func(c Claim) Entry {
		name := c.ID + lo.Ternary(c.Tests > 0, " ("+text.Count(c.Tests, "test")+")", "") + lo.Ternary(c.Optional, " (optional)", "")
		e := Entry{Label: string(c.Status), Text: name + lo.Ternary(c.Says == "", "", ": "+c.Says)}
		check := cmp.Or(lo.Ellipsis(text.Line(c.Check), 100), "a check") + lo.Ternary(c.Sealed, ", and a sealed check", "")
		by := c.Author.String() + lo.Ternary(c.Captured == 0, "", ", but for "+text.Count(c.Captured, "captured test"))
		e.Details = []string{c.Reason, check + "; written by " + by + lo.Ternary(c.SeenRed == "", "", "; seen RED: "+c.SeenRed)}
		if excerpt := lo.FromPtr(c.Ran).Excerpt; c.Status != sense.Green && excerpt != "" && quotes > 0 {
			e.Output, quotes = excerpt, quotes-1
		}
		return e
	})
}

func (c Capture) entry() Entry {
	return Entry{Text: c.Test + ", by " + c.Author.String(), Details: []string{"seen RED: " + c.SeenRed}}
}

func (t Turn) title() string { return fmt.Sprintf("cycle %d, the %s on %s", t.Cycle, t.Role, t.Item) }

func (t Turn) committed() Entry {
	details := append(lo.Map(t.Exempted, func(e sense.Exemption, _ int) string { return "used the exemption for " + e.String() }), lo.Slice(t.Notes, 0, 3)...)
	if len(t.Echoes) > 0 {
		details = append(details, "its code repeats literals of the tests: "+text.List(t.Echoes, 6))
	}
	return Entry{Label: t.Commit.Short(), Text: t.title(), Details: details}
}

func (r Report) dropped(most int) []Entry {
	if len(r.Dropped) == 0 {
		return nil
	}
	ref := text.Word(r.Dropped[len(r.Dropped)-1].Ref)
	return append(latest(r.Dropped, most, func(t Turn) Entry {
		label := lo.Ternary(t.Outcome == recurve.Committed, "in part", string(t.Outcome))
		return Entry{Label: label, Text: t.title() + ":", Command: "git show " + text.Word(t.Ref), Details: lo.Slice(t.Notes, 0, 3)}
	}), Entry{Text: "To get one back, uncertified:", Command: "git cherry-pick " + ref})
}

func (a Answered) entry() Entry {
	e := question(a.Question)
	e.Details = []string{"your answer: " + strings.Join(lo.Compact([]string{string(a.Answer.Choice), a.Answer.Text}), ": ")}
	return e
}

func (r Report) spend() []Entry {
	total := Entry{Label: "the run", Text: fmt.Sprintf("%s, in %d of %s", Spent(r.Spent), r.Cycles, text.Count(r.Limits.Cycles, "cycle"))}
	if r.Spent.Usage() == (actor.Usage{}) && len(r.SpentBy) > 0 {
		total.Text += "; no agent reported tokens or dollars"
	}
	entries := []Entry{total}
	if r.Planning != (actor.Usage{}) {
		entries = append(entries, Entry{Label: "plan", Text: r.Planning.String() + ", before the run"})
	}
	return append(entries, each(slices.Sorted(maps.Keys(r.SpentBy)), func(role actor.Role) Entry {
		return Entry{Label: string(role), Text: Spent(r.SpentBy[role]) + " (" + short(r.Agents[role]) + ")"}
	})...)
}
