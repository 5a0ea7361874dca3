// Package reported judges a `run` check by the reports that it writes, and
// draws a frontier from them, for languages that have no runner of their own.
package reported

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/internal/paths"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense/internal/formats"
	"github.com/recurve-go/recurve/sense/internal/runner"
	"github.com/recurve-go/recurve/world"
	"github.com/recurve-go/recurve/world/job"
)

// A Reading is what a command's exit and its reports come to.
type Reading struct {
	// Verdict is Passed; Failed, if a test was seen to fail; Uncompiled, for any other failure; Flaky; or Crashed, if nothing can be trusted.
	Verdict runner.Verdict
	Reason  string
	Detail  string // each test that is at fault, with its message
	Roll    Roll
	Ran     map[string]Source // by path in the tree
}

// A Tree is the one that a command ran in.
type Tree struct {
	Files world.Files
	Root  string // where the command saw it
}

// Collect lists the globs that a job needs in order to hand the claim's reports back.
func Collect(c claims.Claim) []string {
	return lo.FlatMap(c.Reports(), func(glob string, _ int) []string { return []string{path.Clean(glob), path.Join(glob, "**")} })
}

// Read judges a command that ended by itself. It is total, and passes only what the exit and every report agree on.
func Read(c claims.Claim, result job.Result, tree Tree) Reading {
	r := Reading{Verdict: lo.Ternary(result.OK(), runner.Passed, runner.Failed), Reason: result.Ending()}
	if len(c.Report) > 0 {
		tests, err := readTests(c, result, tree)
		if err != nil {
			return Reading{Verdict: runner.Crashed, Reason: r.Reason + ", and " + err.Error()}
		}
		r = judge(c, result, tests)
	}
	// Many tools write no coverage once a test has failed, and none of it would count.
	var err error
	if r.Ran, err = readCoverage(c, result, tree); err != nil && r.Verdict == runner.Passed {
		r.Verdict, r.Reason = runner.Crashed, r.Reason+", but "+err.Error()
	}
	return r
}

// written returns the files of the globs, each of which must match one.
func written(globs claims.Globs, result job.Result, tree Tree) (all []job.Written, err error) {
	for _, glob := range globs {
		if old, ok := lo.Find(tree.Files, func(f world.File) bool { return paths.Match([]string{glob}, f.Path) }); ok {
			return nil, fmt.Errorf("the report %s is stale: it was in the tree before the command ran; delete it, and have git ignore it", old.Path)
		}
		if !slices.ContainsFunc(result.Written, func(w job.Written) bool { return paths.Match([]string{glob}, w.Path) }) {
			return nil, fmt.Errorf("the report %s is missing: the command did not write it", glob)
		}
	}
	all = lo.Filter(result.Written, func(w job.Written, _ int) bool { return paths.Match(globs, w.Path) })
	if w, ok := lo.Find(all, func(w job.Written) bool { return w.Refused != "" }); ok {
		return nil, fmt.Errorf("the report %s is not read: %s", w.Path, w.Refused)
	}
	return all, nil
}

func unreadable(w job.Written, err error) error {
	return fmt.Errorf("the report %s is unusable at %w", w.Path, err)
}

func readTests(c claims.Claim, result job.Result, tree Tree) (all []formats.Test, _ error) {
	files, err := written(c.Report, result, tree)
	for _, w := range files {
		tests, err := formats.ReadTests(w.Content)
		if err != nil {
			return nil, unreadable(w, err)
		}
		sole := len(c.Report) == 1 && path.Clean(c.Report[0]) == w.Path
		for _, test := range tests.All {
			test.Name = lo.Ternary(tests.Suites || sole, "", w.Path+" > ") + test.Name
			all = append(all, test)
		}
	}
	if err == nil && len(all) == 0 {
		err = fmt.Errorf("the report %s is empty: it lists no test", strings.Join(c.Report, ", "))
	}
	return all, err
}

func judge(c claims.Claim, result job.Result, tests []formats.Test) Reading {
	by := lo.GroupBy(tests, func(t formats.Test) formats.Verdict { return t.Verdict })
	skipped, least := by[formats.Skipped], max(c.MinTests, 1)
	ran := len(tests) - len(skipped)
	conclude := func(verdict runner.Verdict, blamed []formats.Test, format string, args ...any) Reading {
		const named = 3
		reason := fmt.Sprintf(format, args...)
		if len(blamed) > 0 {
			reason += ": " + text.List(lo.Map(blamed, func(t formats.Test, _ int) string { return t.Name }), named) + gist(blamed)
		}
		return Reading{Verdict: verdict, Reason: reason, Detail: detail(blamed), Roll: rollOf(tests)}
	}
	switch failed, unstarted := by[formats.Failed], by[formats.Unstarted]; {
	case len(failed) > 0:
		return conclude(runner.Failed, slices.Concat(failed, unstarted), "%s%d of %s failed",
			lo.Ternary(result.OK(), "exit 0, but ", ""), len(failed)+len(unstarted), text.Count(ran, "test"))
	case len(unstarted) > 0:
		return conclude(runner.Uncompiled, unstarted, "%s failed to load or to be set up", text.Count(len(unstarted), "test"))
	case !result.OK():
		return conclude(runner.Uncompiled, nil, "%s, though no test of its report failed", result.Ending())
	case len(by[formats.Flaky]) > 0:
		return conclude(runner.Flaky, by[formats.Flaky], "flaky, and passed only when tried again")
	case c.MaxSkipped != nil && len(skipped) > *c.MaxSkipped:
		return conclude(runner.Crashed, skipped, "%s skipped, and max_skipped is %d", text.Count(len(skipped), "test"), *c.MaxSkipped)
	case ran == 0:
		return conclude(runner.Crashed, skipped, "every test was skipped")
	case ran < least:
		return conclude(runner.Crashed, nil, "%s ran, and min_tests is %d", text.Count(ran, "test"), least)
	}
	return conclude(runner.Passed, nil, "%s passed%s", text.Count(ran, "test"), lo.Ternary(len(skipped) > 0, fmt.Sprintf(", %d skipped", len(skipped)), ""))
}

var yamlMessage = lazy.Regexp(`(?ms)\A\w+: .*?^(error|message): *[|>]?-?`)

// gist is the start of the first message, less the keys that come before it in TAP.
func gist(tests []formats.Test) string {
	const length = 120
	if message := text.Line(yamlMessage().ReplaceAllString(tests[0].Message, "")); message != "" {
		return " (" + lo.Ellipsis(message, length) + ")"
	}
	return ""
}

func detail(tests []formats.Test) string {
	const most, each = 10, 1200
	var out strings.Builder
	for _, t := range lo.Slice(tests, 0, most) {
		fmt.Fprintf(&out, "%s: %s%s\n", t.Verdict, text.Line(t.Name), lo.Ternary(t.File == "", "", " ("+text.Line(t.File)+")"))
		fmt.Fprintln(&out, text.Indent(text.Shorten(cmp.Or(t.Message, "(no message)"), each), 2))
	}
	if len(tests) > most {
		fmt.Fprintf(&out, "and %d more\n", len(tests)-most)
	}
	return out.String()
}
