package cli

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/internal/runs"
)

func TestViewFollowsARun(t *testing.T) {
	v := newView(&runs.Run{Limits: claims.Limits{Cycles: 50, Hours: 8}, Resumed: &runs.Resumed{Questions: []int{1}}})
	shows := func(pattern string) {
		t.Helper()
		drawn := strings.Join(v.lines("testing…"), "\n")
		if strings.Contains(drawn, "\x1b[2J") || !regexp.MustCompile(`\A`+pattern+`\z`).MatchString(ansi.Strip(drawn)) {
			t.Errorf("the view is %q, want %s", drawn, pattern)
		}
	}
	shows(`testing…`)

	spent := recurve.Spend{Seconds: 7200, Tokens: 20_000, Dollars: 1}
	v.event(recurve.Event{Event: recurve.BaseMeasured, Vector: &controller.Vector{Open: 7}, Spent: spent})
	v.event(recurve.Event{Event: recurve.TurnStarted, Cycle: 4, Item: "LIM-4", Spent: spent})
	v.event(recurve.Event{Event: recurve.AgentStarted, Role: actor.Builder, Spent: spent})
	v.activity(actor.Activity{Doing: "editing\n\x1b[2Jbucket.go", Usage: actor.Usage{Tokens: 10_000, Dollars: 0.5}})
	v.event(recurve.Event{Event: recurve.RunAlive, Spent: recurve.Spend{Seconds: 7200, Tokens: 30_000, Dollars: 1.5}})
	shows(`\ncycle 4/50 · 2h\w+ of 8h · 30k tokens, \$1.50 · 1 question · LIM-4\n█ open=7 .*\nbuilder: editing bucket.go`)

	v.activity(actor.Activity{Doing: "waiting", Until: time.Now().Add(time.Hour)})
	shows(`\n.*\n.*\n\w+ more: waiting`)

	v.event(recurve.Event{Event: recurve.QuestionAnswered, Answer: &recurve.Answer{Question: 1}})
	v.event(recurve.Event{Event: recurve.TurnEnded, Vector: &controller.Vector{Open: 3}})
	shows(`\n.*\$1.50 · LIM-4\n█▄ open=3 .*\ntesting…`)

	v.event(recurve.Event{Event: recurve.RunPaused, Spent: spent})
	shows(`\ncycle 4/50 · 2h0m0s of .*\n.*\npaused; .*`)

	v.event(recurve.Event{Event: recurve.RunEnded})
	shows(`testing…`)
}
