package rails

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/lazy"
)

// A setting is one NAME=value that an agent or a check is given.
type setting struct {
	where string // "the environment", or a file and a line
	text  string
}

func (s setting) split() (name, value string) {
	name, value, _ = strings.Cut(strings.TrimPrefix(strings.TrimSpace(s.text), "export "), "=")
	return strings.TrimSpace(name), strings.Trim(value, ` "'`)
}

// readEnvFile lists the settings of a file such as .env.
func readEnvFile(name string, content []byte) []setting {
	var settings []setting
	for i, line := range strings.Split(string(content), "\n") {
		if line = strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF")); line != "" && line[0] != '#' {
			settings = append(settings, setting{fmt.Sprintf("%s:%d", name, i+1), line})
		}
	}
	return settings
}

// check refuses the first setting that one of the rails matches.
func check(rails claims.Rails, settings []setting) error {
	// Host names ignore letter case.
	hosts := slices.Clone(rails.Hosts)
	for i := range hosts {
		hosts[i] = "(?i)" + hosts[i]
	}
	for i, pattern := range patterns(slices.Concat(hosts, rails.Secrets)) {
		for _, s := range settings {
			if name, value := s.split(); pattern.MatchString(s.text) || pattern.MatchString(value) {
				rail := fmt.Sprintf("rails.secrets, pattern %d", i-len(hosts)+1)
				if i < len(hosts) {
					rail = "rails.hosts, " + rails.Hosts[i]
				}
				if value == "" {
					name = "a line"
				}
				return fmt.Errorf("%s in %s matches %s; remove it, or point it somewhere safe, and run again", name, s.where, rail)
			}
		}
	}
	return nil
}

var secretName = lazy.Regexp(`(?i)(secret|token|passw(or)?d|credential|(api|private|access)_?key)(_\w*key)?$`)

// values returns a pattern for the value of each setting whose name says that it is a secret.
func values(settings []setting) []*regexp.Regexp {
	const shortest = 12 // a shorter one turns up by chance
	var all []*regexp.Regexp
	for _, s := range settings {
		if name, value := s.split(); secretName().MatchString(name) && len(value) >= shortest {
			all = append(all, regexp.MustCompile(regexp.QuoteMeta(strings.ToValidUTF8(value, ""))))
		}
	}
	return all
}

// patterns compiles expressions that a contract has validated.
func patterns(expressions []string) []*regexp.Regexp {
	return lo.Map(expressions, func(expression string, _ int) *regexp.Regexp { return regexp.MustCompile(expression) })
}
