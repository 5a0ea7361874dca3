package claims

import (
	"reflect"
	"sync"

	"github.com/samber/lo"
)

// A key is what editors are told of a YAML key, beyond its Go type.
type key struct {
	description string
	rule        rule
}

func atLeast(n int) rule { return rule{"minimum": n} }

func oneOf(words ...string) rule { return rule{"enum": words} }

var notBlank = rule{"pattern": `\S`}

// keys has an entry for each key of the settings and of a suite, by Go type and YAML name. A test fails on one that is missing.
var keys = sync.OnceValue(func() map[string]key { return lo.Assign(commonKeys(), presetKeys(), reportKeys(), mappingKeys()) })

func commonKeys() map[string]key {
	return map[string]key{
		"suiteFile.dir":    {"The suite's folder, if its probes lie elsewhere than beside this file. All of it becomes part of the contract.", nil},
		"suiteFile.claims": {"What must be true. Each claim has an id, a sentence and one check, such as test, run or probe.", nil},

		"Claim.id":            {"Letters, digits, -, _ and . that no other claim of any suite has.", rule{"pattern": `^[^\x00-/:-@\[-\x60{-~][^\x00-,/:-@\[-^\x60{-~]*$`}},
		"Claim.kind":          {"goal (the default) is behaviour to build, guard is behaviour that holds, and never is behaviour that must be refused.", oneOf(string(Goal), string(Guard), string(Never))},
		"Claim.says":          {"The claim, in one sentence.", notBlank},
		"Claim.test":          {"A Go package from the repository's root, then at most one name or anchored pattern: ./limiter TestOverLimit, or ./... for all. Or a runner, then a path and a name, both optional: pytest tests/test_a.py::test_b, or vitest a.test.ts suite > name.", testCheck},
		"Claim.run":           {"A command for sh -c at the root. Exit 0 is GREEN.", notBlank},
		"Claim.probe":         {"A bash script, from the suite's folder. Exit 0 is GREEN, and 1 is RED.", notBlank},
		"Claim.sealed":        {"A second check, made of files under .recurve/sealed that no agent sees.", nil},
		"Claim.needs":         {"The ids of claims that must be GREEN first.", nil},
		"Claim.weight":        {"A higher one is worked on first.", nil},
		"Claim.optional":      {"It is measured and shown, but is not work.", nil},
		"Claim.timeout":       {"How long the check, each of its tests or each run of a falsifier may take, such as 30s. The default is 10m.", nil},
		"Claim.scope":         {"Globs that a change for this claim may touch.", nil},
		"Claim.see":           {"Places where the agent can start reading.", nil},
		"Claim.asserts":       {"The ids of the assertions in goal.md that this claim checks.", nil},
		"Claim.owner":         {"Whose lane the claim is in, for `next --owner`. It changes no status.", nil},
		"Claim.inputs":        {"Globs that a command or a manual check depends on. The default is the whole tree.", nil},
		"Claim.network":       {"Gives the check the network. Its result is never reused.", nil},
		"Claim.traps":         {"Patches, from the suite's folder, that turn the check RED.", nil},
		"Claim.oracle_waiver": {"Why the probe may exit 3 to say that it cannot judge here.", nil},

		"Sealed.test": {"A sealed test, as in ./limiter TestUnseen.", testCheck},
		"Sealed.run":  {"A command that starts a sealed script.", nil},

		"Settings.version":    {"The format of the contract.", rule{"enum": []int{formatVersion}}},
		"Settings.agents":     {"A preset or a shell command for each role.", nil},
		"Settings.presets":    {"Presets of your own, and changes to the built-in ones, by name.", nil},
		"Settings.setup":      {"A command that runs with the network before the checks, and again when a lock file changes.", nil},
		"Settings.env":        {"Variables to add to the environment of checks and agents.", rule{"propertyNames": rule{"pattern": envName().String()}}},
		"Settings.carry":      {"Ignored files and folders that checkouts borrow from yours.", nil},
		"Settings.protect":    {"Globs to add to what no agent may change.", nil},
		"Settings.unprotect":  {"Globs to take from what no agent may change.", nil},
		"Settings.new_code":   {"With pinned, a run must also show that sabotage of each function that it adds or changes is noticed.", oneOf("covered", NewCodePinned)},
		"Settings.rails":      {"Regular expressions that must match nothing that an agent or a check is given.", nil},
		"Settings.on_partial": {"What becomes of a candidate that the prover finds only partly proven.", oneOf(PartialAsk, PartialKeep, PartialDiscard)},
		"Settings.limits":     {"The bounds of a run.", nil},

		"Agents.builder":   {"The agent that meets the claims.", nil},
		"Agents.author":    {"The agent that writes checks. The default is the builder's.", nil},
		"Agents.adversary": {"An agent that looks for wrong code that the checks accept.", nil},
		"Agents.prover":    {"An agent that reads each candidate, and can only veto it.", nil},
		"Agents.fallback":  {"An agent that stands in for any other that is out of service.", nil},

		"Rails.hosts":   {"Hosts that no variable may name.", nil},
		"Rails.secrets": {"Secrets that no variable and no candidate may hold.", nil},

		"Limits.cycles":   {"The most turns of agents in a run.", atLeast(1)},
		"Limits.hours":    {"The longest that a run may take.", rule{"exclusiveMinimum": 0, "maximum": MaxHours}},
		"Limits.dollars":  {"The most that agents may report spending; 0 for no limit.", atLeast(0)},
		"Limits.tokens":   {"The most tokens that agents may report using; 0 for no limit. Ten that are read from a cache count as one.", atLeast(0)},
		"Limits.patience": {"How many stalls lead to a pivot or a stop.", atLeast(1)},
		"Limits.pivots":   {"How many other items are tried before a stop.", atLeast(0)},
		"Limits.turn":     {"How long one turn of an agent may take, such as 30m.", nil},
		"Limits.idle":     {"How long an agent may be silent, such as 10m. Unset, its preset decides.", nil},
		"Limits.attacks":  {"The adversary's turns after new claims close.", atLeast(0)},
	}
}

var testCheck = rule{"pattern": `^\s*(\.(/\S*)?(\s+\S+)?|` + runnerWord + `(\s+[^\s-].*)?)\s*$`}

// shapes holds the rules that span several keys.
func shapes() map[reflect.Type]rule {
	return lo.Assign(mappingShapes(), map[reflect.Type]rule{
		reflect.TypeFor[Settings](): {"required": []string{"version"}},
		reflect.TypeFor[Sealed]():   {"not": has("test", "run")},
		reflect.TypeFor[Claim](): {
			"required": []string{"id", "says"},
			"oneOf":    lo.Map(checkKeys(), func(key string, _ int) rule { return has(key) }),
			"dependencies": rule{
				"oracle_waiver": []string{"probe"},
				"report":        []string{"run"}, "coverage_report": []string{"run"}, "min_tests": []string{"report"}, "max_skipped": []string{"report"},
			},
		},
	})
}

// has requires a mapping in which each of the keys has a value.
func has(names ...string) rule {
	filled := lo.SliceToMap(names, func(name string) (string, rule) { return name, rule{"not": rule{"type": "null"}} })
	return rule{"type": "object", "required": names, "properties": filled}
}
