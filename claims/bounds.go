package claims

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"
)

// Bounds are what a number must lie within.
type Bounds struct {
	Min   *float64 `yaml:"min,omitempty"`
	Max   *float64 `yaml:"max,omitempty"`
	Above *float64 `yaml:"above,omitempty"`
	Below *float64 `yaml:"below,omitempty"`
}

// IsSet reports whether there is any bound.
func (b Bounds) IsSet() bool { return b != Bounds{} }

// span returns the least and the greatest number that the bounds allow.
func (b Bounds) span() (least, most float64) {
	low, high := math.Inf(-1), math.Inf(1)
	return max(lo.FromPtrOr(b.Min, low), math.Nextafter(lo.FromPtrOr(b.Above, low), high)),
		min(lo.FromPtrOr(b.Max, high), math.Nextafter(lo.FromPtrOr(b.Below, high), low))
}

func (b Bounds) widerThan(old Bounds) bool {
	least, most := b.span()
	wasLeast, wasMost := old.span()
	return least < wasLeast || most > wasMost
}

func (b Bounds) validate(s section) {
	least, most := b.span()
	s.require(least <= most, "", "no number lies within these bounds", "correct min, max, above or below")
}

// A section is the mapping under one key of a claim.
type section struct {
	*document
	at place
}

func (d *declared) section(key string) section { return section{d.doc, d.place.then(key)} }

func (s section) require(ok bool, key, problem, fix string) {
	s.document.require(ok, s.at.then(key), problem, fix)
}

func (s section) command(run string) {
	s.require(strings.TrimSpace(run) != "", "run", "this check has no command", "add one under `run`")
}

// written spells a mapping out. It leaves out keys that are not set, so that a new key changes no stored hash.
func written[T any](mapping *T) string {
	if mapping == nil {
		return ""
	}
	return "{" + strings.Join(pairs(reflect.ValueOf(*mapping)), ", ") + "}"
}

func pairs(v reflect.Value) (all []string) {
	for field, value := range v.Fields() {
		switch {
		case value.IsZero():
		case field.Anonymous:
			all = append(all, pairs(value)...)
		default:
			all = append(all, yamlKey(field)+": "+spell(reflect.Indirect(value).Interface()))
		}
	}
	return all
}

func spell(v any) string {
	switch v := v.(type) {
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case Percent:
		return spell(float64(v)) + "%"
	case bool:
		return strconv.FormatBool(v)
	case []string:
		return "[" + strings.Join(lo.Map(v, func(s string, _ int) string { return spell(s) }), ", ") + "]"
	case map[string]string:
		return "{" + strings.Join(lo.Map(slices.Sorted(maps.Keys(v)), func(key string, _ int) string { return spell(key) + ": " + spell(v[key]) }), ", ") + "}"
	}
	return fmt.Sprintf("%q", v)
}
