package cli

import (
	"fmt"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/recurve-go/recurve/claims"
)

func TestPageShowsReports(t *testing.T) {
	for want, c := range map[string]claims.Claim{
		"[]":                                {Run: "make"},
		"[[report a.tap; at least 1 test]]": {Report: claims.Globs{"a.tap"}},
		"[[report a, b; at least 9 tests, at most 0 skipped] [coverage c]]": {Report: claims.Globs{"a", "b"}, MinTests: 9, MaxSkipped: new(0), CoverageReport: claims.Globs{"c"}},
	} {
		if got := ansi.Strip(fmt.Sprint(reportRows(c))); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
