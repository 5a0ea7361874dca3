// Package gittest makes git fail, so that tests can show that no error of it is lost.
package gittest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/samber/lo"
)

// script stands in for git. Until the file "failed" is removed, it fails once: on a call that holds the word and has not failed before.
const script = `#!/bin/sh
git=%q word=%q dir=${0%%/*}
case "$*" in *"$word"*) ;; *) exec "$git" "$@" ;; esac
[ ! -e "$dir/failed" ] || exec "$git" "$@"
cat >"$dir/$$"
mkdir "$dir/$(echo "$*" | cat - "$dir/$$" | cksum)" 2>/dev/null || exec "$git" "$@" <"$dir/$$"
echo "git $*" >"$dir/failed"
exit 128
`

// FailEach calls try once for each git command of it that holds the word, with only that one failing, and requires an error.
// It ends with a call in which none fails.
func FailEach(t *testing.T, word string, try func() error) {
	t.Helper()
	dir, path := t.TempDir(), os.Getenv("PATH")
	lo.Must0(os.WriteFile(filepath.Join(dir, "git"), fmt.Appendf(nil, script, lo.Must(exec.LookPath("git")), word), 0o700))
	t.Setenv("PATH", dir+string(os.PathListSeparator)+path)
	defer t.Setenv("PATH", path)
	for failures := 0; ; failures++ {
		err := try()
		command, unread := os.ReadFile(filepath.Join(dir, "failed"))
		switch {
		case unread != nil && (err != nil || failures == 0):
			t.Fatalf("after %d failures of git, and with none now: %v", failures, err)
		case unread != nil:
			return
		case err == nil:
			t.Fatalf("no error came of the failure of %s", command)
		}
		lo.Must0(os.Remove(filepath.Join(dir, "failed")))
	}
}
