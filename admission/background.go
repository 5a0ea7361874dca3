package admission

import (
	"strings"

	"github.com/recurve-go/recurve/internal/lazy"
)

// A section says how to read what is under a heading.
type section int

const (
	asking     section = iota // every sentence is an assertion
	explaining                // only one that demands something is
	excluding                 // it lists what is not wanted
)

var (
	explainingTitle = lazy.Regexp(`(?i)^[\W\d]*(?:background|context|motivation|why|rationale|introduction|history|problem(?: statement)?|current (?:behaviou?r|state)|actual (?:behaviou?r|result)|steps to reproduce|assumptions|glossary|key entities|references|links|see also|environment)\W*(?:\(.*\)\W*)?$`)
	askingTitle     = lazy.Regexp(`(?i)\b(?:requirements?|goals?|criteria|expected|scenarios?|tasks?|to ?do|proposal|solution|changes?|done)\b`)
	excludingTitle  = lazy.Regexp(`(?i)^[\W\d]*(?:non[- ]?goals?|out[- ]of[- ]scope|not in scope|future work|alternatives considered)\W*$`)

	demand   = lazy.Regexp(`(?i)\b(?:must|shall|should|ought|needs? to|ha(?:s|ve) to|want|please|fix|instead|make)(?:n['’]?t)?\b`)
	metadata = lazy.Regexp(`(?i)^[*_]*(?:(?:feature branch|feature|created|date|author|priority|why this priority|independent test|background|context|rationale|why)[*_]*:|input[*_]*:[*_]* user description|status[*_]*:[*_]* *(?:draft|proposed|accepted|approved|in review)\W*$)`)
	present  = lazy.Regexp(`(?i)^(?:(?:currently|today|right now|at the moment|at present|historically|until now|so far)(?:,| (?:the|we|it|our|there|this|a|an|all|every)\b)|for context\b|fyi\b)[^;]*$`)
	courtesy = lazy.Regexp(`(?i)^(?:hi|hello|hey|thanks|thank you|cheers)(?: \pL+){0,2}\W*$`)
	// A link alone, a link's definition, struck-out text, a scenario's tag, or a bold or short label.
	furniture = lazy.Regexp(`^(?:<?https?://\S+|!\[[^\]]*\]\(\S+\)|\[[^\]]+\]: \S+|~~[^~]+~~\.?|(?:@\S+ ?)+|\S+(?: \S+)?:)$`)

	proseLine = lazy.Regexp(`^(?:[-*•]|\d+[.)]) +\S+ \pL|^\p{Lu}\pL*(?: \S+){2,}\.(?:\n|$)`)
)

// sectionOf reads a heading. A subsection is read as the section around it, unless its own title says otherwise.
func sectionOf(title string, outer section) section {
	switch {
	case excludingTitle().MatchString(title):
		return excluding
	case explainingTitle().MatchString(title):
		return explaining
	case askingTitle().MatchString(title):
		return asking
	}
	return outer
}

func isMetadata(text string) bool { return metadata().MatchString(text) }

// isBackground errs towards no: an assertion too many costs a question, and one too few a requirement.
func isBackground(p piece, text string) bool {
	under := sectionOf(p.context, asking)
	switch {
	case p.section == excluding || under == excluding:
		return !strings.Contains(strings.ToLower(text), "must")
	case isMetadata(text) && !strings.Contains(strings.ToLower(text), "must"), !hasWords(text), courtesy().MatchString(text):
		return true
	case demand().MatchString(text):
		return false
	}
	return p.section == explaining || under == explaining || present().MatchString(text) || furniture().MatchString(text)
}

// leadsIn reports whether the text before a list or a table only introduces it.
func leadsIn(text string, isItem bool) bool {
	const labelWords, longest = 3, 300
	if id, _ := leadingID(text); id != "" || len(text) > longest || unmarked(text) != text {
		return false
	}
	short := len(strings.Fields(text)) <= labelWords && !strings.HasSuffix(text, ".")
	return strings.HasSuffix(strings.TrimRight(text, "*_"), ":") || short && (isItem || !demand().MatchString(text))
}

func isIndentedProse(text string) bool { return proseLine().MatchString(unmarked(text)) }
