package gotest

import (
	"fmt"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/world/job"
)

// judge is the roll call: it gives every named test a verdict, however the process ended.
func (t *transcript) judge(result job.Result, names, unfinished []string, hasTestMain bool) session {
	s := session{outcomes: map[string]Outcome{}}
	for _, name := range names {
		s.outcomes[topLevel(name)] = *t.outcome(topLevel(name))
	}
	outside := strings.TrimSpace(t.printed(""))
	blame := func(verdict Verdict, why string, names ...string) {
		for _, name := range names {
			if o, asked := s.outcomes[name]; asked {
				o.Verdict, o.Output = verdict, strings.Join(lo.Compact([]string{why, o.Output, outside}), "\n")
				s.outcomes[name], s.ended = o, append(s.ended, name)
			}
		}
	}
	all, last := lo.Keys(s.outcomes), t.outcome(t.last)
	switch {
	case t.expired != nil && lo.HasKey(s.outcomes, *t.expired):
		blame(TimedOut, "it ran longer than "+t.limit(*t.expired).String(), *t.expired)
	case t.expired != nil:
		blame(TimedOut, "its process hung outside the tests", all...)
	case t.witnessed:
		failed := lo.SomeBy(lo.Values(t.tests), func(o *Outcome) bool { return o.Verdict == Failed })
		if !result.OK() && !failed {
			blame(Crashed, fmt.Sprintf("its package failed after the tests had run (%s)", result.Ending()), all...)
		}
	case last.Verdict == Failed && last.Panicked:
		s.ended = []string{t.last}
	case len(t.tests) == 0 && result.OK() && hasTestMain:
		blame(Skipped, "TestMain ran no tests", all...)
	default:
		why := fmt.Sprintf("its process ended before the last test (%s)", result.Ending())
		if blame(Crashed, why, lo.Ternary(len(unfinished) > 0, unfinished, []string{t.last})...); len(s.ended) == 0 {
			blame(Crashed, why, all...)
		}
	}
	return s
}

// judgeByExit serves a package whose TestMain silences the testing package. Its tests share one verdict.
func (s session) judgeByExit(result job.Result) {
	for name := range s.outcomes {
		s.outcomes[name] = lo.Ternary(result.OK(), Outcome{Verdict: Passed},
			Outcome{Verdict: Failed, Output: "a test of this package failed, and TestMain hides which, since it redirects os.Stdout"})
	}
}

// void takes back every failure.
func (s session) void(why string) {
	for name, o := range s.outcomes {
		if o.Verdict == Failed {
			s.outcomes[name] = Outcome{Verdict: Crashed, Output: why + "\n" + o.Output}
		}
	}
}

// distrust takes back every pass.
func (s session) distrust(why string) {
	for name, o := range s.outcomes {
		if o.Verdict == Passed {
			s.outcomes[name] = Outcome{Verdict: Crashed, Output: why}
		}
	}
}
