package report

import (
	"fmt"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/internal/text"
)

// An Outline is a report in the order and at the length in which it is read. None of its strings is markup.
type Outline []Section

// A Section is a title and its entries.
type Section struct {
	Title   string
	Entries []Entry
}

// An Entry is one point. All but its Output is on one line each, and nothing has control characters.
type Entry struct {
	Label   string // a status, an outcome, or the name of a fact
	Text    string
	Command string
	Details []string
	Output  string
}

// add leaves out a section with no entries.
func (o *Outline) add(title string, entries ...Entry) {
	const longestLine, longestOutput = 500, 1000
	line := func(s string, _ int) string { return lo.Ellipsis(text.Line(s), longestLine) }
	if len(entries) > 0 {
		*o = append(*o, Section{text.Line(title), lo.Map(entries, func(e Entry, _ int) Entry {
			details := lo.Compact(lo.Map(e.Details, line))
			return Entry{text.Line(e.Label), line(e.Text, 0), text.Line(e.Command), details, text.Shorten(text.Clean(e.Output), longestOutput)}
		})})
	}
}

func each[T any](items []T, entry func(T) Entry) []Entry {
	return lo.Map(items, func(item T, _ int) Entry { return entry(item) })
}

// latest keeps a long list to its last few, so that the whole is read in a minute.
func latest[T any](items []T, most int, entry func(T) Entry) []Entry {
	if left := len(items) - most; left > 0 {
		return append([]Entry{{Text: fmt.Sprintf("%d more before these; --json has them all", left)}}, each(items[left:], entry)...)
	}
	return each(items, entry)
}

// entries keeps every alert of its own, which are few and come first, and the latest that the loop raised.
func (all Alerts) entries() []Entry {
	entry := func(a Alert) Entry { return Entry{Label: "ALERT", Text: a.Text} }
	raised, own := lo.FilterReject(all, func(a Alert, _ int) bool { return a.Kind == Raised })
	return append(each(own, entry), latest(raised, 5, entry)...)
}

func (s Step) entry() Entry { return Entry{Text: s.What + ":", Command: s.Command} }

func (r *Run) title() string { return fmt.Sprintf("Run %d, on %s", r.Number, r.Branch) }

func (r *Run) verdict(alerts Alerts) Entry {
	e := Entry{Label: string(r.State), Text: r.Why + "."}
	if r.State == Ended {
		e = Entry{Label: string(r.Verdict), Text: fmt.Sprintf("(%s) after %s: %s.", r.Reason, text.Count(r.Cycles, "cycle"), r.Why), Details: r.Notes}
	}
	if _, distrust := alerts.Distrust(); distrust && r.State == Ended {
		e.Label, e.Text = "unconfirmed", "the log, which is not to be relied on, says "+e.Label+" "+e.Text
	}
	return e
}

func (r *Run) when() Entry {
	const minute = "2006-01-02 15:04"
	at := func(t time.Time) string { return t.Local().Format(minute) }
	return Entry{Label: "when", Text: "from " + at(r.Started) + lo.Ternary(r.State == Ended, " to ", ", last heard of ") + at(r.Updated)}
}

func question(q recurve.Question) Entry {
	e := Entry{Label: fmt.Sprint("question ", q.ID), Text: fmt.Sprintf("(%s) on %s: %s", q.Kind, q.Item, q.Text)}
	if q.Ref != "" {
		e.Details = []string{"its edit is " + q.Ref}
	}
	return e
}

// Outline arranges a status.
func (s Status) Outline() (o Outline) {
	o.add("Alerts", s.Alerts.entries()...)
	if r := s.Run; r != nil {
		verdict := r.verdict(s.Alerts)
		verdict.Details = nil // they are about the branch, and the claims below are about the work tree
		o.add(r.title(), verdict, r.when(), Entry{Label: "spent", Text: Spent(r.Spent)})
		o.add("Questions for you", each(r.Questions, question)...)
	}
	o.add("Claims in the work tree", each(s.Claims, func(c Standing) Entry {
		name := c.ID + lo.Ternary(c.Tests > 0, " ("+text.Count(c.Tests, "test")+")", "")
		why := c.Reason + lo.Ternary(c.Was == "", "", "; it was "+string(c.Was))
		return Entry{Label: string(c.Status), Text: name + lo.Ternary(why == "", "", ": "+why)}
	})...)
	o.add("Next", each(s.Next, Step.entry)...)
	return o
}
