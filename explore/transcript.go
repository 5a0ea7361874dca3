package explore

import (
	"regexp"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/frontier/golang"
	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/world/job"
)

// frame starts each line that the testing package itself prints under -test.v=test2json.
const frame = "\x16"

var (
	fuzzFailed  = lazy.Regexp(`(?m)^ +--- FAIL: Fuzz`) // of one input; the target's own line is framed
	fuzzTried   = lazy.Regexp(`(?s).*\nfuzz: elapsed: \S+ execs: ([1-9]\d*) `)
	fuzzInput   = lazy.Regexp(`(?s)\s*Failing input written to \S+/(\w+)\n.*`)
	rapidFailed = lazy.Regexp(`\[rapid\] (failed|panic) after \d+ tests`)
	rapidTried  = lazy.Regexp(`\[rapid\] OK, passed ([1-9]\d*) tests`)
	panicked    = lazy.Regexp(`testing\.go:\d+: panic: |\[rapid\] panic after`)
	nesting     = lazy.Regexp(`(?m)^( {4}){1,2}`)
	chatter     = lazy.Regexp(`(?m)^(\x16|fuzz: elapsed: |warning: starting with empty corpus| +--- FAIL: Fuzz| +To reproduce, specify | +Failed test output:).*\n?`)
)

// judge is total. A kill is an input that the engine blames, and a survival is
// a pass after inputs were tried; every other ending is a fault. root is where the job saw the tree.
func (t target) judge(result job.Result, root string) Trial {
	out := result.Output
	said := func(verdict string) bool { return strings.Contains(out, frame+"--- "+verdict+": "+t.Name+" (") }
	failed, tried := lo.Ternary(t.fuzzes(), fuzzFailed, rapidFailed), lo.Ternary(t.fuzzes(), fuzzTried, rapidTried)().FindStringSubmatch(out)
	shown := strings.ReplaceAll(nesting().ReplaceAllString(chatter().ReplaceAllString(out, ""), ""), root+"/", "")
	if input := fuzzInput().FindStringSubmatch(shown); input != nil {
		shown = strings.TrimSuffix(shown, input[0]) + "\nThe input, as a file for testdata/fuzz/" + t.Name + ":\n" + string(result.Files[input[1]])
	}
	switch passed := result.OK() && said("PASS"); {
	case result.TimedOut || result.Signalled() || result.Fault != "":
		return fault(result.Ending(), shown)
	case strings.Contains(out, "flag provided but not defined: -rapid."):
		return fault("no test of its package uses rapid; write a fuzz target, a rapid test or a "+scriptFile, "")
	case result.OK() && !strings.Contains(out, frame+"=== RUN   "+t.Name+"\n"):
		return fault(t.Name+" was not found in "+t.Dir, "")
	case said("SKIP"):
		return fault(t.Name+" was skipped", shown)
	case passed && tried != nil:
		return Trial{Survived, tried[1] + " inputs", ""}
	case passed:
		return fault(t.Name+" tried no generated input", shown)
	case !said("FAIL") || result.Exit != 1 || strings.Contains(out, "fuzzing process hung or terminated"):
		return fault(t.Name+" crashed", shown)
	case !failed().MatchString(out):
		return fault(t.Name+" failed, but not on a generated input", shown)
	case panicked().MatchString(out) && !reachesCode(out, root):
		return fault(t.Name+" panicked outside the code under test", shown)
	}
	return Trial{Killed, t.Name + " failed", excerpt(shown)}
}

// reachesCode reports whether a stack passes through the tree's own code, rather than only its tests.
func reachesCode(stack, root string) bool {
	frames := regexp.MustCompile(`(?m)^\s+`+regexp.QuoteMeta(root)+`/(.+\.go):\d+`).FindAllStringSubmatch(stack, -1)
	return lo.SomeBy(frames, func(at []string) bool { return !strings.HasSuffix(at[1], "_test.go") && !golang.Ignored(at[1]) })
}
