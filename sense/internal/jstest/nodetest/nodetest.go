// Package nodetest runs tests with `node --test`, from Node 20.16 on.
package nodetest

import (
	"embed"
	"path/filepath"
	"slices"

	"github.com/recurve-go/recurve/sense/internal/jstest"
)

//go:embed *.cjs
var scripts embed.FS

// Runner measures `test: node` checks.
var Runner = jstest.New(jstest.Tool{
	Name: "node", Title: "node --test", Module: "node:test", Scripts: scripts, Configs: []string{"node.config.json"},
	Arguments: arguments, Command: command,
	ByHand: "node --test", NameOption: "--test-name-pattern", Coverage: "--experimental-test-coverage",
})

// valued are the options that take the next word.
var valued = []string{
	"--import", "--require", "-r", "--loader", "--experimental-loader", "--env-file", "--conditions", "-C", "--disable-warning",
	"--test-concurrency", "--test-timeout", "--test-name-pattern", "--test-skip-pattern", "--test-global-setup",
}

func arguments(words []string) (options, paths []string, ok bool) {
	rest, ok := jstest.After(words, "node")
	if !ok {
		rest, ok = jstest.After(words, "tsx")
		rest = append([]string{"--import=tsx"}, rest...)
	}
	if !ok || !slices.Contains(rest, "--test") {
		return nil, nil, false
	}
	rest = slices.DeleteFunc(slices.Clone(rest), func(word string) bool { return word == "--test" })
	// The harness needs a process for each file.
	options, paths = jstest.Split(jstest.Without(rest,
		[]string{"--experimental-test-coverage", "--watch", "--watch-preserve-output", "--test-update-snapshots"},
		[]string{"--test-reporter", "--test-coverage", "--watch-path", "--test-isolation", "--experimental-test-isolation"},
	), valued)
	return options, paths, true
}

func command(scripts string, options, files []string) []string {
	return slices.Concat([]string{"--require", filepath.Join(scripts, "setup.cjs")}, options, []string{"--test", "--test-reporter=" + filepath.Join(scripts, "reporter.cjs")}, files)
}
