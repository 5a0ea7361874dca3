// Package splice edits a YAML file by its lines, and leaves the rest as its owner saved it.
package splice

import (
	"bytes"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/ast"
	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/internal/text"
)

// A Source is a file in lines. An edit returns new lines, for [Source.Bytes].
type Source struct {
	mark  string   // its byte order mark, if it has one
	Lines []string // each with its line end
	EOL   string
}

// Read splits a file.
func Read(data []byte) Source {
	const mark = "\uFEFF"
	if bytes.IndexByte(data, 0) >= 0 { // no line can be spliced into UTF-16, so it becomes UTF-8
		data = []byte(text.Decode(data))
	}
	body, marked := strings.CutPrefix(string(data), mark)
	return Source{lo.Ternary(marked, mark, ""), slices.Collect(strings.Lines(body)), lo.Ternary(strings.Contains(body, "\r\n"), "\r\n", "\n")}
}

// Bytes is the file with these lines.
func (s Source) Bytes(lines []string) []byte { return []byte(s.mark + strings.Join(lines, "")) }

// AppendLine returns a YAML file with one more line at its end.
func AppendLine(data []byte, line string) []byte {
	s := Read(data)
	return s.Bytes(s.AtEnd([]string{line}))
}

var documentMarker = lazy.Regexp(`^(---|\.\.\.)(\s|$)`)

func isFiller(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#'
}

// end counts the lines before any marker that closes the document.
func (s Source) End() int {
	end := len(s.Lines)
	for i, line := range slices.Backward(s.Lines) {
		if documentMarker().MatchString(line) {
			end = i
		} else if !isFiller(line) {
			return end
		}
	}
	return len(s.Lines)
}

// atEnd returns the lines with more at the document's end.
func (s Source) AtEnd(added []string) []string {
	lines, end := slices.Clone(s.Lines), s.End()
	if end > 0 && !strings.HasSuffix(lines[end-1], "\n") {
		lines[end-1] += s.EOL
	}
	return slices.Insert(lines, end, strings.Join(added, s.EOL)+s.EOL)
}

// replacing returns the lines once for each of the last few places at which the line with this index holds old.
func (s Source) Replacing(index int, old, now string) (ways [][]string) {
	const most = 8
	line := lo.NthOrEmpty(s.Lines, index)
	for at := strings.LastIndex(line, old); at >= 0 && len(ways) < most; at = strings.LastIndex(line[:at], old) {
		ways = append(ways, slices.Replace(slices.Clone(s.Lines), index, index+1, line[:at]+now+line[at+len(old):]))
	}
	return ways
}

// indent is that of the line on which the node starts.
func (s Source) Indent(node ast.Node) string {
	line := lo.NthOrEmpty(s.Lines, node.GetToken().Position.Line-1)
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// blankAbove reports whether an empty line sets off the line with this number, and its comment.
func (s Source) BlankAbove(number int) bool {
	above := lo.Slice(s.Lines, 0, number-1)
	filler := above[len(lo.DropRightWhile(above, isFiller)):]
	return slices.ContainsFunc(filler, func(line string) bool { return strings.TrimSpace(line) == "" })
}
