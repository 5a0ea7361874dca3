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

// before is the token before a place, past words such as "not" and "always".
func (s Sentence) before(i int) token {
	for i--; s.at(i).is(negation|filler|precise) && !s.at(i).is(modal|copula|determiner); {
		i--
	}
	return s.at(i)
}

// predicates reports whether the word at i stands where a verb would, since most verbs are nouns too.
func (s Sentence) predicates(i int) bool {
	t, before, next := s.at(i), s.before(i), s.at(i+1)
	opens := before.is(mark | conjunction)
	switch {
	case !t.content() || t.is(literal|figure) || before.is(determiner) && !before.is(pronoun):
		return false
	case t.is(participle) && (before.is(copula) || before.isOneOf("get", "gets", "and", "or") || next.is(preposition|subordinator|comparator|mark) && before.content()):
		return true
	case next.is(modal|copula) || next.word == "of":
		return false
	case t.is(gerund):
		return before.is(copula|definer) || before.isOneOf("stop", "stops", "keep", "keeps", "without")
	case t.is(third):
		return (before.content() || before.is(pronoun|conjunction) || before.isOneOf(",", ")")) && !s.inSubject(i) && !s.inObject(i) || opens && !s.inSubject(i) && next.text != ""
	case before.is(modal) || before.isOneOf("to", "i", "we", "you", "they") || before.is(purpose):
		return true
	case opens:
		return !s.inSubject(i) && next.text != ""
	}
	return !t.is(participle) && (before.is(third|literal|pronoun) || s.at(i-1).is(negation) || s.caused(i)) && !s.inSubject(i) && (next.text != "" || before.is(third))
}

// inSubject reports whether a run of nouns leads from i to a word such as "should".
func (s Sentence) inSubject(i int) bool {
	for i++; s.at(i).content() && !s.at(i).is(literal|number); {
		i++
	}
	return s.at(i).is(modal | copula)
}

// inObject reports whether i ends a run of nouns that follows a command or a preposition.
func (s Sentence) inObject(i int) bool {
	next := s.at(i + 1)
	if next.is(determiner|literal|number) || next.content() {
		return false
	}
	for i--; s.at(i).content() && !s.at(i).is(idle|change|light) || s.at(i).is(determiner); {
		i--
	}
	return s.at(i).is(idle|change|light) && !s.at(i).is(gerund) || s.at(i).is(preposition) && s.slice(0, i).has(idle|change|light|modal)
}

// caused finds the verb in "make the parser reject it".
func (s Sentence) caused(i int) bool {
	return s.at(i+1).is(determiner|literal|number) && s.slice(0, i).some(func(j int) bool { return s.at(j).isOneOf("make", "let", "have") })
}

// acts finds a verb whose effect can be seen.
func (s Sentence) acts(i int) bool {
	t := s.at(i)
	if s.at(i-1).word == "should" && s.at(i+1).is(mark) && !s.anchored() && !t.isOneOf("pass", "compile", "build", "fail", "exit") {
		return false // "it should convert" does not say what
	}
	if (t.is(figurative) && !t.is(third|participle) && !s.at(i-1).is(third) || s.at(i-1).word == "to" && s.at(i+1).is(mark)) && !s.anchored() && !s.has(capital) && !s.slice(i+1, len(s.tokens)).has(thing) {
		return false
	}
	return t.is(action) && (s.predicates(i) || i > 0 && s.at(i-1).is(negation|precise) && !s.at(i-1).is(determiner))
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
	rest := s.slice(i+1, len(s.tokens))
	if t.is(idle) {
		return t.isOneOf("support", "supports", "supported", "work", "works") && (s.has(literal|capital) || rest.at(0).isOneOf("without", "offline")) ||
			t.isOneOf("treat", "treats", "treated") && rest.some(func(j int) bool { return rest.at(j).isOneOf("as", "alike", "same") }) ||
			t.isOneOf("keep", "keeps", "respects", "needs") && (t.is(third) || s.quantified()) && s.words() >= 4
	}
	// A plain statement of fact is more often about behaviour than a wish or a command is.
	permits := s.slice(0, i).some(func(j int) bool { return s.at(j).isOneOf("can", "cant", "cannot", "able_to") })
	states := t.is(third|participle) || s.slice(0, i).words() > 0 && (s.before(i).is(third) || s.before(i).isOneOf("do", "does", "dont", "doesnt"))
	things := lo.CountBy(s.tokens, func(t token) bool { return t.is(thing) })
	enough := s.words() >= 3 && (s.anchored() || permits && things > 0) || s.words() >= 4 && (states || things >= 2 || t.isOneOf("add", "use", "have", "has"))
	if t.is(light) {
		return enough || rest.has(literal|capital)
	}
	sure := s.before(i).is(modal|copula) || s.at(i+1).is(determiner|literal|number|preposition)
	return sure && enough && rest.words() > 0
}

func (s Sentence) words() int { return lo.CountBy(s.tokens, token.content) }

// anchored reports whether the sentence names a value, or says when or of which things it holds.
func (s Sentence) anchored() bool { return s.has(literal|number) || s.quantified() }

func (s Sentence) quantified() bool {
	return s.some(func(i int) bool {
		return s.at(i).isOneOf("every", "each", "no", "only", "never", "when", "if", "after", "before", "same", "last", "once", "twice", "unless", "instead_of")
	})
}

// equates finds "the default is 5" and "there is no such file".
func (s Sentence) equates(i int) bool {
	if s.at(i).word == "no" {
		return s.at(i+1).content() && (s.has(literal) || s.words() >= 2)
	}
	if !s.at(i).is(copula) {
		return false
	}
	rest := s.slice(i+1, len(s.tokens))
	return rest.has(literal|number|capital) || s.quantified() && s.words() >= 3 ||
		s.at(i+1).is(preposition) && s.words() >= 3 || s.slice(0, i).has(term)
}

// isExample finds an input with its output, as in a table's row.
func (s Sentence) isExample() bool {
	count := func(word string) int { return lo.CountBy(s.tokens, func(t token) bool { return t.word == word }) }
	return count(":") >= 2 && count(";") >= 1 || count("->")+count("→")+count("=")+count("==") > 0 && len(s.tokens) >= 3
}
