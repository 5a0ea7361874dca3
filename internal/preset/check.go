package preset

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/lazy"
)

// A Problem is a fault in a user's preset.
type Problem struct {
	At        []any // the keys and list positions that lead to it, from the preset's name on
	What, Fix string
}

var goodName = lazy.Regexp(`^[A-Za-z][\w.-]*$`)

// Check finds the faults of a user's own presets.
func Check(own Set) (problems []Problem) {
	for _, name := range own.Names() {
		require := func(ok bool, what, fix string, at ...any) {
			if !ok {
				problems = append(problems, Problem{append([]any{name}, at...), what, fix})
			}
		}
		pattern := func(expression string, at ...any) {
			_, err := regexp.Compile(expression)
			require(err == nil, fmt.Sprintf("%q is not a regular expression", expression), `put \ before a literal ( or [`, at...)
		}
		path := func(path string, at ...any) {
			_, err := Expand(path, nil)
			require(err == nil, fmt.Sprintf("%q is not a path", path), "write variables as $HOME or ${NAME:-default}", at...)
		}
		p, known := own[name], strings.Join(builtIn().Names(), ", ")
		require(goodName().MatchString(name), fmt.Sprintf("%q cannot name a preset", name), "use a letter, then letters, digits, ., - and _")
		require(p.From == "" || lo.HasKey(builtIn(), p.From), fmt.Sprintf("there is no built-in preset %q", p.From), "write one of "+known, "from")
		require(p.From != "" || With(own)[name].Program != "", fmt.Sprintf("the preset %q has no program", name), "add `program`, or `from` with one of "+known)
		require(p.Price.Input >= 0 && p.Price.Output >= 0, "a price is below 0", "write dollars for a million tokens", "price")
		for i, rule := range p.Events {
			pattern(rule.Line, "events", i, "line")
			require((rule.Line == "") != (len(rule.When) == 0), "this rule needs `when` or `line`, and not both", "use `when` for JSON, and `line` for text", "events", i)
		}
		for _, expression := range slices.Concat(p.Errors.Unstartable, p.Errors.OverBudget, p.Errors.LoggedOut, p.Errors.Limited, p.Errors.Transient) {
			pattern(expression, "errors")
		}
		for i, expression := range p.Resets {
			pattern(expression, "resets", i)
		}
		for i, folder := range p.Folders {
			path(folder, "folders", i)
		}
		for i, billing := range p.Billing {
			path(billing.File, "billing", i)
		}
		path(p.Login.File, "login", "file")
	}
	return problems
}
