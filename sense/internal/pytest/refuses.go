package pytest

import (
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/fidelity"
)

func (l *layout) runsDoctests(name string) bool {
	return strings.Contains(strings.Join(l.homes[l.Home(name)].words("addopts"), " "), "--doctest-modules")
}

func (l *layout) Refuses(r fidelity.Revision) string {
	base, dir := path.Base(r.Path), path.Dir(r.Path)
	switch {
	case l.isForeign(r.Path):
	case base == "conftest.py" && r.Old == nil && l.tested[dir]:
		return "it would run around the existing tests"
	case l.marksHome(r.Path) && l.homes[dir] == nil && dir != "." && l.tested[dir]:
		return "it moves existing tests into another project"
	case l.runsDoctests(r.Path) && !lo.Every(lo.FromPtr(r.Now).Examples, lo.FromPtr(r.Was).Examples):
		return "it changes or removes a doctest, and examples may only be added after the others"
	case slices.Contains(sharedFiles, base):
		now, err := readSections(base, r.New)
		if err != nil {
			return "it does not parse, so what it tells pytest is unknown: " + err.Error()
		}
		was, _ := readSections(base, r.Old)
		if section := was.changed(now); section != "" {
			return "it changes [" + section + "], which decides how the tests run"
		}
	}
	return ""
}
