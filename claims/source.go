package claims

import (
	"bytes"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/ast"
	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/lazy"
)

// A source is a YAML file as its owner saved it, for edits that leave the rest alone.
type source struct {
	mark  string   // its byte order mark, if it has one
	lines []string // each with its line end
	eol   string
}

func readSource(data []byte) source {
	const mark = "\uFEFF"
	if bytes.IndexByte(data, 0) >= 0 { // no line can be spliced into UTF-16, so it becomes UTF-8
		data = []byte(Text(data))
	}
	text, marked := strings.CutPrefix(string(data), mark)
	return source{lo.Ternary(marked, mark, ""), slices.Collect(strings.Lines(text)), lo.Ternary(strings.Contains(text, "\r\n"), "\r\n", "\n")}
}

func (s source) bytes(lines []string) []byte { return []byte(s.mark + strings.Join(lines, "")) }

// AppendLine returns a YAML file with one more line at its end.
func AppendLine(data []byte, line string) []byte {
	s := readSource(data)
	return s.bytes(s.atEnd([]string{line}))
}

var (
	emptyValue     = lazy.Regexp(`(^|:)[ \t]*(?:\[[ \t]*\]|~|null|Null|NULL)(\s|$)`)
	documentMarker = lazy.Regexp(`^(---|\.\.\.)(\s|$)`)
)

func isFiller(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#'
}

// end counts the lines before any marker that closes the document.
func (s source) end() int {
	end := len(s.lines)
	for i, line := range slices.Backward(s.lines) {
		if documentMarker().MatchString(line) {
			end = i
		} else if !isFiller(line) {
			return end
		}
	}
	return len(s.lines)
}

// atEnd returns the lines with more at the document's end.
func (s source) atEnd(added []string) []string {
	lines, end := slices.Clone(s.lines), s.end()
	if end > 0 && !strings.HasSuffix(lines[end-1], "\n") {
		lines[end-1] += s.eol
	}
	return slices.Insert(lines, end, strings.Join(added, s.eol)+s.eol)
}

// replacing returns the lines once for each of the last few places at which the line with this index holds old.
func (s source) replacing(index int, old, now string) (ways [][]string) {
	const most = 8
	line := lo.NthOrEmpty(s.lines, index)
	for at := strings.LastIndex(line, old); at >= 0 && len(ways) < most; at = strings.LastIndex(line[:at], old) {
		ways = append(ways, slices.Replace(slices.Clone(s.lines), index, index+1, line[:at]+now+line[at+len(old):]))
	}
	return ways
}

// indent is that of the line on which the node starts.
func (s source) indent(node ast.Node) string {
	line := lo.NthOrEmpty(s.lines, node.GetToken().Position.Line-1)
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// blankAbove reports whether an empty line sets off the line with this number, and its comment.
func (s source) blankAbove(number int) bool {
	above := lo.Slice(s.lines, 0, number-1)
	filler := above[len(lo.DropRightWhile(above, isFiller)):]
	return slices.ContainsFunc(filler, func(line string) bool { return strings.TrimSpace(line) == "" })
}
