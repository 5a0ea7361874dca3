// Package english finds, in a sentence, what a check could observe and what is
// left to opinion. It works from lists of words and from their places.
package english

import (
	"slices"

	"github.com/samber/lo"
)

// A token is a word, a listed phrase, a literal or a mark.
type token struct {
	text string // as it was written
	word string // as it is looked up
	class
}

func (t token) is(c class) bool { return t.class&c != 0 }

func (t token) isOneOf(words ...string) bool { return slices.Contains(words, t.word) }

// content reports whether the token carries meaning, as against grammar.
func (t token) content() bool { return t.text != "" && !t.is(grammar|mark|comparator|definer|purpose) }

// A Sentence is a text that has been read.
type Sentence struct{ tokens []token }

// at is an empty mark beyond either end.
func (s Sentence) at(i int) token {
	if i < 0 || i >= len(s.tokens) {
		return token{class: mark}
	}
	return s.tokens[i]
}

func (s Sentence) slice(from, to int) Sentence { return Sentence{s.tokens[from:to]} }

func (s Sentence) after(i int) Sentence { return s.slice(i+1, len(s.tokens)) }

// index finds the first place that fits, or -1.
func (s Sentence) index(fits func(i int) bool) int {
	for i := range s.tokens {
		if fits(i) {
			return i
		}
	}
	return -1
}

func (s Sentence) some(fits func(i int) bool) bool { return s.index(fits) >= 0 }

func (s Sentence) has(c class) bool { return s.some(func(i int) bool { return s.at(i).is(c) }) }

func (s Sentence) says(words ...string) bool {
	return s.some(func(i int) bool { return s.at(i).isOneOf(words...) })
}

func (s Sentence) words() int { return lo.CountBy(s.tokens, token.content) }
