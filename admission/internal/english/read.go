package english

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/samber/lo"
)

var tokenPattern = sync.OnceValue(func() *regexp.Regexp {
	const word = `[-./~$@#+<]*[\pL\pN](?:[\pL\pM\pN_]|[-./'=@*+]+[\pL\pN]|[:,]\pN)*(?:\(\)|[%/>+])?`
	return regexp.MustCompile("`[^`]+`" + `|"[^"]*"|\B'[^']+'\B|\w+://\S+|` + word + `|[<>=]=?|->|[≤≥→%,;:.!?()]|\B[-–—]+\B|[–—]`)
})

var typography = strings.NewReplacer("’", "'", "‘", "'", "“", `"`, "”", `"`, "&", " and ")

// Read splits a text into tokens, and takes the longest listed phrase at each place.
func Read(text string) Sentence {
	parts := tokenPattern().FindAllString(typography.Replace(text), -1)
	shouted := strings.ToUpper(text) == text
	keys := lo.Map(parts, func(part string, _ int) string { return key(part) })
	var s Sentence
	for i := 0; i < len(parts); {
		n := min(longestPhrase, len(parts)-i)
		for n > 1 && lexicon()[strings.Join(keys[i:i+n], "_")] == 0 {
			n--
		}
		t := token{text: strings.Join(parts[i:i+n], " "), word: strings.Join(keys[i:i+n], "_")}
		if t.class = lexicon()[t.word]; n == 1 {
			t.class = shape(t, shouted, s.at(len(s.tokens)-1).is(mark))
		}
		if t.text == strings.ToUpper(t.text) && t.is(verb) && strings.HasPrefix(lo.NthOrEmpty(parts, i+1), "/") {
			t.class = literal // an HTTP method
		}
		s.tokens, i = append(s.tokens, t), i+n
	}
	return s
}

var spelling = strings.NewReplacer("'", "", "-", "_")

func key(part string) string {
	if !strings.ContainsFunc(part, unicode.IsLetter) {
		return part
	}
	return spelling.Replace(strings.ToLower(part))
}

// shape classifies one token by its letters, and by its parts if it is not listed whole.
func shape(t token, shouted, first bool) class {
	runes := []rune(t.text)
	switch {
	case strings.ContainsAny(t.text[:1], "`\"'"):
		return literal
	case !strings.ContainsFunc(t.text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }):
		return t.class | lo.Ternary(t.is(comparator|unit), 0, mark)
	case t.class != 0 && !strings.Contains(t.text, "_"):
		return t.class | lo.Ternary(unicode.IsUpper(runes[0]) && !first && !shouted, capital, 0)
	case unicode.IsDigit([]rune(strings.TrimLeft(t.text, "-./~$@#+<"))[0]):
		suffix := strings.TrimLeft(t.word, "_-~$+<0123456789.,")
		measured := lexicon()[suffix]&unit != 0 || runes[0] == '$' || strings.HasPrefix(suffix, ":")
		return figure | lo.Ternary(measured, unit, 0) | lo.Ternary(runes[0] == '<', comparator, 0)
	case strings.ContainsAny(t.text, "./_=@$#<(0123456789") || runes[0] == '-' || !shouted && slices.ContainsFunc(runes[1:], unicode.IsUpper):
		return literal
	}
	return guess(t.word) | lo.Ternary(unicode.IsUpper(runes[0]) && !first && !shouted, capital, 0)
}

// guess classifies a word that is not listed.
func guess(word string) class {
	if _, last, compound := strings.Cut(word, "_"); compound {
		first := lexicon()[word[:len(word)-len(last)-1]]
		judged := (first|lexicon()[last])&opinion != 0 && !strings.HasPrefix(word, "self_") || lexicon()["*_"+last]&opinion != 0
		return lo.Ternary(judged, opinion, (lexicon()[last]|lexicon()["*_"+last])&(action|third|participle|gerund|state|unit|thing)|first&numeral)
	}
	for _, prefix := range []string{"un", "re", "de", "pre", "auto", "in"} {
		if rest, ok := strings.CutPrefix(word, prefix); ok && lexicon()[rest]&(action|opinion|state) != 0 {
			return lexicon()[rest] & (action | opinion | state | third | participle | gerund)
		}
	}
	ends := func(suffix string) bool { return len(word) > len(suffix)+2 && strings.HasSuffix(word, suffix) }
	switch {
	case ends("ally"), ends("only"):
		return precise
	case ends("ly"):
		// Few adverbs say something exact, and those are listed.
		return opinion
	case ends("ility"), ends("ness"):
		return abstraction
	case lo.SomeBy([]string{"ful", "ous", "ish", "ive", "able", "ible", "esque", "some", "ent", "ant", "ic", "al"}, ends):
		return adjective
	case ends("ed") && !ends("eed"):
		return participle
	case ends("ing"):
		return gerund
	case ends("s") && !ends("ss") && !ends("us") && !ends("is"):
		return third
	}
	return 0
}

// Foreign finds a text in another script, with more of the commonest words of other languages than of English, or with no word that is known.
func (s Sentence) Foreign() (string, bool) {
	var ours, theirs, unknown int
	for _, t := range s.tokens {
		script := lo.CountBy([]rune(t.text), func(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) })
		switch {
		case strings.ContainsAny(t.text[:1], "`\"'") || t.is(figure|mark):
		case script > 0:
			theirs += 1 + script/4
		case t.is(foreign), utf8.RuneCountInString(t.word) < len(t.word): // it has an accent
			theirs++
		case lexicon()[t.word] != 0 && len(t.word) > 2 || t.isOneOf("is", "of", "be", "it"):
			ours++
		case !t.is(literal | grammar | action):
			unknown++
		}
	}
	return "", theirs > ours || ours == 0 && unknown >= 5
}
