package preset

import (
	"os"

	"github.com/samber/lo"
	"github.com/tidwall/gjson"
	"mvdan.cc/sh/v3/shell"

	"github.com/recurve-go/recurve/internal/system"
)

// Expand fills in the variables of one of a preset's paths.
func Expand(path string, env []string) (string, error) {
	return shell.Expand(path, func(name string) string { return system.Getenv(env, name) })
}

// Payers lists the ways to pay that hold in env, the one in force first.
func (p Preset) Payers(env []string) []Billing {
	return lo.Filter(p.Billing, func(b Billing, _ int) bool {
		if b.Env != "" {
			return system.Getenv(env, b.Env) != ""
		}
		name, _ := Expand(b.File, env) // as for a missing file, it then does not hold
		data, _ := os.ReadFile(name)
		return gjson.GetBytes(data, b.Has).String() != ""
	})
}

// A Reach says when a part of the usage can be measured.
type Reach int

// The reaches.
const (
	Never Reach = iota
	AfterTurn
	DuringTurn
)

// Reaches says how well the agent's tokens and dollars are known.
func (p Preset) Reaches() (tokens, dollars Reach) {
	for _, rule := range p.Events {
		reach := lo.Ternary(rule.Count.Total, AfterTurn, DuringTurn)
		if len(rule.Count.Input)+len(rule.Count.Output) > 0 {
			tokens = max(tokens, reach)
		}
		if len(rule.Count.Dollars) > 0 {
			dollars = max(dollars, reach)
		}
	}
	if p.Price != (Price{}) {
		dollars = max(dollars, tokens)
	}
	return tokens, dollars
}
