package english

import (
	_ "embed"
	"strings"
	"sync"

	"github.com/samber/lo"
)

// A class is a set of the lists of words.txt, and of the shapes that a token may have.
type class uint64

const (
	determiner class = 1 << iota
	preposition
	pronoun
	conjunction
	subordinator
	modal
	copula
	negation
	filler
	foreign

	numeral
	unit
	comparator
	condition
	definer
	purpose

	action
	figurative
	light
	idle
	perception
	change
	inquiry

	opinion
	gradable
	intensifier
	abstraction
	hedge
	endless
	undecided

	thing
	state
	precise
	term

	// Forms of a listed word.
	third      // returns
	participle // returned
	gerund     // returning
	comparative

	adjective // by its ending

	// Shapes.
	literal // code, a quotation, a path or a name
	figure  // it starts with a digit
	mark    // punctuation
	capital

	grammar = determiner | preposition | pronoun | conjunction | subordinator | modal | copula | negation | filler
	verb    = action | light | idle | perception | change | inquiry
	number  = numeral | figure
)

var lists = map[string]class{
	"determiner": determiner, "preposition": preposition, "pronoun": pronoun, "conjunction": conjunction,
	"subordinator": subordinator, "modal": modal, "copula": copula, "negation": negation, "filler": filler, "foreign": foreign,
	"numeral": numeral, "unit": unit, "comparator": comparator, "condition": condition, "definer": definer, "purpose": purpose,
	"action": action, "light": light, "idle": idle, "perception": perception, "change": change, "inquiry": inquiry,
	"opinion": opinion, "gradable": gradable, "intensifier": intensifier, "abstraction": abstraction,
	"hedge": hedge, "endless": endless, "undecided": undecided, "state": state, "precise": precise, "term": term,
	"figurative": figurative | action, "thing": thing, "participle": participle | action, "comparative": comparative,
}

//go:embed words.txt
var words string

// longestPhrase is the most words in an entry.
const longestPhrase = 5

// lexicon has every form of every entry. The words of a phrase are joined by _.
var lexicon = sync.OnceValue(func() map[string]class {
	all := map[string]class{}
	var list class
	for line := range strings.Lines(words) {
		line, _, _ = strings.Cut(line, "#")
		for entry := range strings.FieldsSeq(line) {
			if name, ok := strings.CutPrefix(entry, "["); ok {
				list = lists[strings.TrimSuffix(name, "]")]
				continue
			}
			for form, c := range forms(entry, list) {
				all[form] |= list | c
			}
		}
	}
	return all
})

// forms inflects an entry. Forms that English lacks do no harm, since nobody writes them.
func forms(entry string, list class) map[string]class {
	all := map[string]class{entry: 0}
	add := func(word, rest, suffix string, c class) {
		for _, stem := range stems(word, suffix) {
			all[stem+suffix+rest] = c
		}
	}
	first, _, _ := strings.Cut(entry, "_")
	switch rest := entry[len(first):]; {
	case list&verb != 0 && list&participle == 0:
		add(first, rest, "s", third)
		add(first, rest, "ed", participle)
		add(first, rest, "ing", gerund)
	case list&(opinion|gradable) != 0 && rest == "":
		add(entry, "", "ness", 0)
		if len(entry) <= len("friendly") {
			add(entry, "", "er", comparative)
		}
	case list&(abstraction|unit|term|thing) != 0:
		add(entry, "", "s", lo.Ternary(list == thing, third, 0)) // it may be a verb too
	}
	return all
}

// stems spells a word as it may be before a suffix.
func stems(word, suffix string) []string {
	body, last := word[:len(word)-1], word[len(word)-1:]
	switch {
	case last == "y" && suffix != "ing":
		return []string{word, body + lo.Ternary(suffix == "s", "ie", "i")}
	case suffix == "s" && strings.Contains("shxzo", last):
		return []string{word, word + "e"}
	case suffix == "s" || suffix == "ness":
		return []string{word}
	case last == "e":
		return []string{body}
	}
	return []string{word, word + last}
}
