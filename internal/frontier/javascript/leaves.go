package javascript

import (
	"fmt"
	"slices"
	"strings"

	js "github.com/ije/esbuild-internal/js_ast"
)

// A Leaf is a value that holds no other, in a file of settings, with the keys of the objects around it.
type Leaf struct {
	Keys  []string
	Value string
}

// Under reports whether the leaf's keys begin with these.
func (l Leaf) Under(keys ...string) bool {
	return len(l.Keys) >= len(keys) && slices.Equal(l.Keys[:len(keys)], keys)
}

// String gives the keys, joined by dots, and the value.
func (l Leaf) String() string { return strings.Join(l.Keys, ".") + ": " + l.Value }

// Leaves reads settings that are written as code.
func (s *Source) Leaves() []Leaf { return leaves(s.top, nil) }

// Leaves reads settings that are written as JSON, with or without comments.
func Leaves(name string, content []byte) ([]Leaf, error) {
	s, err := Read(name, slices.Concat([]byte("settings = "), content))
	if err != nil {
		return nil, err
	}
	return s.Leaves(), nil
}

func leaves(node any, keys []string) (all []Leaf) {
	walk(node, func(node any) bool {
		switch n := node.(type) {
		case js.Property:
			key, _ := constant(n.Key)
			all = append(all, leaves([]js.Expr{n.ValueOrNil}, append(slices.Clip(keys), key))...)
			return false
		case js.Expr:
			if text, ok := plainValue(n); ok {
				all = append(all, Leaf{keys, text})
			}
		}
		return true
	})
	return all
}

func plainValue(e js.Expr) (string, bool) {
	switch d := e.Data.(type) {
	case *js.EBoolean:
		return fmt.Sprint(d.Value), true
	case *js.ENumber:
		return fmt.Sprint(d.Value), true
	case *js.ENull:
		return "null", true
	case *js.EObject:
		return "{}", len(d.Properties) == 0
	case *js.EArray:
		return "[]", len(d.Items) == 0
	}
	return constant(e)
}
