package world_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing/fstest"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/world"
)

func ExampleBoundary_Crossings() {
	ctx, temp := context.Background(), lo.Must(os.MkdirTemp("", "example"))
	defer func() { _ = os.RemoveAll(temp) }()
	dir := filepath.Join(temp, "project")
	lo.Must0(os.CopyFS(dir, fstest.MapFS{
		"limiter.go":      {Data: []byte("package limiter")},
		"limiter_test.go": {Data: []byte("package limiter")},
	}))
	lo.Must0(world.Create(ctx, dir, "Start"))
	repo := lo.Must(world.Open(ctx, dir, filepath.Join(temp, "cache")))
	defer repo.Close()

	base := lo.Must(repo.Snapshot(ctx))
	candidate := lo.Must(repo.Write(ctx, base, map[string][]byte{"limiter.go": []byte("// edited"), "limiter_test.go": []byte("// edited")}))
	boundary := world.Boundary(func(path string) string { return lo.Ternary(strings.HasSuffix(path, "_test.go"), "it is a test", "") })
	for _, crossing := range boundary.Crossings(lo.Must(repo.List(ctx, base)), lo.Must(repo.Diff(ctx, base, candidate))) {
		fmt.Println(crossing)
	}
	// Output:
	// limiter_test.go may not be changed: it is a test
}
