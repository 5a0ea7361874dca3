package english

import "github.com/samber/lo"

// NoOutcome finds a sentence in which nothing happens, or holds, that a check could see.
func (s Sentence) NoOutcome() (string, bool) { return "", !s.observable() }

func (s Sentence) observable() bool {
	return s.concrete() || s.some(s.explained) || s.some(s.particular) || s.some(s.equates) || s.isExample()
}

// explained finds a vague word that the sentence spells out.
func (s Sentence) explained(i int) bool { return s.at(i).is(opinion|gradable|change) && s.defined(i) }

// concrete is the stronger evidence: a known act, a known state or a bound.
func (s Sentence) concrete() bool { return s.some(s.acts) || s.some(s.holds) || s.some(s.bound) }

// acts finds a verb whose effect can be seen.
func (s Sentence) acts(i int) bool {
	adverb := s.at(i-1).is(negation|precise) && !s.at(i-1).is(determiner)
	return s.at(i).is(action) && (adverb || s.predicates(i)) && !s.manner(i)
}

// manner finds a verb that is only a way of speaking: "it should convert", "put the user first", "a reason to come back".
func (s Sentence) manner(i int) bool {
	t := s.at(i)
	bare := s.at(i-1).isOneOf("should", "to") && s.at(i+1).is(mark) && !t.isOneOf("pass", "compile", "build", "fail", "exit")
	terse := s.before(i).isOneOf("should", "shouldnt") && s.words() <= 3 && !s.at(i+1).is(mark)
	loose := (t.is(figurative) || terse) && !s.stated(i) && !s.after(i).has(thing)
	return (bare || loose) && !s.anchored() && !s.has(capital)
}

// stated reports whether the verb at i tells a fact, which is more often about behaviour than a wish or a command is.
func (s Sentence) stated(i int) bool {
	before := s.before(i)
	return s.at(i).is(third|participle) || s.slice(0, i).words() > 0 && (before.is(third) || before.isOneOf("do", "does", "dont", "doesnt"))
}

// holds finds a state that is either so or not.
func (s Sentence) holds(i int) bool {
	return s.at(i).is(state) && (s.before(i).is(copula) || s.slice(0, i).has(copula|idle) && !s.at(i+1).content())
}

// particular finds a verb that says little, or is not listed, in a sentence whose other words say much.
func (s Sentence) particular(i int) bool {
	t := s.at(i)
	if t.is(opinion|gradable|abstraction|change|perception|inquiry) || t.is(figurative) && !s.acts(i) || !s.predicates(i) && !t.is(light) {
		return false
	}
	switch {
	case t.is(idle):
		return s.idleButExact(i)
	case t.is(light):
		return s.detailed(i) || s.after(i).has(literal|capital)
	}
	if s.before(i).is(copula) {
		return t.is(participle|gerund) && s.detailed(i) && s.after(i).words() > 0
	}
	surelyVerb := s.before(i).is(modal) || s.at(i+1).is(determiner|literal|number|preposition)
	return surelyVerb && s.detailed(i) && s.after(i).words() > 0
}

// detailed reports whether the words around the verb at i would pin down any verb.
func (s Sentence) detailed(i int) bool {
	things := lo.CountBy(s.tokens, func(t token) bool { return t.is(thing) })
	permits := s.slice(0, i).says("can", "cant", "cannot", "able_to") && things > 0
	if s.anchored() || permits || s.at(i).is(third|participle) && things > 0 {
		return s.words() >= 3
	}
	return s.words() >= 4 && (s.stated(i) || things >= 2 || s.at(i).isOneOf("add", "use", "have", "has"))
}

// idleButExact finds the uses in which an idle verb does name a result.
func (s Sentence) idleButExact(i int) bool {
	switch s.at(i).word {
	case "support", "supports", "supported", "work", "works":
		return s.has(literal|capital) || s.at(i+1).isOneOf("without", "offline") || s.stated(i) && s.quantified() && s.has(thing)
	case "treat", "treats", "treated":
		return s.after(i).says("as", "alike", "same")
	case "keep", "keeps", "respect", "respects", "needs":
		return (s.stated(i) || s.anchored()) && s.words() >= 4
	}
	return false
}

// anchored reports whether the sentence names a value, or says when or of which things it holds.
func (s Sentence) anchored() bool { return s.has(literal|number) || s.quantified() }

func (s Sentence) quantified() bool {
	return s.says("every", "each", "no", "only", "never", "when", "if", "after", "before", "same", "last", "once", "twice", "none", "both", "per", "unless", "instead_of")
}

// equates finds "the default is 5" and "no console errors".
func (s Sentence) equates(i int) bool {
	if s.at(i).word == "no" {
		return s.at(i+1).content() && (s.has(literal) || s.words() >= 2)
	}
	placed := (s.quantified() || s.at(i+1).is(preposition) && (s.has(thing) || !s.has(modal))) && s.words() >= 3
	return s.at(i).is(copula) && (placed || s.after(i).has(literal|number|capital) || s.slice(0, i).has(term))
}

// isExample finds an input with its output, as in a table's row.
func (s Sentence) isExample() bool {
	count := func(word string) int { return lo.CountBy(s.tokens, func(t token) bool { return t.word == word }) }
	return count(":") >= 2 && count(";") >= 1 || count("->")+count("→")+count("=")+count("==") > 0 && len(s.tokens) >= 3
}
