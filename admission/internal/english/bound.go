package english

import "strings"

// bound finds a number that a result can be held to. A bare number, a version, a count of things to do and a deadline are none.
func (s Sentence) bound(i int) bool {
	t, next := s.at(i), s.at(i+1)
	if counts := t.is(number) || t.isOneOf("a", "an") && next.is(unit); !counts || s.deadline(i) {
		return false
	}
	before := s.at(i - 1)
	if t.is(comparator) || before.is(comparator) || s.at(i-2).is(comparator) && before.content() {
		return true
	}
	for j := i + 1; j <= i+5; j++ {
		if trailing := s.at(j).isOneOf("at_most", "at_least", "max", "maximum", "minimum") && !s.at(j+1).is(number); trailing || s.at(j).isOneOf("or_less", "or_fewer", "or_more", "or_higher", "or_lower", "or_better", "or_above", "or_below", "tops") {
			return true
		}
	}
	switch {
	case t.word == "zero":
		return next.content()
	case strings.HasSuffix(t.word, "%") || next.isOneOf("%", "percent"):
		// "100% reliable" is only emphasis.
		return before.isOneOf("by", "to", "at") || next.word == "of" || next.content() && !next.is(opinion|gradable|comparative|abstraction|light|idle) && !before.is(copula)
	case t.is(unit) || next.is(unit) && t.is(number):
		return !before.is(determiner) || !s.at(i+1).content()
	}
	return t.is(figure) && (before.word == "to" && s.slice(0, i).has(change) || s.at(i+2).word == "per")
}

// deadline finds time that is given to the work, and not to the product.
func (s Sentence) deadline(i int) bool {
	long := s.at(i+1).isOneOf("day", "days", "week", "weeks", "month", "months", "year", "years", "sprint", "sprints")
	return s.at(i-1).isOneOf("spend", "next") || long && !s.some(s.acts)
}

// excused reports whether the sentence goes on to say what the vague word at i means, or only gives it as the reason.
func (s Sentence) excused(i int) bool { return s.measured(i) || s.defined(i) || s.isReason(i) }

// measured looks for a bound on the same thing. One in a condition, as in "fast with over 100 rows", is about the input.
func (s Sentence) measured(i int) bool {
	conditional := false
	for j := i + 1; j < len(s.tokens); j++ {
		switch t := s.tokens[j]; {
		case s.bound(j) && (!conditional || s.isDuration(j)):
			return true
		case t.is(conjunction) && (s.predicates(j+1) && !s.at(j+1).is(opinion|gradable) || s.at(j+1).is(modal|determiner)) && !s.slice(i, j).has(mark|definer):
			return false
		case t.is(mark | definer):
			conditional = false
		case t.is(condition):
			conditional = true
		}
	}
	return false
}

func (s Sentence) isDuration(i int) bool {
	return s.at(i-1).word == "within" || strings.HasSuffix(s.at(i).word, "ms") || s.at(i+1).isOneOf("ms", "s", "second", "seconds", "milliseconds", "fps")
}

// defined looks for a later clause that spells the word out, as after a colon, "by" or "until".
func (s Sentence) defined(i int) bool {
	later := s.after(i)
	for j, t := range later.tokens {
		rest := later.after(j)
		exact := rest.has(literal|number) || rest.quantified()
		switch {
		case !t.is(definer|mark|purpose) || rest.vague():
		case t.word == "by":
			if rest.at(0).is(gerund) && !rest.at(0).is(idle) && (rest.at(0).is(action) || exact) {
				return true
			}
		case t.is(definer) || t.isOneOf(":", "(", "-", "--", "–", "—"):
			if rest.concrete() || exact && rest.observable() || t.is(definer) && exact || t.word == "(" && rest.at(0).is(literal) && s.at(i).is(gradable) {
				return true
			}
		case exact && rest.concrete(), t.word == "," && rest.at(0).isOneOf("in", "with", "using", "as") && rest.has(literal|number|thing):
			return true
		}
	}
	return false
}

// isReason reports whether i lies in a clause that says why, beside one that says what.
func (s Sentence) isReason(i int) bool {
	for j := i; j >= 0; j-- {
		aim := s.at(j).word == "to" && s.at(j+1).is(change|idle) || s.at(j).word == "for" && j >= i-2 && s.at(i).is(comparative|abstraction)
		if !aim && (!s.at(j).is(purpose) || j == i-1 && s.at(j-1).is(copula)) {
			continue
		}
		what, later := s.slice(0, j), s.after(i)
		if comma := later.index(func(k int) bool { return later.at(k).word == "," }); j == 0 && comma >= 0 {
			what = later.after(comma)
		}
		return !what.vague() && what.concrete()
	}
	return false
}
