package fleet

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/cache"
	"github.com/recurve-go/recurve/internal/fleet/memo"
	"github.com/recurve-go/recurve/internal/fleet/parcel"
	"github.com/recurve-go/recurve/internal/fleet/store"
	"github.com/recurve-go/recurve/internal/paths"
	"github.com/recurve-go/recurve/internal/system"
	"github.com/recurve-go/recurve/world/job"
)

// luggage is what a client knows to be in the store.
type luggage struct {
	parcel.Packer
	local job.Runner

	ids        memo.Table[store.ID]
	toolchains memo.Table[[]toolchain]
	goTrees    memo.Table[goTree]
}

// pack uploads what a job needs, and makes its order. writes changes whenever a local job may have fetched modules.
func (l *luggage) pack(ctx context.Context, j job.Job, writes int64) (o *order, err error) {
	o = &order{Tree: j.Tree, Dir: j.Dir, Command: j.Command, Env: j.Env, Stdin: j.Stdin, Limit: j.Limit}
	o.Local = lo.Map([]string{"HOME", "USER", "LOGNAME", "TMPDIR"}, func(name string, _ int) string { return name + "=" + os.Getenv(name) })
	if j.Pace != nil {
		o.Pace = lo.Must(json.Marshal(j.Pace))
	}
	path := system.Getenv(j.Env, "PATH")
	o.Toolchains, err = l.toolchains.Get(ctx, fmt.Sprint(j.Kit.State, path, j.Kit.Toolchains), func() ([]toolchain, error) {
		return findToolchains(ctx, l.local, j, j.Kit.Toolchains)
	})
	if err == nil && slices.Contains(j.Kit.Toolchains, "go") {
		err = l.packGo(ctx, &j, o, writes)
	}
	if err == nil {
		err = l.packFolders(ctx, j, o)
	}
	if err != nil {
		return nil, err
	}
	dirs := lo.Reject(filepath.SplitList(path), func(dir string, _ int) bool { return o.travelsWith(dir) || paths.Within(dir, lo.FromPtr(o.Go).Root) })
	o.Programs, err = l.ids.Get(ctx, fmt.Sprint(j.Kit.State, dirs), func() (store.ID, error) {
		return l.Store.Add(ctx, []byte(strings.Join(programsIn(dirs), "\x00")))
	})
	return o, err
}

func (l *luggage) packFolders(ctx context.Context, j job.Job, o *order) (err error) {
	// A folder that is as steady as the tree is not even looked at again.
	steady := func(dir string) (store.ID, error) {
		return l.ids.Get(ctx, j.Kit.State+dir, func() (store.ID, error) { return l.Pack(ctx, dir, ".") })
	}
	if o.Tree.Dir, err = steady(j.Tree.Dir); err != nil {
		return err
	}
	o.Tree.Borrow = map[string]string{}
	for name, source := range j.Tree.Borrow {
		if o.Tree.Borrow[name], err = steady(source); err != nil {
			return err
		}
	}
	for i, dir := range slices.Concat(j.Read, j.Scratch) {
		brought := job.Brought{At: dir, Scratch: i >= len(j.Read)}
		if _, err = os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
			continue
		} else if slices.Contains(j.Kit.Steady, dir) {
			brought.Source, err = steady(dir)
		} else {
			brought.Source, err = l.Pack(ctx, dir, ".")
		}
		if o.Brought = append(o.Brought, brought); err != nil {
			return err
		}
	}
	return nil
}

// packGo takes the toolchain and its caches out of the job's folders.
func (l *luggage) packGo(ctx context.Context, j *job.Job, o *order, writes int64) error {
	tree, err := l.goTrees.Get(ctx, j.Kit.State, func() (goTree, error) { return readGoTree(j.Tree.Dir) })
	if err != nil {
		return err
	}
	modules := system.Getenv(j.Env, "GOMODCACHE")
	o.Go = &goKit{Root: goRoot(*j), Warm: lo.Ternary(j.Builds, tree.dirs, nil)}
	o.Go.Modules, err = l.ids.Get(ctx, fmt.Sprint(j.Kit.State, modules, writes), func() (store.ID, error) {
		names := tree.cached(modules)
		return l.ids.Get(ctx, cache.Key(append(names, modules)...), func() (store.ID, error) { return l.Pack(ctx, modules, names...) })
	})
	o.Env = slices.Concat(goSettings(j.Env), j.Env)
	o.Brought = append(o.Brought, job.Brought{Source: o.Go.Modules, At: modules, Scratch: true})
	j.Read, j.Scratch = lo.Without(j.Read, o.Go.Root), lo.Without(j.Scratch, modules, system.Getenv(j.Env, "GOCACHE"))
	return err
}
