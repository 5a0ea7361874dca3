package main

import (
	"fmt"
	"path"
	"runtime"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/frontier"
)

// The operators that both tools have, by gremlins' names.
var sharedOperators = map[string]string{
	"CONDITIONALS_NEGATION": "condition", "CONDITIONALS_BOUNDARY": "boundary",
	"ARITHMETIC_BASE": "arithmetic", "INCREMENT_DECREMENT": "arithmetic",
}

// drill compares the time for each mutant that was run, since the tools make different numbers of them.
func (s speed) drill(gremlins, pkg string) {
	drilled := s.repo.must(s.recurve, "drill", "--json", pkg)
	ours := lo.KeyBy(decode[struct{ Mutants []frontier.Mutant }](drilled.stdout).Mutants, func(m frontier.Mutant) string {
		return fmt.Sprintf("%s:%d:%d %s", m.File, m.Line, m.Column, m.Operator)
	})
	oursRun := lo.CountBy(decode[struct{ Mutants []frontier.Mutant }](drilled.stdout).Mutants, func(m frontier.Mutant) bool {
		return m.Status != frontier.Unreached && m.Status != frontier.Invalid
	})

	// gremlins derives its time limit from one run of the tests, which must not be a cached one.
	s.repo.must("go", "clean", "-testcache")
	unleashed := s.repo.run(gremlins, "unleash", "--silent", fmt.Sprint("--workers=", runtime.GOMAXPROCS(0)),
		"--timeout-coefficient=10", "--exclude-files=/", "--output="+path.Join(s.work, "gremlins.json"), pkg)
	report := decode[struct {
		Files []struct {
			Name      string `json:"file_name"`
			Mutations []struct {
				Type, Status string
				Line, Column int
			}
		}
	}](dir(s.work).read("gremlins.json"))

	var theirsRun, shared int
	var differing []string
	for _, file := range report.Files {
		for _, m := range file.Mutations {
			fate, ran := map[string]frontier.Fate{"KILLED": frontier.Killed, "LIVED": frontier.Survived, "TIMED OUT": frontier.Hung}[m.Status]
			key := fmt.Sprintf("%s:%d:%d %s", path.Join(pkg, file.Name), m.Line, m.Column, sharedOperators[m.Type])
			theirsRun += lo.Ternary(ran, 1, 0)
			if twin, ok := ours[key]; ok && ran {
				if shared++; twin.Status != fate {
					differing = append(differing, fmt.Sprintf("  %s: recurve %s (%s), gremlins %s", key, twin.Status, twin.By, fate))
				}
			}
		}
	}
	ratio("drill, 100 mutants", 100*drilled.took/time.Duration(oursRun), 100*unleashed.took/time.Duration(theirsRun),
		fmt.Sprintf("%d mutants in %.1fs; gremlins %d in %.1fs; the same verdict on %d of %d shared",
			oursRun, drilled.took.Seconds(), theirsRun, unleashed.took.Seconds(), shared-len(differing), shared))
	for _, line := range differing {
		fmt.Println(line)
	}
}
