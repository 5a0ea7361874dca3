// Package jest runs the tests of jest 29 and later.
package jest

import (
	"embed"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/sense/internal/jstest"
)

//go:embed *.cjs
var scripts embed.FS

// Runner measures `test: jest` checks.
var Runner = jstest.New(jstest.Tool{
	Name: "jest", Title: "jest", Package: "jest", Module: "@jest/globals", Scripts: scripts,
	Configs:   []string{"jest.*", "jest-preset.*", "babel.config.*", ".babelrc", ".babelrc.*", ".swcrc"},
	Arguments: arguments, Command: command, CacheOption: "--cacheDirectory", Compile: "compile.cjs",
	ByHand: "npx jest", NameOption: "--testNamePattern", Coverage: "--coverage",
})

func arguments(words []string) (options, paths []string, ok bool) {
	words, ok = jstest.After(words, "jest")
	words = jstest.Without(words,
		[]string{"--coverage", "--collectCoverage", "--watch", "--watchAll", "--watchman", "--bail", "-b", "--updateSnapshot", "-u", "--onlyChanged", "-o", "--lastCommit", "--passWithNoTests"},
		[]string{"--coverage", "--collectCoverage", "--changedSince", "--reporters", "--cacheDirectory"},
	)
	options, paths = jstest.Split(words, nil)
	return options, paths, ok
}

// command puts the files first, since an option that takes a list would take them too. Jest reads them as patterns.
func command(scripts string, options, files []string) []string {
	patterns := lo.Map(files, func(name string, _ int) string {
		return lo.Ternary(filepath.IsAbs(name), regexp.QuoteMeta(name)+"$", name)
	})
	return slices.Concat(patterns, options, []string{
		"--reporters=" + filepath.Join(scripts, "reporter.cjs"), "--testRunner=" + filepath.Join(scripts, "runner.cjs"),
		"--ci", "--bail=0", "--coverage=false", "--watchman=false", "--passWithNoTests", "--forceExit",
	})
}
