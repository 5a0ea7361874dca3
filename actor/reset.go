package actor

import (
	"cmp"
	"strings"
	"time"

	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/internal/system"
)

// zone is where the agent's clock times are.
func (a Agent) zone() *time.Location {
	if name := system.Getenv(a.Environment(), "TZ"); name != "" {
		if zone, err := time.LoadLocation(name); err == nil {
			return zone
		}
	}
	return time.Local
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
