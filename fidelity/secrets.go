package fidelity

import (
	"bytes"
	"regexp"
	"slices"
	"sync"

	"github.com/samber/lo"
)

// wellKnown holds credentials whose form gives them away. Each starts with fixed text, which makes the search quick.
var wellKnown = sync.OnceValue(func() []*regexp.Regexp {
	return compile([]string{
		`-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\\rn"+]+[A-Za-z0-9+/]{20}`, `AKIA[0-9A-Z]{16}`, `gh[pousr]_[A-Za-z0-9]{36}`, `github_pat_\w{40,}`,
		`glpat-[\w-]{20}`, `xox[abprs]-\d[\w-]{20,}`, `sk_live_\w{20,}`, `sk-(ant|proj)-[\w-]{30,}`, `AIza[\w-]{35}`,
	})
})

// secrets never quotes what it finds, since findings go into prompts and commit messages.
func (s Scanner) secrets(name string, content []byte) []Finding {
	const most = 100
	var found []Finding
	for _, pattern := range slices.Concat(wellKnown(), s.Secrets) {
		for _, at := range pattern.FindAllIndex(content, most) {
			line := 1 + bytes.Count(content[:at[0]], []byte("\n"))
			found = append(found, Finding{name, line, Secret, "it holds what looks like a secret", Secret + string(content[at[0]:at[1]])})
		}
	}
	return found
}

func compile(expressions []string) []*regexp.Regexp {
	return lo.Map(expressions, func(expression string, _ int) *regexp.Regexp { return regexp.MustCompile(expression) })
}
