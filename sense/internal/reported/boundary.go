package reported

import (
	"strings"

	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/sense/internal/outline"
	"github.com/recurve-go/recurve/sense/internal/runner"
)

var (
	testName = lazy.Regexp(`(^|/)(t|specs?|__tests__|__mocks__|[^/]+\.\w*Tests?)/|(^|/)(test[_-][^/]*|tests?\.\w+)$|` +
		`([_.-](unit)?tests?|[_.]spec|[a-z\d](Tests?|Spec))\.\w+$|\.(t|bats)$`)
	settings = lazy.Regexp(`(^|/)(\.config/nextest\.toml|\.cargo/config(\.toml)?|\.?tarpaulin\.toml|gcovr\.(cfg|toml)|\.lcovrc|\.proverc|\.rspec|\.simplecov|` +
		`phpunit\.(dist\.)?xml(\.dist)?|junit-platform\.properties|\.(mocha|nyc|c8)rc(\.\w+)?|\.coveragerc|pytest\.ini|conftest\.py)$`)
	vendored  = lazy.Regexp(`(^|/)(vendor|vendored|third[_-]?party|3rdparty|node_modules)/`)
	exclusion = lazy.Regexp(`(?i)\b(LCOV|GCOVR?|GRCOV)_EXCL|coverage\(off\)|\bno_coverage\b|\b(istanbul|[cv]8) ignore|node:coverage|pragma:? *no *cover|` +
		`:nocov:|no_profile_instrument_function|ExcludeFromCodeCoverage|@codeCoverageIgnore|# *uncoverable`)
)

// Maven and Gradle keep the product, whatever it is called, under src/main.
func isTest(name string) bool {
	return outline.IsSource(name) && testName().MatchString(name) && !strings.Contains("/"+name, "/src/main/")
}

// Role implements [runner.Boundary]. With no way to tell an added test from a changed one, a test file is closed as a whole.
func (p *Project) Role(name string) runner.Role {
	switch {
	case settings().MatchString(name):
		return runner.Harness
	case isTest(name) && !p.taken(name):
		return runner.Support
	}
	return runner.Other
}

// Refuses implements [runner.Boundary].
func (p *Project) Refuses(r fidelity.Revision) string {
	traced := len(p.commands) > 0 && !strings.HasSuffix(r.Path, ".go") && !p.taken(r.Path)
	switch {
	case traced && vendored().MatchString(r.Path):
		return "it is vendored, and so would be off the frontier"
	case traced && outline.IsSource(r.Path) && len(exclusion().FindAll(r.New, -1)) > len(exclusion().FindAll(r.Old, -1)):
		return "it adds a mark that keeps code out of the coverage report"
	case strings.HasSuffix(r.Path, ".rs"):
		return beyondNewTests(r)
	}
	return redirects(r)
}

// Advice implements [runner.Boundary].
func (p *Project) Advice() runner.Advice {
	advice := runner.Advice{
		Harness: "change an existing test, or add a file of settings for a test runner",
		Offers:  "The tests of a `run` check are the exception: a new test file is always dropped, and a new test inside a source file is kept.",
	}
	if len(p.commands) > 0 {
		advice.Coverage = p.commands[0]
		advice.Harness = "change vendored code, keep code out of the coverage report, " + advice.Harness
	}
	return advice
}
