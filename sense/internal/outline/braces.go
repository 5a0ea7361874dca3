package outline

import (
	"regexp"
	"slices"
	"strings"

	"github.com/recurve-go/recurve/internal/lazy"
)

// A block is an open brace outside any function.
type block struct {
	owner string
	test  bool
}

// byBraces is sure of its outline if the braces balance.
func (f *File) byBraces() (all []Function, sure bool) {
	blocks, flat := []block{{}}, []byte(f.code)
	from, nested := 0, 0 // where the statement starts, and how many ( and [ are open
	for i := 0; i < len(flat); i++ {
		switch c := flat[i]; {
		case c == '(' || c == '[':
			nested++
		case c == ')' || c == ']':
			nested--
		case nested > 0:
			flat[i] = ' ' // no argument can then pass for a name
		case c == '{':
			outer, header := blocks[len(blocks)-1], string(flat[from:i])
			outer.test = outer.test || testAttribute().MatchString(f.code[from:i])
			if name, at := functionName(header); name != "" {
				end := closing(f.code, i)
				if end < 0 {
					return nil, false
				}
				start := f.lineAt(from + at)
				all, i = append(all, Function{outer.owner, name, f.top(start), start, f.lineAt(i), f.lineAt(end), outer.test}.qualified()), end
			} else {
				blocks = append(blocks, block{ownerName(header, outer.owner), outer.test})
			}
			from = i + 1
		case c == '}':
			if blocks, from = blocks[:len(blocks)-1], i+1; len(blocks) == 0 {
				return nil, false
			}
		case c == ';':
			from = i + 1
		}
	}
	if nested != 0 || len(blocks) != 1 {
		return nil, false
	}
	return all, true
}

// closing returns the offset of the brace that closes the one at open, or -1.
func closing(code string, open int) int {
	for i, depth := open, 0; i < len(code); i++ {
		switch code[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

// qualified moves the class of a name such as Cart::add to the owner.
func (d Function) qualified() Function {
	if parts := strings.Split(d.Name, "::"); len(parts) > 1 {
		d.Owner, d.Name = parts[len(parts)-2], parts[len(parts)-1]
	}
	return d
}

var (
	testAttribute = lazy.Regexp(`#\[(cfg\(test\)|(\w+::)?(test|rstest|test_case|bench)\b)`)
	byKeyword     = lazy.Regexp(`\b(?:fn|func|fun|function|sub|def)\b[\s*&]*(?:<[^<>]*>\s*)?(?:r#|\w+\.)?([\pL_$][\pL\pN_$]*)`)
	byAssignment  = lazy.Regexp(`([\pL_$][\pL\pN_$]*)\s*(?:=|:|:[^=\n]+=)\s*(?:async\s*)?(?:function[\s*]*\([^\n]*|(?:\([\s()\[\]]*\)[^=\n]*|\w+\s*)=>)\s*$`)
	byParameters  = lazy.Regexp(`(@?[\pL_$~][\pL\pN_$:~]*(?:\boperator\s*[^\s\w(]+)?|operator\s*[^\s\w(]+)\s*(?:<[^<>()]*>\s*)?\(`)
	byOwner       = lazy.Regexp(`\b(?:class|struct|impl|trait|interface|enum|object|record|extension|namespace|mod|macro_rules!)[\s<]`)
	inReturnType  = lazy.Regexp(`^(struct|enum)\s+\w+[\s*]|>`) // or in a template's parameters
	generics      = lazy.Regexp(`<[^<>]*>`)
	ownerWord     = lazy.Regexp(`^\s*(?:.*\bfor\b[\s&']*(?:mut\s+)?)?(?:\w+::)*([\pL_$][\pL\pN_$]*)`)
	notNames      = strings.Fields("if for foreach while switch catch when with using lock synchronized function async pub cfg __attribute__ __declspec elsif unless")
)

// functionName returns the name in what precedes a brace, with its offset; or "" if that is no function's header.
func functionName(header string) (string, int) {
	owner := lastMatch(byOwner(), header)
	// Rust has impl in return types and bounds too.
	if at := lastMatch(byKeyword(), header); at != nil && (owner == nil || owner[0] < at[0] || strings.HasPrefix(header[owner[0]:], "impl")) {
		return header[at[2]:at[3]], at[2]
	}
	if at := byAssignment().FindStringSubmatchIndex(header); at != nil {
		return header[at[2]:at[3]], at[2]
	}
	name, offset := "", 0
	for _, at := range byParameters().FindAllStringSubmatchIndex(header, -1) {
		// A name in capitals is more likely a macro that comes before the real one.
		if word := header[at[2]:at[3]]; word[0] != '@' && !slices.Contains(notNames, word) && name == strings.ToUpper(name) {
			name, offset = word, at[2]
		}
	}
	if owner != nil && (owner[0] > offset || !inReturnType().MatchString(header[owner[0]:offset])) || strings.HasSuffix(strings.TrimSpace(header), "=") {
		return "", 0
	}
	return name, offset
}

func lastMatch(pattern *regexp.Regexp, text string) []int {
	if all := pattern.FindAllStringSubmatchIndex(text, -1); len(all) > 0 {
		return all[len(all)-1]
	}
	return nil
}

// ownerName returns the type that a block is of, or else outer.
func ownerName(header, outer string) string {
	at := lastMatch(byOwner(), header)
	if at == nil || strings.HasPrefix(header[at[0]:], "namespace") {
		return outer
	}
	rest := header[at[1]-1:]
	for range 3 { // as deep as type parameters commonly go
		rest = generics().ReplaceAllString(rest, "")
	}
	if found := ownerWord().FindStringSubmatch(rest); found != nil {
		return found[1]
	}
	return outer
}
