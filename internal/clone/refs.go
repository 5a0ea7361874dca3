package clone

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/recurve-go/recurve/internal/git"
	"github.com/recurve-go/recurve/world"
)

// CheckBranch refuses a name that is not valid or is taken.
func CheckBranch(ctx context.Context, r *world.Repo, name string) error {
	if name == "HEAD" || name == "" || name[0] == '-' || user(r).Run(ctx, "check-ref-format", "refs/heads/"+name) != nil {
		return fmt.Errorf("%q cannot name a branch; pick another name", name)
	}
	if r.HasRefs(ctx, "refs/heads/"+name) {
		return fmt.Errorf("the branch %s exists; pick another name, or delete it once you have merged it", name)
	}
	for above := path.Dir(name); above != "."; above = path.Dir(above) {
		if user(r).Run(ctx, "show-ref", "--verify", "--quiet", "refs/heads/"+above) == nil {
			return fmt.Errorf("git cannot hold %s beside the branch %s; pick another name, or rename that branch", name, above)
		}
	}
	return nil
}

// Unjam removes the lock files that a killed git has left on a ref, or on the refs below it.
func Unjam(r *world.Repo, ref string) {
	const living = 2 * time.Second // no git holds one for longer
	name := filepath.Join(r.CommonDir, ref)
	locks := []string{name + ".lock"}
	entries, _ := os.ReadDir(name)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".lock" {
			locks = append(locks, filepath.Join(name, entry.Name()))
		}
	}
	for _, lock := range locks {
		if info, err := os.Stat(lock); err == nil {
			time.Sleep(min(living, living-time.Since(info.ModTime())))
			_ = os.Remove(lock)
		}
	}
}

// Branches lists the last commit of each local branch.
func Branches(ctx context.Context, r *world.Repo) ([]world.Commit, error) {
	out, err := user(r).Line(ctx, nil, "for-each-ref", "--format=%(objectname)", "refs/heads/")
	return git.IDs[world.Commit](out), err
}
