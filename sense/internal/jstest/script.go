package jstest

import (
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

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

var switchValue = pattern(`^(true|false|\d+)$`)

// Without drops the switches, and the options that begin with one of the prefixes, each with its value.
func Without(options []string, switches, prefixes []string) (kept []string) {
	for i := 0; i < len(options); i++ {
		name, _, joined := strings.Cut(options[i], "=")
		next, isSwitch := lo.NthOr(options, i+1, "-"), slices.Contains(switches, name)
		switch {
		case !isSwitch && !lo.SomeBy(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }):
			kept = append(kept, options[i])
		case !joined && !strings.HasPrefix(next, "-") && (!isSwitch || switchValue(next)):
			i++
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
