package claims

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/internal/splice"
)

// Append returns a suite's bytes with claims added after its last, in its own
// style. Comments, layout and line ends stay as they are; no data is a new file.
// Only [Load] can say whether the claims are valid.
func Append(file string, data []byte, added ...Claim) ([]byte, error) {
	var old, want suiteFile
	doc, err := decode(file, data, &old)
	if err != nil || len(added) == 0 {
		return data, err
	}
	if _, err := decode(file, EncodeSuite("", added), &want); err != nil {
		return nil, err
	}
	want.Dir, want.Claims = old.Dir, append(old.Claims, want.Claims...)
	// The parser's columns are not byte offsets, so each likely edit is tried, and read back.
	s := splice.Read(data)
	for _, edited := range additions(s, doc.root, added) {
		var got suiteFile
		result := s.Bytes(edited)
		if _, err := decode(file, result, &got); err == nil && reflect.DeepEqual(got, want) {
			return result, nil
		}
	}
	return nil, &Error{file, doc.line(at("claims")), "a claim cannot be added to this layout without changing another", "end the file with a line end, and write `claims:` with one `- item` a line"}
}

// SetKeys fills a claim in from YAML, as in `file: {path: README.md}`. where names that text in errors.
func (c *Claim) SetKeys(where, text string) error {
	_, err := decode(where, []byte(text), c)
	return err
}

var emptyValue = lazy.Regexp(`(^|:)[ \t]*(?:\[[ \t]*\]|~|null|Null|NULL)(\s|$)`)

// additions lists the ways to add claims to a file with this root, the tidiest first.
func additions(s splice.Source, root ast.Node, added []Claim) [][]string {
	top, _ := unwrap(root).(*ast.MappingNode)
	if top == nil || len(top.Values) == 0 {
		return [][]string{s.AtEnd(append([]string{"claims:"}, blockItems("  ", added, false)...))}
	}
	pair := top.Values[len(top.Values)-1]
	list, _ := unwrap(pair.Value).(*ast.SequenceNode)
	var ways [][]string
	if list == nil || len(list.Values) == 0 {
		// `claims:`, `claims: null` and `claims: []` become a block.
		emptied, at := s, min(pair.Value.GetToken().Position.Line, len(s.Lines))-1
		emptied.Lines = slices.Clone(s.Lines)
		emptied.Lines[at] = emptyValue().ReplaceAllString(s.Lines[at], "$1$2")
		ways = append(ways, emptied.AtEnd(blockItems(s.Indent(pair.Key)+"  ", added, false)))
	}
	switch {
	case list == nil:
		return ways
	case list.IsFlowStyle:
		return append(ways, inBrackets(s, list, added)...)
	}
	last, _ := unwrap(list.Values[len(list.Values)-1]).(*ast.MappingNode)
	items := blockItems(s.Indent(list), added, last != nil && last.IsFlowStyle)
	if dash := list.Entries[len(list.Entries)-1].Start.Position.Line; len(list.Values) > 1 && s.BlankAbove(dash) && !s.BlankAbove(s.End()+1) {
		ways = append(ways, s.AtEnd(append([]string{""}, items...)))
	}
	return append(ways, s.AtEnd(items))
}

// inBrackets adds to a list that is written as [a, b].
func inBrackets(s splice.Source, list *ast.SequenceNode, added []Claim) (ways [][]string) {
	items, end := lo.Map(added, func(c Claim, _ int) string { return flowItem(c) }), list.End.Position.Line-1
	if end >= len(s.Lines) {
		return nil
	}
	if len(list.Values) > 0 && strings.HasPrefix(strings.TrimSpace(s.Lines[end]), "]") {
		last := list.Values[len(list.Values)-1]
		lines := lo.Map(items, func(item string, _ int) string { return s.Indent(last) + item + "," + s.EOL })
		ways = append(ways, slices.Insert(slices.Clone(s.Lines), end, lines...))
		// The last item has no comma yet, and may be followed by comments.
		lines[len(lines)-1] = s.Indent(last) + items[len(items)-1] + s.EOL
		if closed, ok := unwrap(last).(*ast.MappingNode); ok && closed.End != nil {
			for _, way := range s.Replacing(closed.End.Position.Line-1, "}", "},") {
				ways = append(ways, slices.Insert(way, end, lines...))
			}
		}
	}
	joined := strings.Join(items, ", ") + "]"
	return slices.Concat(ways, s.Replacing(end, "]", ", "+joined), s.Replacing(end, "]", joined))
}

func unwrap(node ast.Node) ast.Node {
	switch n := node.(type) {
	case *ast.AnchorNode:
		return unwrap(n.Value)
	case *ast.TagNode:
		return unwrap(n.Value)
	}
	return node
}

func blockItems(indent string, added []Claim, flow bool) []string {
	return lo.FlatMap(added, func(c Claim, _ int) []string {
		if flow {
			return []string{indent + "- " + flowItem(c)}
		}
		_, body, _ := strings.Cut(string(encode("", c)), "\n")
		return lo.Map(strings.Split(strings.TrimSuffix(body, "\n"), "\n"), func(line string, i int) string {
			return indent + lo.Ternary(i == 0, "- ", "  ") + line
		})
	})
}

func flowItem(c Claim) string {
	text := func(s string) ([]byte, error) {
		if strings.Contains(s, ",") {
			return []byte(strconv.Quote(s)), nil
		}
		return encodeText(s)
	}
	return strings.TrimSpace(marshal(c, yaml.Flow(true), yaml.CustomMarshaler(text)))
}
