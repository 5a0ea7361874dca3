package importer

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"

	"github.com/samber/lo"
)

// A record is a mapping of another tool's file. Reading a key takes it out, so what is left is what was not carried over.
type record map[string]any

func (r record) drop(keys ...string) {
	for _, key := range keys {
		delete(r, key)
	}
}

// read takes a key out only if its value has the right shape.
func read[T any](r record, key string, convert func(any) (T, bool)) (T, bool) {
	value, ok := convert(r[key])
	if ok {
		r.drop(key)
	}
	return value, ok
}

func scalar(v any) (string, bool) {
	switch v := v.(type) {
	case nil, []any, map[string]any:
		return "", false
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64), true
	}
	return fmt.Sprint(v), true
}

func mapping(v any) (record, bool) {
	m, ok := v.(map[string]any)
	return m, ok
}

func listOf[T any](convert func(any) (T, bool)) func(any) ([]T, bool) {
	return func(v any) ([]T, bool) {
		items, ok := v.([]any)
		converted := lo.FilterMap(items, func(item any, _ int) (T, bool) { return convert(item) })
		return converted, ok && len(converted) == len(items)
	}
}

func (r record) text(key string) string {
	value, _ := read(r, key, scalar)
	return value
}

func (r record) texts(key string) []string {
	values, _ := read(r, key, listOf(scalar))
	return values
}

func (r record) number(key string) *float64 {
	value, ok := read(r, key, func(v any) (float64, bool) {
		text, _ := scalar(v)
		n, err := strconv.ParseFloat(text, 64)
		return n, err == nil
	})
	return lo.Ternary(ok, &value, nil)
}

// child stays in its parent, which so lists what is left of it.
func (r record) child(key string) record {
	child, _ := mapping(r[key])
	return child
}

func (r record) keys() []string { return slices.Sorted(maps.Keys(r)) }

// left lists the keys that still have a value, those of children after a dot.
func (r record) left() []string {
	return lo.FlatMap(r.keys(), func(key string, _ int) []string {
		if child, ok := mapping(r[key]); ok {
			return lo.Map(child.left(), func(below string, _ int) string { return key + "." + below })
		}
		v := reflect.ValueOf(r[key])
		empty := !v.IsValid() || (v.Kind() == reflect.Slice || v.Kind() == reflect.String) && v.Len() == 0
		return lo.Ternary(empty, nil, []string{key})
	})
}
