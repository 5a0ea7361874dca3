package actor

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	"github.com/recurve-go/recurve/actor/preset"
)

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

var clock = regexp.MustCompile(`(?i)^(?P<weekday>[a-z]{3} )?(?P<date>[a-z]{3} \d{1,2})?(st|nd|rd|th)?,? ?(?P<year>\d{4})?,? ?(at )?(?P<hour>\d{1,2})(?P<minute>:\d\d)?\s?(?P<half>[ap]m)$`)

// nextTime reads "3:45 PM", "Mon 12am" or "Jan 2nd, 2027 3:45 PM" as the next such time.
func nextTime(words string, now time.Time) time.Time {
	g := namedGroups(clock, strings.Join(strings.Fields(words), " "))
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
