// Package preset describes coding agents as data: how to start one, where it
// keeps its login, and how to read what it prints. It starts nothing.
package preset

import (
	"embed"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/goccy/go-yaml"
	"github.com/samber/lo"
)

// A Preset describes one agent. A path in it may use variables, as in ${CODEX_HOME:-$HOME/.codex}.
type Preset struct {
	From string `yaml:"from,omitempty"` // the built-in preset that gives the keys left out here

	// The command line is these, in this order.
	Program  string   `yaml:"program,omitempty"`
	Args     []string `yaml:"args,omitempty"`
	Edit     []string `yaml:"edit,omitempty"`      // for the roles that write
	ReadOnly []string `yaml:"read_only,omitempty"` // for the prover
	Model    []string `yaml:"model,omitempty"`     // with {model}, if one is chosen
	Budget   []string `yaml:"budget,omitempty"`    // with {dollars}, if they are limited
	Extra    []string `yaml:"extra,omitempty"`

	Env       map[string]string `yaml:"env,omitempty"`
	Sandboxed Sandboxed         `yaml:"sandboxed,omitempty"`

	Folders []string  `yaml:"folders,omitempty"` // its own settings and login
	Keys    []string  `yaml:"keys,omitempty"`    // variables that hold a login; no preset gets those of another
	Login   Login     `yaml:"login,omitempty"`
	Billing []Billing `yaml:"billing,omitempty"` // the first that holds is in force

	Events []Rule   `yaml:"events,omitempty"`
	Price  Price    `yaml:"price,omitempty"`
	Errors Errors   `yaml:"errors,omitempty"`
	Resets []string `yaml:"resets,omitempty"` // patterns with a group named at (a local time), in (a duration) or seconds
}

// Sandboxed is what differs inside recurve's sandbox.
type Sandboxed struct {
	Env      map[string]string `yaml:"env,omitempty"`       // added
	ReadOnly []string          `yaml:"read_only,omitempty"` // instead of the preset's, since the checkout is mounted read-only
}

// Login says what an agent rewrites when it renews its login.
type Login struct {
	File   string   `yaml:"file,omitempty"`   // JSON
	Renews []string `yaml:"renews,omitempty"` // the names of the values that may change, at any depth
	Fix    string   `yaml:"fix,omitempty"`    // how to log in
}

// Billing is one way to pay for an agent. It holds if Env is set, or if the JSON in File has a value at Has.
type Billing struct {
	Env          string `yaml:"env,omitempty"`
	File         string `yaml:"file,omitempty"`
	Has          string `yaml:"has,omitempty"`
	Says         string `yaml:"says"`
	Subscription bool   `yaml:"subscription,omitempty"`
}

// A Rule reads one kind of line. Every rule that matches applies, in order.
// Its paths are gjson paths into a line of JSON, or else the names of Line's groups.
type Rule struct {
	When map[string]string `yaml:"when,omitempty"` // paths, and the value that each must have; * is any
	Line string            `yaml:"line,omitempty"` // a pattern, for a line that is not JSON

	Doing  []string `yaml:"doing,omitempty"`
	Text   string   `yaml:"text,omitempty"`   // the final text, unless more follows
	Append bool     `yaml:"append,omitempty"` // Text, or Error, adds to what is there
	Count  Count    `yaml:"count,omitempty"`
	Error  []string `yaml:"error,omitempty"` // the turn has failed with this text, unless OK follows
	Reset  string   `yaml:"reset,omitempty"` // when a limit ends, in Unix seconds
	OK     bool     `yaml:"ok,omitempty"`    // the agent is at work, so errors and ends before this are past
	End    bool     `yaml:"end,omitempty"`   // the process should now exit
}

// Count lists the paths that add up to each part of the usage. One that starts with - is subtracted.
type Count struct {
	Input   []string `yaml:"input,omitempty"`
	Cached  []string `yaml:"cached,omitempty"` // input that was read from a cache, and is not in Input
	Output  []string `yaml:"output,omitempty"`
	Dollars []string `yaml:"dollars,omitempty"`
	Key     string   `yaml:"key,omitempty"`   // counts with the same value here repeat one another
	Total   bool     `yaml:"total,omitempty"` // it is the whole turn's, and replaces all before it
}

// Price is in dollars for a million tokens. It stands in for a cost that the agent has not yet reported.
type Price struct {
	Input  float64 `yaml:"input,omitempty"`
	Output float64 `yaml:"output,omitempty"`
}

// Errors are patterns for the error text of a failed turn. The first kind that matches counts.
type Errors struct {
	Unstartable []string `yaml:"unstartable,omitempty"`
	OverBudget  []string `yaml:"over_budget,omitempty"`
	LoggedOut   []string `yaml:"logged_out,omitempty"`
	Limited     []string `yaml:"limited,omitempty"`
	Transient   []string `yaml:"transient,omitempty"`
}

//go:embed *.yaml
var files embed.FS

var builtIn = sync.OnceValue(func() Set {
	set := Set{}
	for _, file := range lo.Must(files.ReadDir(".")) {
		var p Preset
		lo.Must0(yaml.UnmarshalWithOptions(lo.Must(files.ReadFile(file.Name())), &p, yaml.Strict()), file.Name())
		set[strings.TrimSuffix(file.Name(), ".yaml")] = p
	}
	return set
})

// A Set holds presets by name.
type Set map[string]Preset

// With returns the built-in presets and a user's own. Each key of one of those replaces
// that of the built-in preset that it is from, or whose name it has.
func With(own Set) Set {
	set := maps.Clone(builtIn())
	for name, p := range own {
		merged := builtIn()[lo.CoalesceOrEmpty(p.From, name)]
		overlay(reflect.ValueOf(&merged).Elem(), reflect.ValueOf(p))
		set[name] = merged
	}
	return set
}

func overlay(base, over reflect.Value) {
	switch {
	case over.IsZero():
	case over.Kind() == reflect.Struct:
		for i := range over.NumField() {
			overlay(base.Field(i), over.Field(i))
		}
	case over.Kind() == reflect.Map:
		base.Set(reflect.ValueOf(lo.Assign(base.Interface().(map[string]string), over.Interface().(map[string]string))))
	default:
		base.Set(over)
	}
}

// Names lists the presets in order.
func (s Set) Names() []string { return slices.Sorted(maps.Keys(s)) }

// Parse reads NAME or NAME:MODEL. Anything else is a shell command, and ok is false.
func (s Set) Parse(agent string) (name, model string, ok bool) {
	words := strings.Fields(agent)
	if len(words) != 1 {
		return "", "", false
	}
	name, model, _ = strings.Cut(words[0], ":")
	return name, model, lo.HasKey(s, name)
}

// Strip takes from env the keys that only other presets than name use.
func (s Set) Strip(name string, env []string) []string {
	foreign := lo.Without(lo.FlatMap(lo.Values(s), func(p Preset, _ int) []string { return p.Keys }), s[name].Keys...)
	return lo.Reject(env, func(pair string, _ int) bool {
		variable, _, _ := strings.Cut(pair, "=")
		return slices.Contains(foreign, variable)
	})
}
