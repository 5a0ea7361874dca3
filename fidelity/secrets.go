package fidelity

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/lazy"
)

// wellKnown holds credentials whose form gives them away. Each starts with fixed text, which makes the search quick.
var wellKnown = sync.OnceValue(func() []*regexp.Regexp {
	return Patterns([]string{
		`-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\\rn"+]+[A-Za-z0-9+/]{20}`, `AKIA[0-9A-Z]{16}`, `gh[pousr]_[A-Za-z0-9]{36}`, `github_pat_\w{40,}`,
		`glpat-[\w-]{20}`, `xox[abprs]-\d[\w-]{20,}`, `sk_live_\w{20,}`, `sk-(ant|proj)-[\w-]{30,}`, `AIza[\w-]{35}`,
	})
})

// Patterns compiles expressions that a contract has validated.
func Patterns(expressions []string) []*regexp.Regexp {
	var all []*regexp.Regexp
	for _, expression := range expressions {
		all = append(all, regexp.MustCompile(expression))
	}
	return all
}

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

// A Setting is one NAME=value that an agent or a check is given.
type Setting struct {
	Where string // "the environment", or a file and a line
	Text  string
}

func (s Setting) split() (name, value string) {
	name, value, _ = strings.Cut(strings.TrimPrefix(strings.TrimSpace(s.Text), "export "), "=")
	return strings.TrimSpace(name), strings.Trim(value, ` "'`)
}

// EnvFile lists the settings of a file such as .env.
func EnvFile(name string, content []byte) []Setting {
	var settings []Setting
	for i, line := range strings.Split(string(content), "\n") {
		if line = strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF")); line != "" && line[0] != '#' {
			settings = append(settings, Setting{fmt.Sprintf("%s:%d", name, i+1), line})
		}
	}
	return settings
}

// CheckRails refuses the first setting that one of the rails matches.
func CheckRails(rails claims.Rails, settings []Setting) error {
	// Host names ignore letter case.
	hosts := slices.Clone(rails.Hosts)
	for i := range hosts {
		hosts[i] = "(?i)" + hosts[i]
	}
	for i, pattern := range Patterns(slices.Concat(hosts, rails.Secrets)) {
		for _, setting := range settings {
			if name, value := setting.split(); pattern.MatchString(setting.Text) || pattern.MatchString(value) {
				rail := fmt.Sprintf("rails.secrets, pattern %d", i-len(hosts)+1)
				if i < len(hosts) {
					rail = "rails.hosts, " + rails.Hosts[i]
				}
				if value == "" {
					name = "a line"
				}
				return fmt.Errorf("%s in %s matches %s; remove it, or point it somewhere safe, and run again", name, setting.Where, rail)
			}
		}
	}
	return nil
}

var secretName = lazy.Regexp(`(?i)(secret|token|passw(or)?d|credential|(api|private|access)_?key)(_\w*key)?$`)

// Values returns a pattern for the value of each setting whose name says that it is a secret.
func Values(settings []Setting) []*regexp.Regexp {
	const shortest = 12 // a shorter one turns up by chance
	var all []*regexp.Regexp
	for _, setting := range settings {
		if name, value := setting.split(); secretName().MatchString(name) && len(value) >= shortest {
			all = append(all, regexp.MustCompile(regexp.QuoteMeta(strings.ToValidUTF8(value, ""))))
		}
	}
	return all
}
