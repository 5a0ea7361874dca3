package protocol

import (
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/lazy"
)

// Codex edits with patches of its own form, through a tool or through its shell.
const (
	beginPatch = "*** Begin Patch"
	endPatch   = "*** End Patch"
	endOfFile  = "*** End of File"
	moveTo     = "*** Move to: "
)

var fileHeader = lazy.Regexp(`(?m)^\s*\*\*\* (Add|Update|Delete) File: (.*)$\n?`)

func parsePatch(patch string) (all []Edit) {
	patch, _, _ = strings.Cut(plainEnds(patch), "\n"+endPatch)
	bodies := fileHeader().Split(patch, -1)
	for i, header := range fileHeader().FindAllStringSubmatch(patch, -1) {
		name, lines := strings.TrimSpace(header[2]), splitLines(bodies[i+1])
		gone := Edit{name, name, func(string) (string, bool) { return "", false }}
		edit := Edit{name, name, func(old string) (string, bool) { return applyHunks(splitLines(plainEnds(old)), lines) }}
		switch to, moved := strings.CutPrefix(lo.FirstOrEmpty(lines), moveTo); {
		case header[1] == "Delete":
			edit = gone
		case header[1] == "Add":
			edit.Apply = func(string) (string, bool) { return applyHunks(nil, lines) }
		case moved:
			all, edit.Path, lines = append(all, gone), strings.TrimSpace(to), lines[1:]
		}
		all = append(all, edit)
	}
	return all
}

func splitLines(s string) []string {
	return lo.Map(slices.Collect(strings.Lines(s)), func(line string, _ int) string { return strings.TrimSuffix(line, "\n") })
}

// A hunk replaces lines that come after its anchor.
type hunk struct {
	anchor   string
	old, now []string
	atEnd    bool
}

func hunks(lines []string) []*hunk {
	all := []*hunk{{}}
	for _, line := range lines {
		switch h := all[len(all)-1]; {
		case strings.HasPrefix(line, "@@"):
			all = append(all, &hunk{anchor: strings.TrimSpace(line[2:])})
		case line == endOfFile:
			h.atEnd = true
		case strings.HasPrefix(line, "+"):
			h.now = append(h.now, line[1:])
		case strings.HasPrefix(line, "-"):
			h.old = append(h.old, line[1:])
		default:
			line = strings.TrimPrefix(line, " ")
			h.old, h.now = append(h.old, line), append(h.now, line)
		}
	}
	return all
}

func applyHunks(file, patch []string) (string, bool) {
	var out, appended []string
	for _, h := range hunks(patch) {
		from := 0
		if h.anchor != "" {
			if from = seek(file, []string{h.anchor}, 0) + 1; from == 0 {
				return "", false
			}
		}
		if len(h.old) == 0 { // with no context, Codex adds at the end
			out, file, appended = append(out, file[:from]...), file[from:], append(appended, h.now...)
			continue
		}
		at := seek(file, h.old, lo.Ternary(h.atEnd, max(from, len(file)-len(h.old)), from))
		if at < 0 {
			return "", false
		}
		out, file = slices.Concat(out, file[:at], h.now), file[at+len(h.old):]
	}
	return strings.Join(slices.Concat(out, file, appended, []string{""}), "\n"), true
}

// seek finds lines exactly or, failing that, but for the space around them.
func seek(file, lines []string, from int) int {
	for _, loosen := range []func(string) string{strings.Clone, strings.TrimSpace} {
		for at := from; at+len(lines) <= len(file); at++ {
			if slices.EqualFunc(file[at:at+len(lines)], lines, func(a, b string) bool { return loosen(a) == loosen(b) }) {
				return at
			}
		}
	}
	return -1
}
