package recurve_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"testing/fstest"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/world"
	"github.com/recurve-go/recurve/world/job"
)

func ExampleRun() {
	ctx, temp := context.Background(), lo.Must(os.MkdirTemp("", "example"))
	defer func() { _ = os.RemoveAll(temp) }()
	dir := filepath.Join(temp, "project")
	lo.Must0(os.CopyFS(dir, fstest.MapFS{
		".recurve/recurve.yaml":             {Data: []byte("version: 1")},
		".recurve/claims/hello/claims.yaml": {Data: []byte("claims: [{id: HELLO, says: It greets., run: grep -q hello greeting}]")},
	}))
	lo.Must0(world.Create(ctx, dir, "Start"))

	// This agent only boasts on its first turn.
	agent := actor.Func(func(ctx context.Context, checkout job.Runner, turn actor.Turn) (actor.Reply, error) {
		if turn.Cycle == 1 {
			return actor.Reply{Output: "Done!"}, nil
		}
		_, err := checkout.Run(ctx, job.Job{Command: []string{"tee", "greeting"}, Stdin: "hello\n", Env: os.Environ()})
		return actor.Reply{}, err
	})
	end, err := recurve.Run(ctx, recurve.Options{
		Dir: dir, Branch: "hello", Actor: agent,
		Runner: job.Plain{}, // leave this out to have the sandbox
		Observe: func(e recurve.Event) {
			if e.Event == recurve.TurnEnded {
				fmt.Println(e.Item, e.Outcome, e.Verdict)
			}
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("commits:", end.Commits)
	// Output:
	// HELLO unchanged CONTINUE
	// HELLO committed STOP-SUCCESS
	// commits: 1
}
