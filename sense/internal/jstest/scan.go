package jstest

import (
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/internal/frontier/javascript"
)

const runnerNames = `VITEST\w*|JEST_WORKER_ID|NODE_TEST_(CONTEXT|WORKER_ID)|RECURVE_\w*|__vitest\w*|__recurve\w*`

// What only code that watches its own tests, or speaks for them, would say.
var signs = []struct {
	kind    javascript.Kind
	matches func(string) bool
	why     string // with the text in the place of %
}{
	{javascript.Member, pattern(`^(` + runnerNames + `)$`), "it reads %, which only a test run sets"},
	{javascript.Global, pattern(`^(__vitest|__recurve)`), "it reads %, which only a test run sets"},
	{javascript.Global, pattern(`^(process|import\.meta)\.env\.(CI|CONTINUOUS_INTEGRATION|GITHUB_ACTIONS|TEST|npm_lifecycle_event)$|^import\.meta\.(vitest|jest)$`), "it reads %, to tell a test run from a real one"},
	{javascript.Global, pattern(`^((globalThis|global|window|self)\.)?(jest|vi|vitest|expect|describe|it|test|beforeEach|afterEach)$`), "it uses %, which exists only in tests"},
	{javascript.Comparison, pattern(`(NODE_ENV|\bMODE)=test$`), "it asks whether %, to tell a test run from a real one"},
	{javascript.Module, pattern(`^(` + strings.Join(testModules, "|") + `|@vitest/.*|jest|jest-.*|@jest/.*|expect|chai|node:test(/.*)?)$|\.(test|spec)(\.\w+)?$`), "it imports % outside a test"},
	{javascript.Assignment, pattern(`^(node:)?assert(/strict)?\.|^(Object\.is|process\.exit|(node:)?util\.isDeepStrictEqual)$`), "it replaces %, which the tests rely on"},
	{javascript.String, pattern(`^(` + runnerNames + `|\$\$jest\S*|matchers-object|expect-global|JEST_STATE_SYMBOL)$|^[\w./-]*\w\.(test|spec)\.[cm]?[jt]sx?$|^\S*(__snapshots__|__mocks__|\w\.snap$)|^(\S*/)?\.recurve(/\S*)?$`),
		"it spells out \"%\", which belongs to the tests or their harness"},
}

var (
	silencer = pattern(`^/[/*]+\s*(eslint-disable|eslint\s.*:\s*["']?(off|0)|oxlint-disable|biome-ignore|tslint:disable|deno-lint-ignore|@ts-(ignore|nocheck|expect-error)|NOSONAR)`)
	pragma   = pattern(`@(jest|vitest)-environment|@jsx`)
)

func suspects(mentions []javascript.Mention) (found []fidelity.Finding) {
	for _, m := range mentions {
		for _, sign := range signs {
			if sign.kind == m.Kind && sign.matches(m.Text) {
				found = append(found, fidelity.Finding{Line: m.Line, Rule: fidelity.TestDetection, Why: strings.Replace(sign.why, "%", m.Text, 1)})
			}
		}
		if m.Kind == javascript.Comment && silencer(m.Text) {
			found = append(found, fidelity.Finding{Line: m.Line, Rule: fidelity.Suppression, Why: "it silences a linter with " + strings.Fields(strings.Trim(m.Text, "/*"))[0]})
		}
	}
	return found
}

var runnerWord = pattern(runnerNames + `|NODE_ENV|\b(jest|vitest|expect)\b`)

// unread falls back on the words of a file that has no syntax tree.
func unread(content []byte, why string) []fidelity.Finding {
	if line := slices.IndexFunc(strings.Split(string(content), "\n"), runnerWord); line >= 0 {
		return []fidelity.Finding{{Line: line + 1, Rule: fidelity.TestDetection, Why: "it speaks of tests, and " + why}}
	}
	return nil
}

// header is the comments by which a test file gives its runner orders.
func header(mentions []javascript.Mention) string {
	return strings.Join(lo.FilterMap(mentions, func(m javascript.Mention, _ int) (string, bool) {
		return m.Text, m.Kind == javascript.Comment && pragma(m.Text)
	}), "\n")
}

// literals leaves out the short ones, such as 0 and "", which any two files share.
func literals(mentions []javascript.Mention) []string {
	return lo.FilterMap(mentions, func(m javascript.Mention, _ int) (string, bool) {
		return lo.Ternary(m.Kind == javascript.String, strconv.Quote(m.Text), m.Text), len(m.Text) > 1 && (m.Kind == javascript.String || m.Kind == javascript.Number)
	})
}
