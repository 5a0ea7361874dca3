package protocol

import (
	"strings"

	"github.com/samber/lo"
	"github.com/tidwall/gjson"
)

// An Edit is a write that an agent is about to make.
type Edit struct {
	Path string // as the agent gave it
	From string // the file that it starts from, which differs for a move
	// Apply returns the new content, with plain line ends. It returns false if the file is deleted, or there is no telling.
	Apply func(old string) (string, bool)
}

func edits(input gjson.Result) []Edit {
	if command := input.Get("command").String(); strings.Contains(command, beginPatch) {
		return parsePatch(command)
	}
	name := lo.CoalesceOrEmpty(input.Get("file_path").String(), input.Get("notebook_path").String())
	if name == "" {
		return nil
	}
	return []Edit{{name, name, func(content string) (string, bool) {
		if whole := input.Get("content"); whole.Exists() {
			return whole.String(), true
		}
		content = plainEnds(content)
		for _, step := range lo.CoalesceSliceOrEmpty(input.Get("edits").Array(), []gjson.Result{input}) {
			old, now := plainEnds(step.Get("old_string").String()), plainEnds(step.Get("new_string").String())
			if !strings.Contains(content, old) || old == "" && content != "" {
				return "", false
			}
			// An agent refuses text that is there twice, unless it was asked to replace it all.
			content = strings.ReplaceAll(content, old, now)
		}
		return content, true
	}}}
}

func plainEnds(s string) string { return strings.ReplaceAll(s, "\r\n", "\n") }
