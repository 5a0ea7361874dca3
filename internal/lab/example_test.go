package lab_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing/fstest"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/lab"
	"github.com/recurve-go/recurve/internal/system"
	"github.com/recurve-go/recurve/world"
	"github.com/recurve-go/recurve/world/job"
)

func ExampleBench_Run() {
	ctx, temp := context.Background(), lo.Must(os.MkdirTemp("", "example"))
	defer func() { _ = system.RemoveAll(temp) }()
	dir := filepath.Join(temp, "project")
	lo.Must0(os.CopyFS(dir, fstest.MapFS{
		"greeting": {Data: []byte("hello")},
	}))
	lo.Must0(world.Create(ctx, dir, "Start"))
	repo := lo.Must(world.Open(ctx, dir, filepath.Join(temp, "cache")))
	defer repo.Close()

	l := lo.Must(lab.New(lab.Config{Repo: repo, Runner: job.Plain{}}, "example"))
	defer l.Close()
	// This tree is in no commit, and in no folder of the user's.
	tree := lo.Must(repo.Write(ctx, lo.Must(repo.Snapshot(ctx)), map[string][]byte{"greeting": []byte("goodbye")}))
	bench := lo.Must(l.Bench(ctx, tree, repo.Head, claims.DefaultSettings(), lab.Tools{}))
	fmt.Println(lo.Must(bench.Run(ctx, job.Job{Command: []string{"cat", "greeting"}})).Output)
	// Output: goodbye
}
