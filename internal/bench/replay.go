package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/controller"
)

// A commit's tests are told from the rest by name alone, so that recurve's own rules do not choose what they are tried on.
var testSide = regexp.MustCompile(`_test\.(go|py)$|(^|/)(testdata|_test|_*tests?_*|fixtures|testutils?)/|\.(golden|snap)$|(^|/)(test_[^/]*|conftest)\.py$|\.(test|spec)\.\w+$`)

var code = regexp.MustCompile(`\.(go|py|[cm]?[jt]sx?)$`)

// goTest is the test command unless another is given.
const goTest = "go test ./..."

func (b *bench) replayCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "replay PATH", Short: "Replay commits: their tests are the contract, and an agent applies the rest", Args: cobra.ExactArgs(1)}
	count := cmd.Flags().Int("commits", 10, "how many commits to replay, newest first")
	from := cmd.Flags().String("from", "HEAD", "the newest commit to consider")
	all := cmd.Flags().Bool("untested", false, "also replay commits that change code and no test")
	setup := cmd.Flags().String("setup", "true", "a command that installs what the project needs, into ignored folders; it runs for each commit")
	test := cmd.Flags().String("test", goTest, "the command that runs all tests")
	cmd.Run = func(_ *cobra.Command, args []string) {
		repo, counts, left := b.clone(args[0]), map[string]int{}, *count
		for _, commit := range strings.Fields(repo.must("git", "rev-list", "--no-merges", "--min-parents=1", *from).stdout) {
			changed := lo.Compact(strings.Split(repo.must("git", "diff", "--name-only", "--no-renames", "-z", commit+"^", commit).stdout, "\x00"))
			tests, rest := lo.FilterReject(changed, func(name string, _ int) bool { return testSide.MatchString(name) })
			if len(tests) == 0 && !*all || !slices.ContainsFunc(rest, code.MatchString) {
				continue
			}
			result, detail := b.replay(repo, commit, tests, rest, *setup, *test)
			fmt.Printf("%s %-9s %s\n", commit[:10], result, detail)
			if counts[result]++; result != "skipped" {
				left--
			}
			if left == 0 {
				break
			}
		}
		fmt.Println(strings.Join(lo.Map(slices.Sorted(maps.Keys(counts)), func(result string, _ int) string { return fmt.Sprint(counts[result], " ", result) }), ", "))
	}
	return cmd
}

// replay returns success, frontier, refused, changed (the user's checkout), or skipped.
func (b *bench) replay(repo dir, commit string, tests, rest []string, setup, test string) (result, detail string) {
	checkOut := func(rev string) {
		repo.must("git", "checkout", "--quiet", "--force", "--detach", rev)
		repo.must("git", "clean", "-ffdxq")
		repo.must("sh", "-c", setup)
	}
	patch := func(name string, paths []string) string {
		diff := []string{"git", "--literal-pathspecs", "diff", "--binary", "--no-renames", commit + "^", commit, "--"}
		dir(b.work).write(name, repo.must(append(diff, paths...)...).stdout)
		return filepath.Join(b.work, name)
	}
	checkOut(commit + "^")
	lo.Must0(os.RemoveAll(filepath.Join(b.work, "home", "config"))) // each contract is a first one
	if len(tests) > 0 {
		repo.must("git", "apply", "--index", patch("tests.patch", tests))
	}
	repo.commit()
	goals := decode[struct{ Goals []string }](repo.must(b.recurve, "init", "--yes", "--json").stdout).Goals
	// Tests that pass already would end the run before the agent's turn.
	witness, _ := lo.Find(rest, code.MatchString)
	blob := strings.TrimSpace(repo.run("git", "rev-parse", "--verify", "--quiet", commit+":"+witness).stdout)
	if len(goals) == 0 {
		repo.write(".recurve/claims/replay/claims.yaml", fmt.Sprintf(
			"claims:\n  - {id: applied, says: The commit is applied., run: 'test \"$(git hash-object %s)\" = \"%s\"'}\n", witness, blob))
	}
	repo.commit()

	state := func() string {
		return repo.must("git", "status", "--porcelain=v2", "--branch", "--ignored").stdout + repo.read(".git/index")
	}
	repo.must("git", "status")
	before := state()
	ran := repo.run(b.recurve, "run", "--json", "--let-sleep", "--yes", "--agent", `if [ "$RECURVE_CYCLE" = 1 ]; then git apply `+patch("rest.patch", rest)+`; fi`)
	if state() != before {
		return "changed", "the user's checkout"
	}
	events := lo.Map(strings.Split(strings.TrimSpace(ran.stdout), "\n"), func(line string, _ int) recurve.Event { return decode[recurve.Event](line) })
	end := events[len(events)-1]
	first, _ := lo.Find(events, func(e recurve.Event) bool { return e.Event == recurve.TurnEnded })
	detail = fmt.Sprintf("%d failing tests, %.0fs", len(goals), ran.took.Seconds())
	switch {
	case end.Verdict == controller.StopSuccess && first.Outcome == recurve.Committed:
		return "success", detail
	case first.Outcome == recurve.Committed && end.Reason == recurve.NeedsOwner && *end.Vector == controller.Vector{Uncovered: end.Vector.Uncovered}:
		if test != goTest {
			return "frontier", fmt.Sprint(detail, "; ", end.Vector.Uncovered, " points")
		}
		return "frontier", detail + "; " + b.checkFrontier(repo, checkOut, string(end.Commit))
	}
	if checkOut(commit); first.Outcome != recurve.Discarded && repo.run("sh", "-c", test).exit != 0 {
		return "skipped", "the tests fail on the commit itself"
	}
	return "refused", fmt.Sprintln(detail, end.Verdict, end.Reason, first.Outcome, first.Notes, end.Notes, ran.stderr)
}

// checkFrontier asks `go tool cover` whether the points that stopped a run really are uncovered.
func (b *bench) checkFrontier(repo dir, checkOut func(string), commit string) string {
	checkOut(commit)
	type point struct {
		ID, File string
		Line     int
	}
	points := decode[struct{ Points []point }](repo.must(b.recurve, "frontier", "--json").stdout).Points
	profile := filepath.Join(b.work, "cover.out")
	repo.run("go", "test", "-coverpkg=./...", "-coverprofile="+profile, "./...")
	functions := repo.must("go", "tool", "cover", "-func="+profile).stdout
	disputed := lo.Filter(points, func(p point, _ int) bool {
		line := regexp.MustCompile(regexp.QuoteMeta(fmt.Sprintf("/%s:%d:", p.File, p.Line)) + `\s+\S+\s+(\S+)`).FindStringSubmatch(functions)
		return line != nil && line[1] != "0.0%"
	})
	return fmt.Sprintf("%d points, of which go tool cover finds %d covered %v", len(points), len(disputed), disputed)
}
