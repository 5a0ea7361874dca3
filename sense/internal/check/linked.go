package check

import (
	"go/token"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/lazy"
)

// A linkage is what Go's linker says of a program. It follows calls and references first. Then it keeps
// the methods that an interface can call and, if the program looks any up by reflection, all that are exported.
type linkage struct {
	parents    map[string]string // each symbol that is kept, with the one that first reached it
	reflects   bool
	signatures map[string]string // of each type's methods, by the type and the method's name
	dispatched map[string]bool   // the signatures that are called through an interface and, from generic code, the names
}

var (
	attribute = lazy.Regexp(`( ?<\w+>)+$`)
	receiver  = lazy.Regexp(`\(\*([^()]*)\)`)
	method    = lazy.Regexp(`^\{((\S+) \d+)\} of sym \d+ (.*)`)
)

func readLinkage(log string) linkage {
	l := linkage{parents: map[string]string{}, signatures: map[string]string{}, dispatched: map[string]bool{}}
	for line := range strings.SplitSeq(log, "\n") {
		switch label, rest, _ := strings.Cut(line, ": "); label {
		case "reached iface method", "reached generic iface method":
			l.dispatched[strings.Trim(rest, "{}")] = true
		case "markable method":
			if match := method().FindStringSubmatch(rest); match != nil {
				l.signatures[match[3]+" "+match[2]] = match[1]
			}
		default:
			if from, to, ok := strings.Cut(line, " -> "); ok {
				// A type is listed again once it is put in an interface, perhaps by way of itself.
				l.parents[bare(to)] = lo.ValueOr(l.parents, bare(to), bare(from))
				l.reflects = l.reflects || strings.Contains(line, "<ReflectMethod>")
			}
		}
	}
	return l
}

// route lists the functions that lead to a symbol. doubt is one of them that only reflection may keep, or "".
func (l linkage) route(symbol string) (route []string, doubt string) {
	for at, steps := symbol, 0; at != "" && steps < len(l.parents); at, steps = l.parents[at], steps+1 {
		function, parent := plain(at), l.parents[at]
		if !isCode(function) {
			continue
		}
		name := strings.TrimPrefix(path.Ext(function), ".")
		if l.reflects && strings.HasPrefix(parent, "type:") && token.IsExported(name) && !l.dispatched[name] && !l.dispatched[l.signatures[parent+" "+name]] {
			doubt = short(function)
		}
		if !strings.HasPrefix(function, "runtime.") {
			route = append(route, short(function))
		}
	}
	slices.Reverse(route)
	return slices.Compact(route), doubt
}

// Linked judges a `wired` check by the linker's log. symbol is the function's, in its plain form.
func Linked(c claims.Wired, symbol, log string) Verdict {
	l := readLinkage(log)
	if !lo.HasKey(l.parents, "main.main") {
		return Unknown.Saying("the linker's account of %s cannot be read; use `by` in place of `from`", c.From)
	}
	v := Unmet.Saying("nothing that %s can reach uses %s; call it from the real program, and not only from tests", c.From, c.Function)
	forms := lo.Filter(lo.Keys(l.parents), func(kept string, _ int) bool { return plain(kept) == symbol })
	for _, form := range slices.Sorted(slices.Values(forms)) {
		route, doubt := l.route(form)
		if doubt == "" {
			return Met.Saying("it is reached by %s", strings.Join(route, " → "))
		}
		v = Missing.Saying("%s looks methods up by reflection, so the linker keeps %s whether or not anything calls it; call it directly, or use `by` in place of `from`", c.From, doubt)
	}
	return v
}

// plain drops what differs between the forms of one function: type arguments, and the pointer on a receiver.
func plain(symbol string) string {
	if start, end := strings.IndexByte(symbol, '['), strings.LastIndexByte(symbol, ']'); start >= 0 && end > start {
		symbol = symbol[:start] + symbol[end+1:]
	}
	if strings.Contains(symbol, "(*") {
		return receiver().ReplaceAllString(symbol, "$1")
	}
	return symbol
}

func short(function string) string { return strings.ReplaceAll(path.Base(function), "%2e", ".") }

func bare(symbol string) string {
	if strings.HasSuffix(symbol, ">") {
		return attribute().ReplaceAllString(symbol, "")
	}
	return symbol
}

func isCode(symbol string) bool {
	return strings.Contains(symbol, ".") && !strings.ContainsAny(symbol, ":·") && !strings.Contains(symbol, "..")
}
