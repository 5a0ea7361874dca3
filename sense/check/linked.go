package check

import (
	"go/token"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
)

var (
	attribute = regexp.MustCompile(`( <\w+>|<\w+>)+$`)
	receiver  = regexp.MustCompile(`\(\*([^()]*)\)`)
)

// plain drops what differs between the forms of one function: type arguments, and the pointer on a receiver.
func plain(symbol string) string {
	if start, end := strings.IndexByte(symbol, '['), strings.LastIndexByte(symbol, ']'); start >= 0 && end > start {
		symbol = symbol[:start] + symbol[end+1:]
	}
	if strings.Contains(symbol, "(*") {
		return receiver.ReplaceAllString(symbol, "$1")
	}
	return symbol
}

// Linked judges a `wired` check by the linker's list of each symbol that it keeps, and of what first reached it.
func Linked(c claims.Wired, symbol, graph string) Verdict {
	parents, reflects := map[string]string{}, false
	var forms []string
	for line := range strings.SplitSeq(graph, "\n") {
		if from, to, ok := strings.Cut(line, " -> "); ok {
			reflects, to = reflects || strings.Contains(line, "<ReflectMethod>"), bare(to)
			if parents[to] = bare(from); plain(to) == symbol {
				forms = append(forms, to)
			}
		}
	}
	if !lo.HasKey(parents, "main.main") {
		return Unknown.Saying("the linker's account of %s cannot be read; use `by` in place of `from`", c.From)
	}
	v := Unmet.Saying("nothing that %s can reach uses %s; call it from the real program, and not only from tests", c.From, c.Function)
	for _, form := range forms {
		var route []string
		doubt := ""
		for at, steps := form, 0; at != "" && steps < len(parents); at, steps = parents[at], steps+1 {
			// The linker follows calls first. Then it keeps what an interface could call or, with reflection, every exported method.
			name := plain(at)
			if reflects && strings.HasPrefix(parents[at], "type:") && token.IsExported(strings.TrimPrefix(path.Ext(name), ".")) && isCode(name) {
				doubt = short(name)
			}
			if isCode(name) && !strings.HasPrefix(name, "runtime.") {
				route = append(route, short(name))
			}
		}
		if slices.Reverse(route); doubt == "" {
			return Met.Saying("it is reached by %s", strings.Join(slices.Compact(route), " → "))
		}
		v = Missing.Saying("%s looks methods up by reflection, so the linker keeps %s whether or not anything calls it; call it directly, or use `by` in place of `from`", c.From, doubt)
	}
	return v
}

func short(name string) string { return strings.ReplaceAll(path.Base(name), "%2e", ".") }

func bare(symbol string) string {
	if strings.HasSuffix(symbol, ">") {
		return attribute.ReplaceAllString(symbol, "")
	}
	return symbol
}

func isCode(name string) bool {
	return strings.Contains(name, ".") && !strings.ContainsAny(name, ":·") && !strings.Contains(name, "..")
}
