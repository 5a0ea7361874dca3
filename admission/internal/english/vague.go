package english

import "strings"

// first gives the first words that fit and that the sentence does not excuse.
func (s Sentence) first(fits func(i int) bool) (string, bool) {
	i := s.index(func(i int) bool { return fits(i) && !s.excused(i) })
	if t := s.at(i); t.is(intensifier|perception) || t.isOneOf("more", "less", "fewer") {
		if s.at(i + 1).content() {
			return t.text + " " + s.at(i+1).text, true
		}
	}
	return s.at(i).text, i >= 0
}

// vague reports whether any word is vague, excused or not.
func (s Sentence) vague() bool {
	return s.some(func(i int) bool {
		return s.judges(i) || s.directs(i) || s.grades(i) || s.at(i).is(hedge|endless|undecided)
	})
}

// Undecided finds a question, a placeholder, or an activity that has no set result.
func (s Sentence) Undecided() (string, bool) {
	request := s.at(0).is(modal) && s.at(1).isOneOf("you", "we") && s.at(0).word != "should"
	if s.at(len(s.tokens)-1).word == "?" && !request && !s.at(len(s.tokens)-2).is(literal) {
		return "?", true
	}
	return s.first(func(i int) bool { return s.at(i).is(undecided) || s.at(i).is(inquiry) && s.commands(i) })
}

// commands reports whether the verb at i is what the reader is asked to do.
func (s Sentence) commands(i int) bool {
	before := s.before(i)
	return !s.at(i).is(third|participle|gerund) && s.predicates(i) && (before.is(mark) || !s.slice(0, i).some(func(j int) bool { return s.at(j).content() }))
}

// Opinion finds a word about which two people could disagree with the result before them.
func (s Sentence) Opinion() (string, bool) { return s.first(s.judges) }

func (s Sentence) judges(i int) bool {
	t := s.at(i)
	switch {
	case t.is(capital) && !t.is(comparative):
		return false
	case t.is(opinion) && (s.names(i) || s.at(i-1).is(unit)):
		return false
	case t.is(opinion):
		// "Clear the cache" is an act.
		return !t.is(action) || !s.predicates(i) || s.before(i).is(copula) || !s.before(i).is(modal) && !s.some(s.acts)
	case t.word == "like" && s.has(modal) && s.at(i-1).is(verb) && !s.after(i).has(literal|number|capital|thing):
		return true // a likeness
	case t.is(perception):
		return s.predicates(i) || !s.before(i).is(determiner) && !s.at(i+1).is(preposition) || !s.concrete()
	case t.is(abstraction):
		const detailed = 8 // words, among which one abstract noun is only a noun
		if s.at(i+1).content() || s.some(s.holds) || s.some(s.bound) || s.words() >= detailed && s.some(s.acts) {
			return false
		}
		// As the object of a wish, it makes a figure of speech of the verb: "it should fit our brand".
		return !s.some(s.acts) || !s.anchored() && s.slice(0, i).some(s.acts) && !s.some(func(j int) bool { return s.acts(j) && s.stated(j) })
	}
	// "The right moment", and not "the right column".
	return t.word == "right" && s.at(i-1).word == "the" && s.at(i+1).content() && !s.at(i+1).is(thing|term) && !s.anchored()
}

// names reports whether the word at i only helps to name the subject of an act, as in "the smart playlist excludes it".
func (s Sentence) names(i int) bool {
	if !s.at(i+1).content() || s.slice(0, i).words() > 0 || s.slice(0, i).has(modal|copula) {
		return false
	}
	return s.some(func(j int) bool { return j > i+1 && s.acts(j) && !s.at(j).is(figurative) })
}

// Direction finds a change that says which way, and not how far.
func (s Sentence) Direction() (string, bool) { return s.first(s.directs) }

