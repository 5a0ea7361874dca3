package job_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/recurve-go/recurve/world/job"
)

func TestFoldersAreBroughtToPathsThatThisMachineLacks(t *testing.T) {
	sandbox, err := job.NewSandbox(t.Context())
	if err != nil {
		t.Skip(err)
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "file"), []byte("x"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, paths := range [][2]string{{"/recurve-absent/repo", "/usr/recurve-absent/a"}, {"/usr/recurve-absent/repo", "/usr/recurve-absent/a"}, {"/tmp/recurve-absent", "/recurve-absent"}} {
		result, err := sandbox.Run(t.Context(), job.Job{
			Tree: job.Tree{Dir: dir, At: paths[0]}, Brought: []job.Brought{{Source: dir, At: paths[1]}}, Env: []string{"PATH=/usr/bin:/bin"},
			Command: []string{"sh", "-c", `cat file "$0/file" && ! touch "$0/new" 2>/dev/null && ! touch /etc/recurve-absent 2>/dev/null && ls -A /var/tmp`, paths[1]},
		})
		if err != nil || !result.OK() || result.Output != "xx" {
			t.Errorf("%v: %+v, %v", paths, result, err)
		}
	}
}
