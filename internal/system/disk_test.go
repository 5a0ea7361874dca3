package system_test

import (
	"errors"
	"testing"

	"github.com/recurve-go/recurve/internal/system"
)

// A checkout that is unreadable for any other reason is wiped.
func TestFullKnowsGitsWords(t *testing.T) {
	for message, want := range map[string]bool{
		"fatal: unable to write loose object file: No space left on device": true,
		"fatal: sha1 file 'index.lock' write error. Out of diskspace":       true,
		"fatal: Unable to write new index file":                             true,
		"error: open(\"a\"): Permission denied":                             false,
	} {
		if got := system.DiskFull(errors.New(message)); got != want {
			t.Errorf("%s: got %t", message, got)
		}
	}
}