func (s Sentence) directs(i int) bool {
	t, next := s.at(i), s.at(i+1)
	switch {
	case t.is(change):
		// "Each retry increases the count" describes the product.
		described := t.is(third) && s.anchored() || t.is(action) && (t.is(third) || s.slice(0, i).quantified() || t.word == "raise" && s.has(literal|thing))
		described = described || s.at(i-1).is(negation) && s.anchored()
		return !described && (s.predicates(i) || i == 0 && !s.inSubject(i) || s.before(i).isOneOf("needs", "need", "some")) && !s.byAmount(i)
	case s.splitVerb(i):
		return true
	case t.isOneOf("more", "less", "fewer"):
		return next.word != "than" && !s.before(i).is(negation|number|determiner) && !s.slice(0, i).some(func(j int) bool { return s.acts(j) && s.at(j).is(third) && !s.has(idle) })
	case t.is(comparative) && !t.is(capital|action|precise):
		return next.word != "than" && !next.content() || !s.some(s.acts) && !s.some(s.bound)
	}
	return false
}

// splitVerb finds a verb of change with its object inside, as in "sort it out".
func (s Sentence) splitVerb(i int) bool {
	for j := i + 2; j <= i+4; j++ {
		if s.at(j).is(preposition) && !s.at(j+1).content() && !s.at(j+1).is(determiner) && lexicon()[s.at(i).word+"_"+s.at(j).word]&change != 0 {
			return true
		}
	}
	return false
}

// byAmount finds "raise it by one" and "from 3 to 5".
func (s Sentence) byAmount(i int) bool {
	later := s.after(i)
	return s.at(i).is(action) && later.some(func(j int) bool {
		return later.at(j).isOneOf("by", "to") && later.at(j+1).is(number|literal|determiner)
	})
}

// Degree finds a quality that comes in amounts, with no amount.
func (s Sentence) Degree() (string, bool) { return s.first(s.grades) }

func (s Sentence) grades(i int) bool {
	t, next := s.at(i), s.at(i+1)
	switch {
	case t.is(capital):
		return false
	case t.is(intensifier):
		return t.word != "too" || next.content()
	case t.is(gradable) && !t.is(comparative):
		if t.is(action) && s.predicates(i) && !s.before(i).is(copula) || s.at(i-1).is(unit) || s.at(i-2).is(number) || s.at(i-1).word == "how" || s.at(i-1).word == "as" && next.is(mark) {
			return false
		}
		// Before a noun it only picks a thing out: "a slow client does not block the others".
		return !next.content() && !s.inCondition(i) || !s.concrete()
	}
	// What follows "should be" is a quality, unless it is known to be a state.
	unlisted := t.class&^(gerund|adjective) == 0 && !next.content() && !next.is(literal|number) && !strings.Contains(t.word, "_")
	wished := s.at(i-1).isOneOf("be", "stay", "remain") || t.is(adjective) && s.at(0).isOneOf("make", "keep") && next.is(mark) && !s.at(i-1).is(grammar)
	return unlisted && wished && !s.has(term) && !s.quantified() || t.is(adjective) && next.content() && !s.concrete() && !s.anchored() && s.has(modal)
}

// inCondition reports whether i lies in a clause that says when.
func (s Sentence) inCondition(i int) bool {
	for ; !s.at(i).is(mark | modal); i-- {
		if s.at(i).isOneOf("if", "when", "unless", "while", "whenever") {
			return true
		}
	}
	return false
}

// Hedge finds words that let any result pass.
func (s Sentence) Hedge() (string, bool) {
	return s.first(func(i int) bool { return s.at(i).is(hedge) })
}

// OpenEnded finds a list or a promise that no set of checks could exhaust.
func (s Sentence) OpenEnded() (string, bool) {
	return s.first(func(i int) bool {
		t := s.at(i)
		return t.is(endless) || t.isOneOf("anything", "everything", "everywhere", "whatever", "everyone", "anyone", "anywhere") && (!s.concrete() || s.slice(max(0, i-2), i).has(idle))
	})
}
