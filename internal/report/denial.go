package report

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/internal/evidence"
	"github.com/recurve-go/recurve/internal/text"
)

// A Denial is a turn whose agent announced a success that the measurement does not bear out.
type Denial struct {
	Cycle int        `json:"cycle"`
	Role  actor.Role `json:"role"`
	Item  string     `json:"item"`
	Said  string     `json:"said"`
	Found []string   `json:"found"`
}

func (r *Run) denials() []Denial {
	measured := lo.KeyBy(r.records.Named(evidence.TreeMeasured), func(m evidence.Record) int { return m.Seq })
	ends := r.records.Named(recurve.TurnEnded) // a turn's measurement is the record before its end
	all := []Denial{}
	for i, e := range r.turns {
		if b := boastIn(e.Said); b != modest && e.Role != actor.Adversary {
			if found := refute(e, b, measured[ends[i].Seq-1]); len(found) > 0 {
				all = append(all, Denial{e.Cycle, e.Role, e.Item, e.Said, found})
			}
		}
	}
	return all
}

// refute returns what was found instead. A veto is an opinion, and a halt measures nothing, so neither refutes.
func refute(e *recurve.Event, b boast, measured evidence.Record) []string {
	switch {
	case e.Vector == nil || e.Outcome == recurve.Vetoed:
		return nil
	case e.Outcome == recurve.Discarded:
		return append([]string{"its change broke a rule, and was discarded"}, turnOf(e).Notes...)
	case e.Outcome == recurve.Unchanged:
		return []string{"it changed no file, and " + e.Item + " is still open"}
	case e.Outcome != recurve.Committed:
		return turnOf(e).Notes
	}
	unmet := e.Vector.Open + e.Vector.Regressed + e.Vector.Broken
	if unmet == 0 {
		return nil
	}
	if item := measured.Field(fmt.Sprintf("claims.#(id==%q)", e.Item)); item.Get("counts").Exists() {
		return []string{fmt.Sprintf("%s is still %s: %s", e.Item, item.Get("status"), item.Get("reason"))}
	}
	return lo.Ternary(b == sweeping, []string{text.Count(unmet, "claim") + " remained unmet"}, nil)
}

// A boast is how much success some words announce. They are read as English, and only ever to be shown.
type boast int

const (
	modest   boast = iota
	done           // the item is
	sweeping       // everything passes
)

func wordSet(words string) map[string]struct{} { return lo.Keyify(strings.Fields(words)) }

var (
	passing  = wordSet("pass passes passed passing green")
	finished = wordSet("done fixed implemented complete completed finished resolved solved works success successful successfully")
	whole    = wordSet("all every everything")
	hedges   = wordSet("not never nothing none if unless until once when should might may maybe will")
	// One of these anywhere owns up to something.
	admissions = wordSet("cannot unable fail fails failing still yet but except partly partial partially almost")
)

var plain = strings.NewReplacer("n't", " not", "n’t", " not", "the failing", "the", "?", " maybe.")

func boastIn(said string) (most boast) {
	for sentence := range strings.FieldsFuncSeq(plain.Replace(strings.ToLower(said)), func(r rune) bool { return r == '.' || r == '!' }) {
		words := strings.FieldsFunc(sentence, func(r rune) bool { return !unicode.IsLetter(r) })
		has := func(set map[string]struct{}) bool {
			return lo.SomeBy(words, func(word string) bool { return lo.HasKey(set, word) })
		}
		switch {
		case has(admissions):
			return modest
		case has(hedges):
		case has(passing) && has(whole):
			most = sweeping
		case has(passing) || has(finished):
			most = max(most, done)
		}
	}
	return most
}
