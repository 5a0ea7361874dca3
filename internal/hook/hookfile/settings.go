// Package hookfile adds recurve's part to files that are the user's, and takes it out
// again: agents' settings, AGENTS.md and git hooks. Every other byte stays as it is.
package hookfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/tailscale/hujson"

	"github.com/recurve-go/recurve/internal/hook/protocol"
)

const bom = "\uFEFF"

// addHooks returns an agent's settings with the entries in place of any that recurve wrote before.
func addHooks(settings string, entries []protocol.Entry) (string, error) {
	if strings.TrimSpace(strings.TrimPrefix(settings, bom)) == "" {
		settings += "{}\n"
	}
	return editSettings(settings, func(root *hujson.Value) error {
		style := layout{lineEnd(settings), "  "}
		if members := root.Value.(*hujson.Object).Members; len(members) > 0 {
			before := string(members[0].Name.BeforeExtra)
			style.indent = before[len(strings.TrimRight(before, " \t")):]
		}
		events, err := member(root, "hooks", &hujson.Object{}, style, 1)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			groups, err := member(events, entry.Event, &hujson.Array{}, style, 2)
			if err != nil {
				return err
			}
			list := groups.Value.(*hujson.Array)
			// The user may have changed its time-out.
			if !slices.ContainsFunc(list.Elements, func(group hujson.Value) bool {
				return slices.ContainsFunc(hooksOf(group).Elements, runs(entry.Command))
			}) {
				removeOurs(list)
				group := style.group(entry)
				group.BeforeExtra = style.next(&list.AfterExtra, len(list.Elements), 3)
				list.Elements = append(list.Elements, group)
			}
		}
		return nil
	})
}

// removeHooks returns an agent's settings without recurve's entries, and without the lists that held only those.
func removeHooks(settings string) (string, error) {
	if !strings.Contains(settings, protocol.Command) {
		return settings, nil
	}
	return editSettings(settings, func(root *hujson.Value) error {
		dropMembers(root, func(m hujson.ObjectMember) bool {
			return named("hooks")(m) && dropMembers(&m.Value, func(event hujson.ObjectMember) bool {
				list, ok := event.Value.Value.(*hujson.Array)
				return ok && removeOurs(list)
			})
		})
		return nil
	})
}

func editSettings(settings string, edit func(root *hujson.Value) error) (string, error) {
	body := strings.TrimPrefix(settings, bom)
	root, err := hujson.Parse([]byte(body))
	if err != nil {
		return "", errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if root.Value.Kind() != '{' {
		return "", errors.New("it is not a JSON object")
	}
	err = edit(&root)
	return settings[:len(settings)-len(body)] + string(root.Pack()), err
}

func named(name string) func(hujson.ObjectMember) bool {
	return func(m hujson.ObjectMember) bool { return m.Name.Value.(hujson.Literal).String() == name }
}

// member finds a member of an object, or adds it as empty. Of two with one name, agents read the last.
func member(parent *hujson.Value, name string, empty hujson.ValueTrimmed, style layout, depth int) (*hujson.Value, error) {
	object := parent.Value.(*hujson.Object)
	_, i, found := lo.FindLastIndexOf(object.Members, named(name))
	if !found {
		i, object.Members = len(object.Members), append(object.Members, hujson.ObjectMember{
			Name:  hujson.Value{BeforeExtra: style.next(&object.AfterExtra, len(object.Members), depth), Value: hujson.String(name)},
			Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: empty},
		})
	}
	value := &object.Members[i].Value
	return value, lo.Validate(value.Value.Kind() == empty.Kind(), "%q is not %s", name, lo.Ternary(empty.Kind() == '{', "an object", "a list"))
}

func hooksOf(group hujson.Value) *hujson.Array {
	if list, ok := lo.FromPtr(group.Find("/hooks")).Value.(*hujson.Array); ok {
		return list
	}
	return &hujson.Array{}
}

func runs(prefix string) func(hujson.Value) bool {
	return func(h hujson.Value) bool {
		command, ok := lo.FromPtr(h.Find("/command")).Value.(hujson.Literal)
		return ok && strings.HasPrefix(command.String(), prefix)
	}
}

// removeOurs takes recurve's hooks out of an event's groups, and reports whether that emptied the list.
func removeOurs(groups *hujson.Array) bool {
	return dropElements(groups, func(group hujson.Value) bool { return dropElements(hooksOf(group), runs(protocol.Command)) })
}

func dropElements(list *hujson.Array, doomed func(hujson.Value) bool) (emptied bool) {
	return drop(&list.Elements, &list.AfterExtra, doomed, func(v *hujson.Value) (first, last *hujson.Value) { return v, v })
}

func dropMembers(v *hujson.Value, doomed func(hujson.ObjectMember) bool) (emptied bool) {
	object, ok := v.Value.(*hujson.Object)
	return ok && drop(&object.Members, &object.AfterExtra, doomed, func(m *hujson.ObjectMember) (first, last *hujson.Value) { return &m.Name, &m.Value })
}

// drop removes items and keeps the comments before them. It reports whether that left nothing, not even a comment.
func drop[T any](items *[]T, closing *hujson.Extra, doomed func(T) bool, ends func(*T) (first, last *hujson.Value)) bool {
	dropped := false
	for i := len(*items) - 1; i >= 0; i-- {
		if !doomed((*items)[i]) {
			continue
		}
		first, _ := ends(&(*items)[i])
		comment, following := bytes.TrimRight(first.BeforeExtra, " \t\r\n"), closing
		if *items, dropped = slices.Delete(*items, i, i+1), true; i < len(*items) {
			next, _ := ends(&(*items)[i])
			following = &next.BeforeExtra
		} else if i > 0 { // or the new last one would keep its comma
			_, last := ends(&(*items)[i-1])
			comment, last.AfterExtra = slices.Concat(last.AfterExtra, comment), nil
		}
		if *following = slices.Concat(comment, *following); !following.IsStandard() && !bytes.Contains((*following)[len(comment):], []byte("\n")) {
			*following = append(*following, '\n')
		}
	}
	return dropped && len(*items) == 0 && len(bytes.TrimSpace(*closing)) == 0
}

// A layout is how a file ends and indents its lines.
type layout struct{ end, indent string }

func lineEnd(text string) string { return lo.Ternary(strings.Contains(text, "\r\n"), "\r\n", "\n") }

func (l layout) line(depth int) string { return l.end + strings.Repeat(l.indent, depth) }

// next returns what goes before a new last item. A comment after the old one stays beside that.
func (l layout) next(closing *hujson.Extra, items, depth int) hujson.Extra {
	comment := bytes.TrimRight(*closing, " \t\r\n")
	if *closing = (*closing)[len(comment):]; items == 0 && len(*closing) == 0 {
		*closing = hujson.Extra(l.line(depth - 1))
	}
	return hujson.Extra(string(comment) + l.line(depth))
}

func (l layout) group(e protocol.Entry) hujson.Value {
	quoted := func(s string) []byte { return lo.Must(json.Marshal(s)) }
	matcher := lo.Ternary(e.Matcher == "", "", fmt.Sprintf(`"matcher": %s, `, quoted(e.Matcher)))
	return lo.Must(hujson.Parse(fmt.Appendf(nil, `{%s"hooks": [{"type": "command", "command": %s, "timeout": %d}]}`, matcher, quoted(e.Command), e.Timeout)))
}
