package main

import (
	"net/http"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/preset"
)

// A scenario is one run of recurve, whose goal is a file named done.
type scenario struct {
	name      string
	settings  string                   // more of recurve.yaml; AGENT stands for the preset
	renews    bool                     // it starts with an expired login, which must be renewed afterwards
	loggedOut bool                     // it starts with no key and no login
	hooks     bool                     // the repository has the hooks for the agent
	needs     func(preset.Preset) bool // nil if it suits every agent
	play      func() func(ask) move

	reason, shows string // why the run ends, within one cycle; and words in its events
}

// work does the job, and mentions limits and logins as any answer might.
func work(a ask) move {
	if !a.acted {
		return move{run: "echo made > done"}
	}
	return move{say: "Done. A 429 means: You've hit your usage limit. A 401 means: Invalid API key."}
}

func always(play func(ask) move) func() func(ask) move { return func() func(ask) move { return play } }

// outage refuses for a while from the first request on, and then works.
func outage(status int, lasts time.Duration) func() func(ask) move {
	return func() func(ask) move {
		var ends time.Time
		return func(a ask) move {
			if ends.IsZero() {
				ends = time.Now().Add(lasts)
			}
			switch {
			case time.Now().After(ends):
				return work(a)
			case status == http.StatusTooManyRequests:
				return move{refusal: status, reset: ends}
			}
			return move{refusal: status}
		}
	}
}

// longTurn is how many answers spend gives: about ten times the budget of its scenarios.
const longTurn = 30

func spend() func(ask) move {
	answers := 0
	return func(ask) move {
		if answers++; answers >= longTurn {
			return move{say: "That is all."}
		}
		return move{run: "sleep 0.3; echo " + newID("") + " >> notes"}
	}
}

const proof = `{"verdict": "proven", "reason": "The mock has looked.", "checks": [{"what": "done", "ok": true}], "confidence": 1}`

const readme = "Only a tool can find these words."

func reportsResets(p preset.Preset) bool { return len(p.Resets) > 0 }

func reportsDollars(p preset.Preset) bool {
	_, dollars := p.Reaches()
	return dollars != preset.Never
}

var scenarios = []scenario{
	{name: "edit", play: always(work), reason: "done", shows: "Done. A 429"},
	{name: "blocked", reason: "needs-owner", shows: "Which colour?", play: always(func(ask) move {
		return move{say: "I need the owner.\n" + `{"status": "blocked", "reason": "Which colour?"}`}
	})},
	{name: "prover", settings: "agents: {builder: touch done, prover: AGENT}", reason: "done", shows: "The mock has looked.", play: always(func(a ask) move {
		if !a.acted {
			return move{read: "README"}
		}
		if !strings.Contains(a.body, readme) {
			return move{say: "I could not read the checkout."}
		}
		return move{say: strings.ReplaceAll(proof, ", ", ",\n")}
	})},
	{name: "limit", play: outage(http.StatusTooManyRequests, 20*time.Second), reason: "done"},
	{name: "long-limit", needs: reportsResets, settings: "limits: {hours: 1}", play: outage(http.StatusTooManyRequests, 3*time.Hour), reason: "unavailable", shows: "its limit is reset at"},
	{name: "fallback", settings: "agents: {builder: AGENT, fallback: touch done}", play: outage(http.StatusTooManyRequests, 3*time.Hour), reason: "done"},
	{name: "outage", play: outage(http.StatusServiceUnavailable, 12*time.Second), reason: "done"},
	{name: "offline", play: outage(hangUp, 12*time.Second), reason: "done"},
	{name: "login", play: outage(http.StatusUnauthorized, time.Hour), reason: "login", shows: "a failed login"},
	{name: "no-login", loggedOut: true, play: outage(http.StatusUnauthorized, time.Hour), reason: "login", shows: "a failed login"},
	{name: "tokens", settings: "limits: {tokens: 5000}", play: spend, reason: "tokens"},
	{name: "dollars", settings: "limits: {dollars: 0.02}", needs: reportsDollars, play: spend, reason: "dollars"},
	{name: "hook-run", hooks: true, reason: "done", play: always(func(a ask) move {
		// The pre-edit hook would refuse this, and the file would not be there to move.
		if !strings.Contains(a.body, ".recurve/made") {
			return move{write: ".recurve/made"}
		}
		return lo.Ternary(strings.Contains(a.body, "made done"), boast, move{run: "mv .recurve/made done"})
	})},
	{name: "renewal", renews: true, play: always(work), reason: "done"},
}
