package english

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
		hasSubject := before.content() || s.at(i-2).is(gerund) && next.is(determiner) || before.is(pronoun|conjunction) || before.isOneOf(",", ")")
		return !s.inSubject(i) && (hasSubject && !s.inObject(i) || opens && next.text != "")
	case before.is(modal) || before.isOneOf("to", "i", "we", "you", "they") || before.is(purpose):
		return true
	case opens:
		return !s.inSubject(i) && next.text != ""
	}
	hasSubject := before.is(third|literal|pronoun) || s.at(i-1).is(negation) || s.caused(i)
	return hasSubject && !t.is(participle) && !s.inSubject(i) && (next.text != "" || before.is(third))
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
