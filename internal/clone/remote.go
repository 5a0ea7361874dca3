package clone

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/recurve-go/recurve/internal/system"
	"github.com/recurve-go/recurve/world"
)

// RemoteTip asks a remote, with the user's own settings and keys, where its branch is. It is "" if there is no such branch.
func RemoteTip(ctx context.Context, r *world.Repo, remote, branch string) (world.Commit, error) {
	// Any other name would be taken for a path.
	if user(r).Run(ctx, "remote", "get-url", "--", remote) != nil {
		return "", fmt.Errorf("this repository has no remote named %s", remote)
	}
	ref := "refs/heads/" + branch
	var complaint strings.Builder
	cmd := user(r).Command(ctx, "ls-remote", "--quiet", "--", remote, ref)
	// git has a session of its own, so ssh has no terminal to ask on, and can be ended with it.
	cmd.Stderr, cmd.WaitDelay = &complaint, time.Second
	cmd.Cancel = func() error { return system.KillGroup(cmd) }
	listed, err := cmd.Output()
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) { // ssh may leave a shared connection open
		return "", errors.New(strings.TrimSpace(fmt.Sprintln(complaint.String(), cmp.Or(ctx.Err(), err))))
	}
	for line := range strings.SplitSeq(string(listed), "\n") {
		if id, name, _ := strings.Cut(line, "\t"); name == ref {
			return world.Commit(id), nil
		}
	}
	return "", nil
}
