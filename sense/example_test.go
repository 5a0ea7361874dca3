package sense_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing/fstest"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
	"github.com/recurve-go/recurve/world/job"
)

func ExampleSensor_Sense() {
	ctx, temp := context.Background(), lo.Must(os.MkdirTemp("", "example"))
	defer func() { _ = os.RemoveAll(temp) }()
	dir := filepath.Join(temp, "project")
	lo.Must0(os.CopyFS(dir, fstest.MapFS{
		".recurve/recurve.yaml": {Data: []byte("version: 1")},
		".recurve/claims/files/claims.yaml": {Data: []byte(`claims:
- {id: readme, kind: guard, says: It has a README., run: test -f README}
- {id: manual, says: It has a manual., run: test -f MANUAL}
- {id: lint, says: The linter finds nothing., run: no-such-linter}`)},
		"README": {Data: []byte("Hello")},
	}))
	lo.Must0(world.Create(ctx, dir, "Start"))
	repo := lo.Must(world.Open(ctx, dir, filepath.Join(temp, "cache")))
	defer repo.Close()

	sensor := lo.Must(sense.New(sense.Config{Repo: repo, Runner: job.Plain{}})) // or what job.Sandboxed returns
	defer sensor.Close()
	tree := lo.Must(repo.Snapshot(ctx))
	m := lo.Must(sensor.Sense(ctx, sense.Request{Tree: tree, Head: repo.Head, Contract: lo.Must(sense.LoadContract(ctx, repo, tree))}))
	for _, result := range m.Results {
		fmt.Println(result.ID, result.Status)
	}
	fmt.Println(m.Vector)
	// Output:
	// readme GREEN
	// manual RED
	// lint BROKEN
	// open=1 regressed=0 broken=1 uncovered=0 divergent=false
}
