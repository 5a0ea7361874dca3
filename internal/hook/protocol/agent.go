// Package protocol speaks the hook protocols of coding agents: what they send, and the replies that they obey.
package protocol

import (
	"errors"
	"time"

	"github.com/samber/lo"
	"github.com/tidwall/gjson"
)

// A Moment is when a hook fires.
type Moment string

// The moments.
const (
	Prompt  Moment = "prompt" // the user has spoken, and the agent has not acted yet
	PreEdit Moment = "pre-edit"
	Stop    Moment = "stop"
)

// An Agent is a program whose hooks recurve can join.
type Agent struct {
	Name     string
	Settings string // the file of a repository that lists its hooks
	Folder   string // the variable that names the folder in which it was started
	Then     string // what the user must do before the hooks fire

	events map[Moment]string
	tools  string        // matches those that edit files
	unit   time.Duration // of a time-out
}

var usualEvents = map[Moment]string{Prompt: "UserPromptSubmit", PreEdit: "PreToolUse", Stop: "Stop"}

// Agents lists them all.
var Agents = []Agent{
	{Name: "claude", Settings: ".claude/settings.json", Folder: "CLAUDE_PROJECT_DIR",
		events: usualEvents, tools: "Edit|MultiEdit|Write|NotebookEdit", unit: time.Second},
	{Name: "codex", Settings: ".codex/hooks.json", Then: "Codex skips new hooks until you trust them with /hooks.",
		events: usualEvents, tools: "apply_patch|Bash", unit: time.Second},
	{Name: "gemini", Settings: ".gemini/settings.json", Folder: "GEMINI_PROJECT_DIR", Then: "Gemini CLI runs them only in a folder that you trust.",
		events: map[Moment]string{Prompt: "BeforeAgent", PreEdit: "BeforeTool", Stop: "AfterAgent"}, tools: "^(write_file|replace)$", unit: time.Millisecond},
}

// Find returns the agent of that name.
func Find(name string) (Agent, bool) {
	return lo.Find(Agents, func(a Agent) bool { return a.Name == name })
}

// Command starts every command that recurve puts in an agent's settings.
const Command = "recurve hook "

// An Entry is one hook in an agent's settings.
type Entry struct {
	Event, Matcher, Command string
	Timeout                 int
}

// Entries lists the hooks to install.
func (a Agent) Entries() []Entry {
	return lo.Map([]Moment{Prompt, PreEdit, Stop}, func(m Moment, _ int) Entry {
		// Agents take exit 2 for a refusal, and that is also how a Go program crashes.
		command := Command + string(m) + " " + a.Name + " || exit 1"
		return Entry{a.events[m], lo.Ternary(m == PreEdit, a.tools, ""), command, int(lo.Ternary(m == Stop, 30*time.Minute, time.Minute) / a.unit)}
	})
}

// An Event is what an agent sends to a hook.
type Event struct {
	Session string
	Dir     string
	Prompt  string
	Reply   string // the agent's last words
	Edits   []Edit
}

// Parse reads an event of any of the agents.
func Parse(input []byte) (Event, error) {
	event := gjson.ParseBytes(input)
	if !gjson.ValidBytes(input) || !event.IsObject() {
		return Event{}, errors.New("stdin is not the JSON object that an agent sends to a hook")
	}
	return Event{
		Session: event.Get("session_id").String(), Dir: event.Get("cwd").String(), Prompt: event.Get("prompt").String(),
		Reply: lo.CoalesceOrEmpty(event.Get("last_assistant_message").String(), event.Get("prompt_response").String()),
		Edits: edits(event.Get("tool_input")),
	}, nil
}

// An Answer is what a hook says. The zero value lets the agent go on in silence.
type Answer struct {
	Refusal string // for the agent, which may not stop or edit
	Notice  string // for the user
}

// Reply puts an answer in the agent's terms.
func (a Agent) Reply(m Moment, answer Answer) map[string]any {
	switch {
	case answer.Refusal == "":
		return lo.OmitByValues(map[string]any{"systemMessage": answer.Notice}, []any{""})
	case a.events[m] == usualEvents[PreEdit]:
		return map[string]any{"hookSpecificOutput": map[string]string{"hookEventName": a.events[m], "permissionDecision": "deny", "permissionDecisionReason": answer.Refusal}}
	}
	return map[string]any{"decision": "block", "reason": answer.Refusal}
}
