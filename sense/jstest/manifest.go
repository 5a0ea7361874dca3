package jstest

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/samber/lo"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/recurve-go/recurve/frontier/javascript"
)

func isManifest(name string) bool { return path.Base(name) == "package.json" }

// A manifest is a package.json. Its methods accept nil.
type manifest struct {
	leaves []javascript.Leaf

	once  sync.Once
	start *script
}

var dependencyKeys = []string{"dependencies", "devDependencies", "optionalDependencies", "peerDependencies"}

func (m *manifest) dependsOn(name string) bool {
	return m != nil && slices.ContainsFunc(m.leaves, func(l javascript.Leaf) bool {
		return len(l.Keys) == 2 && l.Keys[1] == name && slices.Contains(dependencyKeys, l.Keys[0])
	})
}

func (m *manifest) uses(tool Tool) bool { return m.dependsOn(tool.Package) || m.script(tool) != nil }

// A script is how a package starts a runner.
type script struct {
	env, options, paths []string
}

// script reads `test` or, if that starts something else, the plainest of the scripts named after it.
func (m *manifest) script(tool Tool) *script {
	if m == nil {
		return nil
	}
	m.once.Do(func() {
		scripts := lo.Filter(m.leaves, func(l javascript.Leaf, _ int) bool {
			return len(l.Keys) == 2 && l.Under("scripts") && isTestScript(l.Keys[1])
		})
		rank := func(l javascript.Leaf) int {
			return lo.Ternary(strings.HasSuffix(l.Keys[1], "unit"), len("test:"), len(l.Keys[1]))
		}
		slices.SortStableFunc(scripts, func(a, b javascript.Leaf) int { return rank(a) - rank(b) })
		m.start = lo.CoalesceOrEmpty(lo.Map(scripts, func(l javascript.Leaf, _ int) *script { return readScript(tool, l.Value) })...)
	})
	return m.start
}

func isTestScript(name string) bool {
	return strings.HasPrefix(name, "test") || slices.Contains([]string{"unit", "vitest", "jest"}, name)
}

// readScript finds the first command of a shell script that starts the runner.
func readScript(tool Tool, text string) *script {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return nil
	}
	var found *script
	syntax.Walk(file, func(node syntax.Node) bool {
		call, ok := node.(*syntax.CallExpr)
		if !ok || found != nil {
			return found == nil
		}
		literal := func(word *syntax.Word, _ int) string { text, _ := expand.Literal(nil, word); return text }
		words := lo.Map(call.Args, literal)
		if options, paths, ok := tool.Arguments(words); ok {
			found = &script{options: options, paths: paths}
			for _, assign := range call.Assigns {
				found.env = append(found.env, assign.Name.Value+"="+literal(assign.Value, 0))
			}
			found.env = append(found.env, wrapped(words)...)
		}
		return false
	})
	return found
}

// wrapped reads the settings that the start of a command gives its runner, as cross-env and Node's own flags do.
func wrapped(words []string) (env []string) {
	if len(words) > 0 && (words[0] == "cross-env" || words[0] == "env") {
		env = lo.TakeWhile(words[1:], func(word string) bool { return strings.Contains(word, "=") })
		words = words[1+len(env):]
	}
	if len(words) > 0 && words[0] == "node" && !slices.Contains(words, "--test") {
		flags := lo.TakeWhile(words[1:], func(word string) bool { return strings.HasPrefix(word, "--") })
		env = append(slices.Clip(env), "NODE_OPTIONS="+strings.Join(flags, " "))
	}
	return env
}

// After returns the words that follow a program's name, however the program is reached.
func After(words []string, program string) ([]string, bool) {
	i := slices.IndexFunc(words, func(word string) bool { return strings.TrimSuffix(path.Base(word), path.Ext(word)) == program })
	return words[i+1:], i >= 0
}

// Without drops the options that begin with one of the prefixes. Those that are valued take the next word with them, unless they hold a =.
func Without(options []string, prefixes, valued []string) (kept []string) {
	for i := 0; i < len(options); i++ {
		if slices.Contains(valued, options[i]) {
			i++
		} else if !lo.SomeBy(slices.Concat(prefixes, valued), func(prefix string) bool { return strings.HasPrefix(options[i], prefix) }) {
			kept = append(kept, options[i])
		}
	}
	return kept
}

// Split tells options from paths. With no list of the options that take a value, a word after an option is taken for one.
func Split(words, valued []string) (options, paths []string) {
	for i, word := range words {
		before := lo.NthOrEmpty(words[:i], -1)
		value := lo.Ternary(valued == nil, strings.HasPrefix(before, "-") && !strings.Contains(before, "="), slices.Contains(valued, before))
		if value || strings.HasPrefix(word, "-") {
			options = append(options, word)
		} else {
			paths = append(paths, word)
		}
	}
	return options, paths
}
