package actor

import (
	"cmp"
	"regexp"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/preset"
	"github.com/recurve-go/recurve/world/job"
)

// diagnose returns nil for a turn that went well, whatever the exit code. Only a failed
// turn's error text is matched against the preset's patterns, and never what the model said.
func (a Agent) diagnose(t *transcript, result job.Result, why cut, w *watch) *Failure {
	if t.trouble == "" && (t.ended || result.OK() && !t.expectsEnd()) {
		return nil
	}
	f := failureOf(result, cmp.Or(t.trouble, t.stray.String(), t.text.String()))
	f.Agent = a.Name
	switch {
	case why == wentSilent:
		w.silence(f)
	case t.ended || result.OK():
		f.Fault, f.Ending = Failed, lo.Ternary(t.trouble != "", "an error", "no result")
	}
	text := t.trouble
	if text == "" && f.Fault == Failed { // after a hang or a crash, old warnings explain nothing
		text = t.stray.String()
	}
	switch fault := cmp.Or(classify(a.preset.Errors, text), f.Fault); fault {
	case Limited:
		f.Fault, f.Ending, f.Fix = fault, "a usage limit", "run again after its reset, or name agents.fallback"
		if f.Reset = t.reset; f.Reset.IsZero() {
			f.Reset = resetIn(a.preset.Resets, text, time.Now().In(a.zone()))
		}
	case Transient:
		f.Fault, f.Ending, f.Fix = fault, "an outage", "check the network and the provider's status, or name agents.fallback"
	case LoggedOut:
		f.Fault, f.Ending, f.Fix = fault, "a failed login", a.preset.Login.Fix
	case OverBudget:
		f.Fault, f.Ending, f.Fix = fault, "the budget used up", "to allow more, raise limits.dollars"
	case Unstartable:
		f.Fault, f.Fix = fault, "check the program and the model, or adjust presets."+a.Name+" in the settings"
	}
	return f
}

// classify names the fault in a failed turn's error text, or returns "".
func classify(e preset.Errors, text string) Fault {
	for _, kind := range []struct {
		fault    Fault
		patterns []string
	}{{Unstartable, e.Unstartable}, {OverBudget, e.OverBudget}, {LoggedOut, e.LoggedOut}, {Limited, e.Limited}, {Transient, e.Transient}} {
		if firstMatch(kind.patterns, text) != nil {
			return kind.fault
		}
	}
	return ""
}

// firstMatch returns the groups of the first pattern that matches, whatever the case.
func firstMatch(patterns []string, text string) map[string]string {
	for _, expression := range patterns {
		if pattern, err := regexp.Compile("(?im)" + expression); err == nil { // preset.Check reports the others
			if groups := namedGroups(pattern, text); groups != nil {
				return groups
			}
		}
	}
	return nil
}
