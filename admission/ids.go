package admission

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/lazy"
)

var (
	anyID      = lazy.Regexp(`^[\pL\pN][\pL\pN_.-]*$`)
	numberedID = lazy.Regexp(`^\pL[\pL\pN_.-]*\pN\pL?$`)
	namedID    = lazy.Regexp(`^(?:\p{Lu}[\p{Lu}\pN_-]*|\p{Ll}[\p{Ll}\pN]*(?:-[\p{Ll}\pN]+)+)$`)
	idPrefix   = lazy.Regexp("^(?:[*_`]*" + `([\pL\pN][\pL\pN_.-]*?)` + "[*_`]*:[*_]*" + `|(?:\*\*|\[)(\p{Lu}+-[\pN.]*\pN)\.?(?:\*\*|\]):?(?: [-–—])?)[\s\pZ]+`)
	priority   = lazy.Regexp(`^P\d$`)
	notIDs     = set("NOTE NB TODO FIXME BUG WARNING IMPORTANT FYI PS GOAL MUST SHOULD GIVEN WHEN THEN AND BUT")
)

// leadingID finds `ID: ` at the start of a text, and where the rest begins. An ordinary word before a colon is no id.
func leadingID(text string) (id string, rest int) {
	const longest = 80
	match := idPrefix().FindStringSubmatch(text[:min(len(text), longest)])
	if match == nil {
		return "", 0
	}
	if id = match[1] + match[2]; notIDs[id] || priority().MatchString(id) || !numberedID().MatchString(id) && !namedID().MatchString(id) {
		return "", 0
	}
	return id, len(match[0])
}

// assignIDs refuses a number that is given twice, takes a name that is for a mere label, and makes the missing ids.
func assignIDs(assertions []Assertion) error {
	given := lo.CountValuesBy(assertions, func(a Assertion) string { return a.ID })
	lines := map[string]int{}
	for i, a := range assertions {
		switch {
		case a.ID == "":
		case given[a.ID] > 1 && namedID().MatchString(a.ID) && !numberedID().MatchString(a.ID):
			assertions[i].ID, assertions[i].Text = "", a.ID+": "+a.Text
		case lines[a.ID] > 0:
			return &Error{a.Line, fmt.Sprintf("the id %s is also on line %d", a.ID, lines[a.ID]), "give each assertion its own"}
		default:
			lines[a.ID] = a.Line
		}
	}
	for i, a := range assertions {
		if a.ID == "" {
			id := madeID(a)
			if given[id]++; given[id] > 1 {
				id = fmt.Sprint(id, "-", given[id])
			}
			assertions[i].ID = id
		}
	}
	return nil
}

// typography is what editors change without being asked.
var typography = strings.NewReplacer("’", "'", "‘", "'", "“", `"`, "”", `"`, "–", "-", "—", "-", "…", "...")

func madeID(a Assertion) string {
	words := strings.TrimRight(oneLine(unclear().ReplaceAllString(a.Context+" "+a.Text, "")), " .")
	sum := sha256.Sum256([]byte(typography.Replace(words)))
	return fmt.Sprintf("A-%x", sum[:3])
}
