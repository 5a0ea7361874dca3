package claims

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/preset"
)

// A Change is one difference between two contracts.
type Change struct {
	What    string `json:"what"`
	Weakens bool   `json:"weakens"` // a tree that failed the old contract may pass the new one
}

// Diff lists what an owner would approve by going from old to now.
func Diff(old, now *Contract) []Change {
	var d differ
	before := lo.KeyBy(old.Claims, func(c Claim) string { return c.ID })
	for _, claim := range now.Claims {
		if was, ok := before[claim.ID]; ok {
			d.check(was, claim)
			d.fields("claim "+claim.ID+": ", was, claim)
			// The same names lead to other files from another suite.
			if was.Folder() != claim.Folder() && (claim.Probe != "" || len(claim.Traps) > 0) {
				d.add(true, "claim %s moves to %s, and uses the probe and traps there", claim.ID, lo.CoalesceOrEmpty(claim.Dir, claim.File))
			}
			delete(before, claim.ID)
		} else {
			// A named test leaves the pattern guard that required it.
			d.add(claim.Optional && claim.Test != "", "new %s%s %s (%s)", lo.Ternary(claim.Optional, "optional ", ""), claim.Kind, claim.ID, claim.Check())
		}
	}
	for _, id := range slices.Sorted(maps.Keys(before)) {
		d.add(true, "claim %s is removed", id)
	}
	d.fields("", old.Settings, now.Settings)
	for _, id := range slices.Sorted(maps.Keys(now.Deferrals)) {
		if deferral := now.Deferrals[id]; !old.Deferrals.Holds(id, deferral.Body) {
			d.add(true, "%s is deferred: %s", id, deferral.Reason)
		}
	}
	d.files(old.Files.Owned(), now.Files.Owned())
	return d
}

type differ []Change

func (d *differ) add(weakens bool, format string, args ...any) {
	*d = append(*d, Change{fmt.Sprintf(format, args...), weakens})
}

// fields compares two structs key by key, so that a key added later cannot be forgotten.
func (d *differ) fields(prefix string, old, now any) {
	a, b := reflect.ValueOf(old), reflect.ValueOf(now)
	for i := range a.NumField() {
		key := yamlKey(a.Type().Field(i))
		was, is := a.Field(i).Interface(), b.Field(i).Interface()
		switch {
		case key == "idle" && was != is: // unset, it is no check's default
			d.add(false, "%s%s changes from %s to %s", prefix, key, showIdle(was), showIdle(is))
		case key == "-" || a.Type() == reflect.TypeFor[Claim]() && slices.Contains(checkKeys(), key) || show(was) == show(is):
		case key == "presets":
			before, after := preset.With(was.(preset.Set)), preset.With(is.(preset.Set))
			for _, name := range lo.Union(before.Names(), after.Names()) {
				d.fields("presets."+name+".", lo.ValueOr(before, name, before[after[name].From]), lo.ValueOr(after, name, after[before[name].From]))
			}
		case a.Field(i).Kind() == reflect.Struct:
			d.fields(prefix+key+".", was, is)
		default:
			d.add(weakens(prefix+key, key, was, is), "%s%s changes from %s to %s", prefix, key, show(was), show(is))
		}
	}
}

func show(v any) string {
	switch v := v.(type) {
	case Duration:
		return Claim{Timeout: v}.Limit().String()
	case string, []string, Globs, map[string]string:
		return fmt.Sprintf("%q", v)
	case *int:
		return lo.Ternary(v == nil, "unset", fmt.Sprint(lo.FromPtr(v)))
	}
	return fmt.Sprint(v)
}

func showIdle(v any) string { return lo.Ternary(v == Duration(0), "unset", show(v)) }

// weakens assumes the worst of a key that it has no rule for.
func weakens(full, key string, was, is any) bool {
	if strings.HasPrefix(full, "limits.") || strings.HasPrefix(full, "agents.") {
		return full == "agents.adversary" && is == "" || full == "agents.prover" && was != "" || full == "limits.attacks" && is.(int) < was.(int)
	}
	if strings.Contains(full, "sealed.") {
		return was != ""
	}
	switch key {
	case "says", "weight", "see", "owner":
		return false
	case "optional", "network":
		return is == true
	case "on_partial":
		return is == PartialKeep
	case "new_code":
		return is != NewCodePinned
	case "report", "coverage_report":
		return len(was.(Globs)) > 0
	case "min_tests":
		return is.(int) < was.(int)
	case "max_skipped":
		return raisesSkips(was.(*int), is.(*int))
	case "timeout":
		return Claim{Timeout: is.(Duration)}.Limit() > Claim{Timeout: was.(Duration)}.Limit()
	case "protect", "traps", "asserts", "hosts", "secrets":
		return !lo.Every(is.([]string), was.([]string))
	case "unprotect", "carry":
		return !lo.Every(was.([]string), is.([]string))
	}
	return true
}

// files covers probes and traps, whose meaning recurve cannot compare.
func (d *differ) files(old, now Files) {
	for _, name := range lo.Union(old.Under("."), now.Under(".")) {
		was, existed := old[name]
		is, exists := now[name]
		switch {
		case isSuiteFile(name) || path.Dir(name) == Dir && path.Ext(name) == ".yaml":
		case !existed:
			d.add(false, "%s is added", name)
		case !exists:
			d.add(BatteryOf(name) == "", "%s is removed", name)
		case !bytes.Equal(was, is):
			// A goal decides no status: to drop an assertion, a claim must change too.
			d.add(BatteryOf(name) == "" && name != GoalFile(path.Base(path.Dir(name))), "%s is edited", name)
		}
	}
}
