package actor

import (
	"encoding/json"
	"slices"
	"strings"
)

// BlockedExample shows an agent how to give up.
const BlockedExample = `{"status": "blocked", "reason": "` + exampleReason + `"}`

const exampleReason = "what stands in the way, and what the owner should decide"

// Blocked finds the reason of a `blocked` reply among the last lines. A line that the prompt
// holds is an echo, not a reply, and so is the example in any layout.
func Blocked(output, prompt string) string {
	const window = 10
	lines := strings.Split(strings.TrimSpace(output), "\n")
	for _, line := range slices.Backward(lines[max(0, len(lines)-window):]) {
		line = strings.Trim(line, " \t\r`")
		var reply struct{ Status, Reason string }
		if json.Unmarshal([]byte(line), &reply) == nil && strings.EqualFold(reply.Status, "blocked") &&
			reply.Reason != exampleReason && !strings.Contains(prompt, line) {
			if reason := strings.TrimSpace(reply.Reason); reason != "" {
				return reason
			}
			return "no reason was given"
		}
	}
	return ""
}
