// Package vitest runs the tests of vitest 3 and later.
package vitest

import (
	"embed"
	"path/filepath"
	"slices"

	"github.com/recurve-go/recurve/sense/internal/jstest"
)

//go:embed *.mjs *.mts
var scripts embed.FS

// Runner measures `test: vitest` checks.
var Runner = jstest.New(jstest.Tool{
	Name: "vitest", Title: "vitest", Package: "vitest", Module: "vitest", Scripts: scripts,
	Configs:   []string{"vitest.*", "vitest-*.*", "vite.config.*", "postcss.config.*", ".postcssrc", ".postcssrc.*", ".env.test", ".env.test.local"},
	Arguments: arguments, Command: command,
	ByHand: "npx vitest run", NameOption: "--testNamePattern", Coverage: "--coverage",
})

func arguments(words []string) (options, paths []string, ok bool) {
	words, ok = jstest.After(words, "vitest")
	if len(words) > 0 && slices.Contains([]string{"bench", "typecheck", "list", "related"}, words[0]) {
		return nil, nil, false
	}
	if len(words) > 0 && slices.Contains([]string{"run", "watch", "dev"}, words[0]) {
		words = words[1:]
	}
	words = jstest.Without(words,
		[]string{"--coverage", "--coverage.enabled", "--typecheck", "--watch", "-w", "--run", "--ui", "--update", "-u", "--passWithNoTests"},
		[]string{"--coverage.", "--typecheck.", "--changed", "--reporter", "--outputFile", "--bail"},
	)
	options, paths = jstest.Split(words, nil)
	return options, paths, ok
}

func command(scripts string, options, files []string) []string {
	return slices.Concat([]string{"run"}, files, options, []string{
		"--reporter=" + filepath.Join(scripts, "reporter.mjs"), "--bail=0", "--coverage.enabled=false", "--typecheck.enabled=false", "--passWithNoTests",
	})
}
