package job

import (
	"fmt"
	"slices"
)

// A stage mounts overlays for a bubblewrap older than 0.11, which cannot. An
// outer bubblewrap gives mount(8) the right to, then becomes the real sandbox.
type stage []struct{ source, writes string }

// stageDir exists on every Linux, and the sandbox replaces it with its own.
const stageDir = "/dev/shm"

// overlay returns where a throwaway copy of source will be. writes may be empty.
func (s *stage) overlay(source, writes string) string {
	*s = append(*s, struct{ source, writes string }{source, writes})
	return fmt.Sprintf("%s/%d/merged", stageDir, len(*s)-1)
}

const stageScript = `i=0
while [ "$i" -lt "$0" ]; do
	(PATH=/usr/bin:/bin:/usr/sbin:/sbin; cd ` + stageDir + `/$i &&
		mount -n -t overlay overlay -o userxattr,lowerdir=lower,upperdir=writes/upper,workdir=writes/work merged) || exit 1
	i=$((i+1))
done
exec "$@"`

func (s stage) around(bwrap string, inner []string) []string {
	if len(s) == 0 {
		return inner
	}
	outer := []string{bwrap, "--die-with-parent", "--unshare-user", "--uid", "0", "--gid", "0", "--cap-add", "ALL", "--dev-bind", "/", "/", "--tmpfs", stageDir}
	for i, o := range s {
		dir := fmt.Sprintf("%s/%d/", stageDir, i)
		if o.writes != "" {
			outer = append(outer, "--bind", o.writes, dir+"writes")
		}
		outer = append(outer, "--ro-bind", o.source, dir+"lower", "--dir", dir+"writes/upper", "--dir", dir+"writes/work", "--dir", dir+"merged")
	}
	return slices.Concat(outer, []string{"/bin/sh", "-c", stageScript, fmt.Sprint(len(s))}, inner)
}
