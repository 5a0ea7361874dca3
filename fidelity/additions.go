package fidelity

import (
	"path"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/lazy"
)

// A file of snapshots is run as code, so an entry must be a plain string under a plain name.
var snapshot = lazy.Regexp("(?s)exports\\[`((?:[^`\\\\]|\\\\.)*)`\\] = `(?:[^`\\\\$]|\\\\.|\\$+(?:[^`\\\\${]|\\\\.))*\\$*`;")

// OnlyAdds reports whether a revision of a file that tests are built on leaves all that it had, and adds what new tests could need.
func (r Revision) OnlyAdds() bool {
	if path.Ext(r.Path) != ".snap" {
		return r.Was != nil && r.Was.Test && r.BeyondAnOffer() == ""
	}
	rest := func(content []byte) string {
		return strings.TrimSpace(snapshot().ReplaceAllString(string(content), ""))
	}
	now := snapshot().FindAllStringSubmatch(string(r.New), -1)
	entries := lo.Map(now, func(match []string, _ int) string { return match[0] })
	names := lo.UniqMap(now, func(match []string, _ int) string { return match[1] })
	return rest(r.Old) == rest(r.New) && len(names) == len(entries) && lo.Every(entries, snapshot().FindAllString(string(r.Old), -1)) &&
		!lo.SomeBy(names, func(name string) bool { return strings.Contains(strings.ReplaceAll(name, `\${`, ""), "${") })
}
