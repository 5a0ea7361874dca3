package actor

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/actor/preset"
	"github.com/recurve-go/recurve/internal/lazy"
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
	switch fault := cmp.Or(classify(a.Preset.Errors, text), f.Fault); fault {
	case Limited:
		f.Fault, f.Ending, f.Fix = fault, "a usage limit", "run again after its reset, or name agents.fallback"
		if f.Reset = t.reset; f.Reset.IsZero() {
			f.Reset = resetIn(a.Preset.Resets, text, time.Now().In(a.zone()))
		}
	case Transient:
		f.Fault, f.Ending, f.Fix = fault, "an outage", "check the network and the provider's status, or name agents.fallback"
	case LoggedOut:
		f.Fault, f.Ending, f.Fix = fault, "a failed login", a.Preset.Login.Fix
	case OverBudget:
		f.Fault, f.Ending, f.Fix = fault, "the budget used up", "to allow more, raise limits.dollars"
	case Unstartable:
		f.Fault, f.Fix = fault, "check the program and the model, or adjust presets."+a.Name+" in the settings"
	}
	return f
}

// zone is where the agent's clock times are.
func (a Agent) zone() *time.Location {
	if name := preset.Getenv(a.Environment(), "TZ"); name != "" {
		if zone, err := time.LoadLocation(name); err == nil {
			return zone
		}
	}
	return time.Local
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

// resetIn finds when a limit ends, or returns the zero time. now is in the agent's time zone.
func resetIn(patterns []string, text string, now time.Time) time.Time {
	groups := firstMatch(patterns, text)
	if wait, err := time.ParseDuration(cmp.Or(groups["in"], groups["seconds"]+"s")); err == nil {
		return now.Add(wait)
	}
	return nextTime(groups["at"], now)
}

var clock = lazy.Regexp(`(?i)^(?P<weekday>[a-z]{3} )?(?P<date>[a-z]{3} \d{1,2})?(st|nd|rd|th)?,? ?(?P<year>\d{4})?,? ?(at )?(?P<hour>\d{1,2})(?P<minute>:\d\d)?\s?(?P<half>[ap]m)$`)

// nextTime reads "3:45 PM", "Mon 12am" or "Jan 2nd, 2027 3:45 PM" as the next such time.
func nextTime(words string, now time.Time) time.Time {
	g := namedGroups(clock(), strings.Join(strings.Fields(words), " "))
	at, err := time.Parse("3:04PM", g["hour"]+cmp.Or(g["minute"], ":00")+strings.ToUpper(g["half"]))
	if err != nil {
		return time.Time{}
	}
	// A time that has only just passed was rounded down, or read late. It is not tomorrow's.
	const slack, days = 30 * time.Minute, 367
	for day := -1; day <= days; day++ {
		t := time.Date(now.Year(), now.Month(), now.Day()+day, at.Hour(), at.Minute(), 0, 0, now.Location())
		fits := func(group, layout string) bool {
			return g[group] == "" || strings.EqualFold(g[group], t.Format(layout))
		}
		if t.After(now.Add(-slack)) && fits("weekday", "Mon ") && fits("date", "Jan 2") && fits("year", "2006") {
			return t
		}
	}
	return time.Time{}
}
