package javascript

import (
	"fmt"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/frontier"
)

// Tracer spells the global function that probes call, so that a type checker lets it pass.
func Tracer(file string) string {
	return lo.Ternary(isTyped(file), "(globalThis as any)", "globalThis") + ".__recurve"
}

// Probe returns the edits after which the function calls the tracer. No line moves,
// and code that is sent to a browser or a worker as text still runs there.
func (f Function) Probe(file string, argument string) []frontier.Edit {
	call := fmt.Sprintf("%s?.(%s)", Tracer(file), argument)
	if f.guardEnd > 0 && isTyped(file) { // a guard shows through a comma, and not through a conditional
		return []frontier.Edit{f.insert(" (" + call + ","), {Start: f.guardEnd, End: f.guardEnd, Text: ")"}}
	}
	return []frontier.Edit{f.insert(lo.Ternary(f.Concise, f.returnIf(file, call, "undefined"), ";"+call+";"))}
}

// returnIf is code for the function's entry. It leaves the types that a checker infers as they were.
func (f Function) returnIf(file, condition, value string) string {
	if value != "" && isTyped(file) {
		value = "(" + value + " as never)"
	}
	if f.Concise { // the last part of a conditional can be all that an arrow's body can
		return fmt.Sprintf(" %s ? %s :", condition, value)
	}
	return fmt.Sprintf("%s if (%s) %s;", lo.Ternary(f.Directed, ";", ""), condition, strings.TrimSpace("return "+value))
}

// A Gut makes a function return at once.
type Gut struct {
	frontier.Edit
	Change string
}

// Guts returns the function's mutants. Many tests crash on undefined or take it
// for false, so one that has a value also returns an empty array, which does neither.
func (f Function) Guts(file string) []Gut {
	return lo.Map(lo.Ternary(f.Returns, []string{"undefined", "[]"}, []string{""}), func(value string, _ int) Gut {
		// After a plain return, a type checker would find fault with the rest.
		return Gut{f.insert(f.returnIf(file, "Infinity", value)), "return " + strings.TrimSpace(value+" at once")}
	})
}

func (f Function) insert(code string) frontier.Edit {
	return frontier.Edit{Start: f.Entry, End: f.Entry, Text: code}
}
