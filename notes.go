package recurve

import (
	"fmt"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// mostListed is how many claims or paths one note names.
const mostListed = 5

func firstFew(notes []string) []string {
	if len(notes) > mostListed {
		return append(notes[:mostListed:mostListed], fmt.Sprintf("and %d more", len(notes)-mostListed))
	}
	return notes
}

// whyNot says why a candidate was not committed.
func whyNot(outcome Outcome, j sense.Judgement, green *sense.Measurement, it *item) []string {
	switch {
	case outcome == Unchanged:
		return []string{"no file was changed"}
	case j.Measurement == nil:
		return crossingNotes(j.Crossings)
	}
	before := green.ByID()
	notes := unmetNotes(lo.Filter(j.Measurement.Unmet(), func(r *sense.Result, _ int) bool {
		return r.Accepted() || before[r.ID] == nil || before[r.ID].Status != r.Status || lo.Contains(sense.IDs(it.Claims), r.ID)
	}))
	if len(notes) == 0 {
		return []string{"no check covers " + text.Count(j.Measurement.Vector.Uncovered, "function") + ", which is no better"}
	}
	return notes
}

func unmetNotes(unmet []*sense.Result) []string {
	return firstFew(lo.Map(unmet, func(r *sense.Result, _ int) string {
		switch {
		case r.Accepted():
			return fmt.Sprintf("the counterexample %s is accepted: %s", r.ID, r.Reason)
		case r.Counts == sense.CountRegressed:
			return fmt.Sprintf("%s regressed: %s", r.ID, r.Reason)
		}
		return r.String()
	}))
}

// gainNotes says what a commit changes.
func gainNotes(before, now *sense.Measurement) (notes []string) {
	if ids := sense.IDs(closed(before, now)); len(ids) > 0 {
		notes = append(notes, "closes "+text.List(ids, mostListed))
	}
	if added := lo.Without(now.Frontier(), before.Frontier()...); len(added) > 0 {
		notes = append(notes, "leaves uncovered "+text.List(added, mostListed))
	}
	return notes
}

func crossingNotes(crossings []world.Crossing) []string {
	return firstFew(lo.Map(crossings, func(c world.Crossing, _ int) string { return c.String() }))
}

// ignoredNotes names source that git ignores. Other ignored files are what builds leave behind.
func ignoredNotes(ignored []string) []string {
	source := lo.Filter(ignored, func(name string, _ int) bool { return strings.HasSuffix(name, ".go") })
	if len(source) == 0 {
		return nil
	}
	return []string{"git ignores " + text.List(source, mostListed) + ", which is therefore not kept; `git check-ignore -v` names the rule"}
}

func offerNotes(offers []sense.Offer) []string {
	return firstFew(lo.FilterMap(offers, func(o sense.Offer, _ int) (string, bool) { return o.String(), !o.Kept }))
}

// commitMessage is made only of what was measured. No word of the builder's is in it.
func commitMessage(e Event, before, now *sense.Measurement) string {
	met := closed(before, now)
	kept := lo.FilterMap(e.Offers, func(o sense.Offer, _ int) (string, bool) { return o.Test, o.Kept })
	subject := "Shrink the frontier"
	switch {
	case e.Role == Owner:
		subject = "Defer " + text.Count(before.Vector.Uncovered-now.Vector.Uncovered, "function")
	case len(met) > 0:
		subject = "Close " + text.List(sense.IDs(met), 2)
	case len(kept) > 0:
		subject = "Capture " + text.Count(len(kept), "test")
	case len(now.Unmet()) < len(before.Unmet()):
		subject = "Work on " + e.Item
	}
	body := firstFew(lo.Map(met, func(r *sense.Result, _ int) string { return "- " + r.ID + ": " + r.Claim.Says }))
	green := lo.CountBy(now.Results, func(r *sense.Result) bool { return r.Status == sense.Green })
	trailers := []string{
		"Recurve-Item: " + e.Item,
		"Recurve-Role: " + string(e.Role),
		fmt.Sprintf("Recurve-Claims: %d of %d GREEN", green, len(now.Results)),
		"Recurve-Vector: " + now.Vector.String(),
		"Recurve-Measured: " + lo.Ternary(now.Rigour == sense.Final, "fresh, whole and uninstrumented", "incrementally"),
		"Recurve-Sandbox: " + now.Sandbox,
		"Recurve-Contract: sha256:" + now.Contract.Files.Digest(),
	}
	if e.Proof != nil {
		const longest = 300
		trailers = append(trailers, "Recurve-Prover: "+lo.Ellipsis(e.Proof.String(), longest))
	}
	if e.Answer != nil {
		trailers = append(trailers, fmt.Sprint("Recurve-Approved: question ", e.Answer.Question))
	}
	for _, waived := range firstFew(lo.FilterMap(now.Results, func(r *sense.Result, _ int) (string, bool) { return r.ID + ": " + r.Reason, r.Status == sense.Waived })) {
		trailers = append(trailers, "Recurve-Waived: "+waived)
	}
	for _, exemption := range e.Exempted {
		trailers = append(trailers, "Recurve-Exemption: "+exemption.String())
	}
	for _, test := range kept {
		trailers = append(trailers, "Recurve-Captured: "+test)
	}
	return paragraphs([]string{subject}, body, trailers)
}

func savedMessage(e Event) string {
	notes := lo.Map(e.Notes, func(note string, _ int) string { return "- " + note })
	return paragraphs([]string{fmt.Sprintf("Uncertified: the %s's try at %s, cycle %d", e.Role, e.Item, e.Cycle)}, notes)
}

// paragraphs keeps each line one line, so that no text can add a trailer.
func paragraphs(all ...[]string) string {
	return strings.Join(lo.Compact(lo.Map(all, func(lines []string, _ int) string {
		return strings.Join(lo.Map(lines, func(line string, _ int) string { return text.Line(line) }), "\n")
	})), "\n\n") + "\n"
}
