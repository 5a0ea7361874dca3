package claims_test

import (
	"testing"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
)

func TestTheTextOfACheckShowsItsSpelling(t *testing.T) {
	for check, want := range map[string][3]string{
		"any":                                {".", "", "c"},
		"any my project":                     {"my project", "", "c/my project"},
		"any v1.2 tests/a.py":                {"v1.2 tests/a.py", "", "c/v1.2 tests/a.py"},
		"any my tests/a.py::A::b[x.py y/z]":  {"my tests/a.py", "A::b[x.py y/z]", "c/my tests/a.py::A::b[x.py y%2Fz]"},
		"any a.test.ts std::vector > a.py b": {"a.test.ts", "std::vector > a.py b", "c/a.test.ts std::vector > a.py b"},
		"any my tests/a.test.ts --help":      {"my tests/a.test.ts", "--help", "c/my tests/a.test.ts --help"},
	} {
		s := lo.Must(claims.ParseSelector(check))
		equal(t, [3]string{s.Dir, s.Name, s.ID("c")}, want)
		equal(t, s.Check(), check)
	}
}
