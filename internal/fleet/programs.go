package fleet

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/fleet/store"
	"github.com/recurve-go/recurve/internal/paths"
	"github.com/recurve-go/recurve/internal/system"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/world/job"
)

// A script may take a missing program for an answer: `! grep TODO` passes where there is no grep.
// So each program that the client has and the worker lacks gets a stand-in, which leaves a mark.
const (
	lackMark = "recurve-lacks-"
	standIn  = "#!/bin/sh\n: >\"$RECURVE_LACKS/" + lackMark + "${0##*/}\"\nexit 127\n"
)

// programsIn lists the names that folders hold.
func programsIn(dirs []string) (names []string) {
	for _, dir := range dirs {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if !entry.IsDir() {
				names = append(names, entry.Name())
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// travelsWith reports whether a folder of the PATH arrives with the order.
func (o *order) travelsWith(dir string) bool {
	return !filepath.IsAbs(dir) || paths.Within(dir, o.Tree.At) || slices.ContainsFunc(o.Brought, func(b job.Brought) bool { return paths.Within(dir, b.At) })
}

// path puts the worker's own folders in the place of the client's.
func (o *order) path(own []string) (dirs []string) {
	for _, dir := range filepath.SplitList(system.Getenv(o.Env, "PATH")) {
		if o.travelsWith(dir) {
			dirs = append(dirs, dir)
		} else {
			dirs, own = append(dirs, own...), nil
		}
	}
	return dirs
}

// standIns returns a folder of them for a client's programs, or "" if the worker lacks none.
func (w *worker) standIns(ctx context.Context, programs store.ID) (string, error) {
	own := filepath.SplitList(os.Getenv("PATH"))
	key := fmt.Sprint(programs, lo.Map(own, func(dir string, _ int) any { // so that what is installed later is found
		if info, err := os.Stat(dir); err == nil {
			return info.ModTime()
		}
		return nil
	}))
	return w.lacks.Get(ctx, key, func() (string, error) {
		list, err := w.shelf.Blob(ctx, programs)
		missing := lo.Without(lo.Compact(strings.Split(string(list), "\x00")), programsIn(own)...)
		if err != nil || len(missing) == 0 {
			return "", err
		}
		dir, err := os.MkdirTemp(w.scratch, "")
		if err != nil {
			return "", err
		}
		const script = ".stand-in"
		err = os.WriteFile(filepath.Join(dir, script), []byte(standIn), 0o700)
		for _, name := range missing {
			err = errors.Join(err, os.Symlink(script, filepath.Join(dir, filepath.Base(name))))
		}
		return dir, err
	})
}

// lacking says which stand-ins a job has called.
func (w *worker) lacking(result job.Result) *job.Fault {
	called := lo.FilterMap(slices.Sorted(maps.Keys(result.Files)), func(name string, _ int) (string, bool) { return strings.CutPrefix(name, lackMark) })
	if len(called) == 0 {
		return nil
	}
	return &job.Fault{Output: result.Output, Cause: fmt.Sprintf("the worker %s has no %s on its PATH; install it there", w.Name, text.List(called, 3))}
}
