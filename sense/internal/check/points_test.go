package check_test

import (
	"strings"
	"testing"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/sense/internal/check"
)

func TestEachPathOfCoverageHasCode(t *testing.T) {
	var point frontier.Point
	point.File, point.State = "a/a.go", frontier.Covered
	v := check.Coverage(claims.Coverage{Min: 100, Paths: []string{"a", "moved"}}, []frontier.Point{point})
	if v.State != check.Missing || !strings.Contains(v.Reason, "no function in moved") {
		t.Errorf("got state %d, %q", v.State, v.Reason)
	}
}
