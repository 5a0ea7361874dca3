package hookfile

import (
	"strings"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/internal/lazy"
)

// A block is recurve's lines in a text file, from one marker to the other.
type block struct{ begin, end string }

var (
	section = block{"<!-- recurve: begin -->", "<!-- recurve: end -->"}
	stanza  = block{"# recurve: begin", "# recurve: end"}
)

func (b block) wrap(body string) string { return b.begin + "\n" + body + b.end + "\n" }

// cut returns what surrounds the block. A marker with no partner is the user's text.
func (b block) cut(text string) (before, after string, found bool) {
	head, after, closed := strings.Cut(text, b.end)
	at := strings.LastIndex(head, b.begin)
	if !closed || at < 0 {
		return text, "", false
	}
	return head[:at], strings.TrimPrefix(strings.TrimPrefix(after, "\r"), "\n"), true
}

const guidance = "## Work is checked by recurve\n\n" +
	"- `recurve next` gives you one item and its brief. `recurve verify` says whether the work is done, and what to fix next.\n" +
	"  Say that it is done only if `recurve verify` exits 0.\n" +
	"- Do not change `.recurve/`, existing tests or their data. New tests are welcome, and code that you add needs one.\n" +
	"- `approve`, `waive`, `defer`, `exempt` and `hook` are the owner's commands. Do not run them.\n" +
	"- If the item is wrong, is impossible, or needs a change to an existing test, end your reply with this line, in your own words:\n" +
	"  `" + actor.BlockedExample + "`\n"

// addGuidance returns AGENTS.md with recurve's section.
func addGuidance(text string) string {
	end := lineEnd(text)
	before, after, found := section.cut(text)
	for !found && before != "" && !strings.HasSuffix(before, end+end) {
		before += end
	}
	return before + strings.ReplaceAll(section.wrap(guidance), "\n", end) + after
}

// removeGuidance returns AGENTS.md without recurve's section.
func removeGuidance(text string) string {
	before, after, found := section.cut(text)
	if end := lineEnd(text); found && strings.HasSuffix(before, end+end) {
		before = strings.TrimSuffix(before, end)
	}
	return before + after
}

// gitHooks gives each git hook its lines. Those of pre-push leave the refs on stdin for the rest of the script.
var gitHooks = map[string]string{
	"pre-commit": ifInstalled("commit", "\trecurve hook pre-commit || exit\n"),
	"pre-push": ifInstalled("push", `	recurve_refs=$(cat)
	printf '%s\n' "$recurve_refs" | recurve hook pre-push || exit
	[ -z "$recurve_refs" ] || exec <<RECURVE_REFS
$recurve_refs
RECURVE_REFS
`),
}

func ifInstalled(what, lines string) string {
	return "if command -v recurve >/dev/null 2>&1; then\n" + lines + "else\n\techo 'recurve is not on PATH, so this " + what + " is not checked' >&2\nfi\n"
}

// shebang starts a new hook.
const shebang = "#!/bin/sh\n"

var shellLine = lazy.Regexp(`^#! *\S*/(env +(-S +)?)?(ba|da|k|z)?sh( .*)?\n`)

// isShell reports whether a hook's first line names a shell that understands recurve's lines.
func isShell(script string) bool { return shellLine().MatchString(script) }

// addToScript puts recurve's lines at the top of a shell script, where no `exit` or `exec` can pass them by.
func addToScript(script, name string) string {
	before, after, found := stanza.cut(script)
	if !found {
		before = shellLine().FindString(script)
		after = script[len(before):]
	}
	return before + stanza.wrap(gitHooks[name]) + after
}

// removeFromScript returns a hook without recurve's lines.
func removeFromScript(script string) string {
	before, after, _ := stanza.cut(script)
	return before + after
}
