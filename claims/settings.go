package claims

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/internal/preset"
	"github.com/recurve-go/recurve/internal/text"
)

// Settings is recurve.yaml.
type Settings struct {
	Version   int               `yaml:"version"`
	Agents    Agents            `yaml:"agents,omitempty"`
	Presets   Presets           `yaml:"presets,omitempty"` // the user's own, and changes to the built-in ones
	Setup     string            `yaml:"setup,omitempty"`
	Env       map[string]string `yaml:"env,omitempty"`
	Carry     []string          `yaml:"carry,omitempty"`
	Protect   []string          `yaml:"protect,omitempty"`
	Unprotect []string          `yaml:"unprotect,omitempty"`
	NewCode   string            `yaml:"new_code,omitempty"` // "covered", or NewCodePinned
	Rails     Rails             `yaml:"rails,omitempty"`
	OnPartial string            `yaml:"on_partial,omitempty"` // what to do when the prover is not sure
	Limits    Limits            `yaml:"limits,omitempty"`
}

// Presets describe agents as data, by name. They are written in recurve.yaml, and package actor starts them.
type Presets = preset.Set

// NewCodePinned makes a run require that sabotage of the code it writes is noticed.
const NewCodePinned = "pinned"

// Agents gives each role a preset or a shell command.
type Agents struct {
	Builder   string `yaml:"builder,omitempty"`
	Author    string `yaml:"author,omitempty"`
	Adversary string `yaml:"adversary,omitempty"`
	Prover    string `yaml:"prover,omitempty"`
	Fallback  string `yaml:"fallback,omitempty"` // stands in for any of them that is out of service
}

// Rails are regular expressions that must match nothing that an agent or a check is given.
type Rails struct {
	Hosts   []string `yaml:"hosts,omitempty"`
	Secrets []string `yaml:"secrets,omitempty"` // nor anything that a candidate adds
}

// What a partial proof leads to.
const (
	PartialKeep    = "keep"
	PartialDiscard = "discard"
	PartialAsk     = "ask"
)

// Limits bound a run.
type Limits struct {
	Cycles   int      `json:"cycles" yaml:"cycles"`
	Hours    float64  `json:"hours" yaml:"hours"`
	Dollars  float64  `json:"dollars" yaml:"dollars"` // 0 for no limit
	Tokens   int64    `json:"tokens" yaml:"tokens"`   // 0 for no limit; ten that are read from a cache count as one
	Patience int      `json:"patience" yaml:"patience"`
	Pivots   int      `json:"pivots" yaml:"pivots"`
	Turn     Duration `json:"turn" yaml:"turn"`                     // how long one turn of an agent may take
	Idle     Duration `json:"idle,omitempty" yaml:"idle,omitempty"` // how long an agent may be silent; unset, its preset decides
	Attacks  int      `json:"attacks" yaml:"attacks"`               // the adversary's turns after new claims close
}

// DefaultSettings is what an absent key means.
func DefaultSettings() Settings {
	return Settings{NewCode: "covered", OnPartial: PartialAsk, Limits: Limits{
		Cycles: 50, Hours: 8, Dollars: 100, Tokens: 30_000_000, Patience: 2, Pivots: 3, Turn: Duration(time.Hour), Attacks: 2,
	}}
}

// MaxHours is the longest that a run may be.
const MaxHours = 24 * 365

var envName = lazy.Regexp(`^[A-Za-z_][A-Za-z0-9_]*$`)

func loadSettings(data []byte) (Settings, error) {
	s := DefaultSettings()
	doc, err := decode(SettingsFile, data, &s)
	if err != nil {
		return s, err
	}
	doc.version(s.Version)
	s.NewCode, s.OnPartial = strings.ToLower(s.NewCode), strings.ToLower(s.OnPartial)
	doc.require(s.NewCode == "covered" || s.NewCode == NewCodePinned, at("new_code"),
		"new_code is neither covered nor pinned", "write one of the two")
	for _, limit := range []struct {
		key  string
		ok   bool
		want string
	}{
		{"cycles", s.Limits.Cycles >= 1, "1 or more"},
		{"hours", s.Limits.Hours > 0 && s.Limits.Hours <= MaxHours, "above 0, and at most a year"},
		{"dollars", s.Limits.Dollars >= 0, "0 or more"},
		{"tokens", s.Limits.Tokens >= 0, "0 or more"},
		{"patience", s.Limits.Patience >= 1, "1 or more"},
		{"pivots", s.Limits.Pivots >= 0, "0 or more"},
		{"attacks", s.Limits.Attacks >= 0, "0 or more"},
	} {
		doc.require(limit.ok, at("limits", limit.key), "limits."+limit.key+" is out of range", "make it "+limit.want)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		doc.require(envName().MatchString(name), at("env", name), text.Quote(name)+" cannot name an environment variable",
			"use letters, digits and underscores")
	}
	doc.require(slices.Contains([]string{PartialKeep, PartialDiscard, PartialAsk}, s.OnPartial), at("on_partial"),
		"on_partial is not keep, discard or ask", "write one of the three")
	for _, problem := range preset.Check(s.Presets) {
		doc.fault(doc.line(append(at("presets"), problem.At...)), problem.What, problem.Fix)
	}
	doc.patterns(s.Rails.Hosts, at("rails", "hosts"))
	doc.patterns(s.Rails.Secrets, at("rails", "secrets"))
	doc.paths(s.Carry, ".", at("carry"))
	doc.globs(s.Protect, at("protect"))
	doc.globs(s.Unprotect, at("unprotect"))
	return s, doc.err()
}
