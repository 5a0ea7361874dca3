package mcp

import (
	"encoding/json"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/verify"
)

// flags joins each value to its flag, so that no value can be read as another flag. Empty ones are left out.
func flags(pairs ...string) []string {
	return lo.FilterMap(lo.Chunk(pairs, 2), func(pair []string, _ int) (string, bool) { return "--" + pair[0] + "=" + pair[1], pair[1] != "" })
}

func reading(name, description string) *sdk.Tool {
	return &sdk.Tool{Name: name, Description: description, Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true}}
}

// noting is a tool that keeps a note outside the work tree.
func noting(name, description string) *sdk.Tool {
	return &sdk.Tool{Name: name, Description: description, Annotations: &sdk.ToolAnnotations{IdempotentHint: true}}
}

// Lane is a parameter of the tools that several builders share.
type Lane struct {
	Owner string `json:"owner,omitempty" jsonschema:"your lane, if several builders share the work: only claims with this owner"`
}

func addTools(s *sdk.Server, run Command) {
	plain := func(Format) Call { return Call{} }

	add(s, run, noting("next", "Get one item to work on, with its failing check and the files that you may not change. It pins the base that verify judges against."),
		func(in struct {
			Format
			Lane
		}) Call {
			return Call{Args: flags("owner", in.Owner)}
		})

	add(s, run, reading("verify", "Measure the work tree afresh, and say whether the work is done or what to fix next, by file and line. Call it before you say that you are done."),
		func(in struct {
			Format
			Lane
			Report *verify.AgentReport `json:"report,omitempty" jsonschema:"what you would tell the user, to be checked: done; the commit that holds the work; the tests that pass, or [\"all\"]"`
		}) Call {
			report := lo.Must(json.Marshal(in.Report))
			return Call{Args: flags("owner", in.Owner, "report", lo.Ternary(in.Report == nil, "", "-")), Stdin: string(report)}
		})

	add(s, run, reading("matrix", "Measure every claim, and show what the failing checks said. It reruns only what your edits can affect, so it is quicker than verify."), plain)

	add(s, run, reading("frontier", "List the functions that no passing check runs, the riskiest first."),
		func(in struct {
			Format
			All bool `json:"all,omitempty" jsonschema:"list covered and deferred functions too"`
		}) Call {
			return Call{Args: lo.Ternary(in.All, []string{"--all"}, nil)}
		})

	add(s, run, reading("explore", "Set each conjecture's falsifiers on it, and rank those that survive."), plain)

	add(s, run, reading("admit", "Say whether a goal in plain words can be checked, with a question for each part that cannot."),
		func(in struct {
			Format
			Goal string `json:"goal" jsonschema:"the goal's text, in Markdown or plain English"`
		}) Call {
			return Call{Args: []string{"-"}, Stdin: in.Goal}
		})

	add(s, run, reading("status", "Show the last run, each claim's last status, and what waits for the owner. It runs no check."), plain)

	add(s, run, reading("report", "Say what a run proved, what it dropped and why. It runs no check."),
		func(in struct {
			Format
			Run string `json:"run,omitempty" jsonschema:"the run's branch or number; the last by default"`
		}) Call {
			return Call{Args: lo.Compact([]string{"--", in.Run})}
		})

	add(s, run, noting("propose", "Suggest a new claim to the owner. It is not run, and changes nothing until the owner adds it. Give test or run."),
		func(in struct {
			Format
			ID   string `json:"id" jsonschema:"a new id, such as LIM-3"`
			Says string `json:"says" jsonschema:"one sentence that says what must hold"`
			Kind string `json:"kind,omitempty" jsonschema:"goal (the default), guard or never"`
			Test string `json:"test,omitempty" jsonschema:"the test that checks it, such as: ./limiter TestZero"`
			Run  string `json:"run,omitempty" jsonschema:"or a shell command that exits 0 when it holds"`
		}) Call {
			return Call{Args: append(flags("kind", in.Kind, "test", in.Test, "run", in.Run), "--", in.ID, in.Says)}
		})
}
