package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/samber/lo"
	"github.com/spf13/cobra"
)

// A visit is one command on a user's path. One that changes nothing is repeated.
type visit struct {
	args    []string
	repeats bool
}

func once(args ...string) visit { return visit{args: args} }

func repeated(args string) visit { return visit{strings.Fields(args), true} }

// The author drafts two checks, and the builder meets them.
const pathAgent = `case $RECURVE_ROLE in
author) echo 'claims: [{id: MADE, says: It is made., run: test -f made, asserts: [M]},
  {id: EMPTY, kind: never, says: It is never empty., run: test -s made}]' >.recurve/claims/made/claims.yaml ;;
*) echo made >made ;;
esac`

const foreignLedger = `{"schema": "proofline/1", "tasks": [{"id": "A", "title": "Keep it", "criteria": [
  {"id": "A-1", "statement": "It is kept.", "verifier": {"type": "file_exists", "path": "made"}}]}]}`

var userPath = []visit{
	repeated("--version"), repeated("doctor"), once("init", "--yes"), once("approve", "--yes"),
	repeated("sense"), repeated("matrix"), repeated("frontier"), repeated("status"), repeated("digest"), repeated("explore"),
	once("add", "THERE", "The module is there.", "--run", "test -f go.mod", "--kind", "guard"),
	once("propose", "IDEA", "An idea.", "--run", "test -f idea"), once("approve", "--yes"),
	once("plan", "--suite", "made", "--agent", pathAgent, "--no-sealed", "--yes", "- M: The command `test -f made` exits with 0."),
	repeated("decide --open 1"), repeated("decide"),
	repeated("trace"), repeated("next"), repeated("run --dry-run --agent true"), once("run", "--let-sleep", "--branch", "made", "--agent", pathAgent),
	repeated("report"), repeated("receipt --unsigned"), repeated("answer"), repeated("waive"), repeated("exempt"),
	once("verify"), once("drill", "./p0"),
	repeated("schema claims"), repeated("admit .recurve/claims/made/goal.md"), once("import", "--dry-run"), once("hook", "install", "git"),
	once("conjecture", "GUESS", "It may hold."), once("add", "LOOK", "It looks right.", "--check", "manual: Look at it."), once("confirm", "LOOK"),
	once("defer", "spare", "--reason", "It is spare."), once("pin", "--remove"),
}

func (b *bench) commandsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "commands", Short: "Time each command on a user's path, in a generated repository and in one ten times as large", Args: cobra.NoArgs}
	tests := cmd.Flags().Int("tests", 5_000, "the size of the larger suite")
	cmd.Run = func(*cobra.Command, []string) {
		small, large := b.walk(*tests/10), b.walk(*tests)
		for i, v := range userPath {
			fmt.Printf("%-22s %8.3fs %8.3fs\n", lo.Ternary(v.repeats, strings.Join(v.args, " "), v.args[0]), small[i].Seconds(), large[i].Seconds())
		}
	}
	return cmd
}

func (b *bench) walk(tests int) []time.Duration {
	repo := b.generate(tests)
	repo.commit()
	return lo.Map(userPath, func(v visit, _ int) time.Duration {
		switch v.args[0] {
		case "verify":
			repo.must("git", "merge", "--quiet", "made")
		case "import":
			repo.write("proofline.json", foreignLedger)
		case "defer":
			repo.write("spare/spare.go", "package spare\n\nfunc Spare() {}\n")
		}
		return medianOf(lo.Ternary(v.repeats, 3, 1), func() time.Duration { return repo.must(append([]string{b.recurve}, v.args...)...).took })
	})
}
