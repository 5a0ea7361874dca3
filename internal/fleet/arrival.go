package fleet

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/fleet/store"
	"github.com/recurve-go/recurve/internal/system"
	"github.com/recurve-go/recurve/internal/tape"
	"github.com/recurve-go/recurve/world/job"
)

// run makes an order a job again, and runs it. The only error is the end of ctx.
func (w *worker) run(ctx context.Context, o *order, failed func(test string)) (r report, err error) {
	var releases []func()
	defer func() { lo.ForEach(releases, func(release func(), _ int) { release() }) }()
	j, err := w.place(ctx, o, func(id store.ID) (string, error) {
		dir, release, err := w.shelf.Folder(ctx, id)
		if err == nil {
			releases = append(releases, release)
		}
		return dir, err
	})
	if err == nil {
		err = w.equip(ctx, o, j)
	}
	if err == nil {
		r.Result, r.Tape, err = tape.Record(ctx, w.sandbox, j, failed)
	}
	fault, known := errors.AsType[*job.Fault](err)
	switch {
	case err != nil && ctx.Err() != nil:
		return r, ctx.Err()
	case known:
		return report{Fault: fault}, nil
	case err != nil:
		resend := errors.Is(err, store.ErrMissing) || errors.Is(err, store.ErrDamaged)
		return report{Fault: outage("the worker %s cannot run a job: %v", w.Name, err), Resend: resend}, nil
	case r.Tape.Overflow && !r.Result.TimedOut:
		return report{Fault: &job.Fault{Cause: fmt.Sprintf("it prints more than the %d MiB that a worker sends back; have it print less", tape.Max>>20)}}, nil
	}
	r.Fault = w.lacking(r.Result)
	return r, nil
}

// place shows the job its folders at the client's paths, on this machine's programs and home.
func (w *worker) place(ctx context.Context, o *order, folder func(store.ID) (string, error)) (j job.Job, err error) {
	j = job.Job{Tree: o.Tree, Brought: slices.Clone(o.Brought), Dir: o.Dir, Command: o.Command, Stdin: o.Stdin, Limit: o.Limit}
	j.Tree.Hide, j.Tree.Borrow = slices.Concat(o.Tree.Hide, w.site.Hide), map[string]string{}
	if o.Pace != nil {
		err = json.Unmarshal(o.Pace, &j.Pace)
	}
	fetch := func(id store.ID) (dir string) {
		if err == nil {
			dir, err = folder(id)
		}
		return dir
	}
	j.Tree.Dir = fetch(o.Tree.Dir)
	for name, id := range o.Tree.Borrow {
		j.Tree.Borrow[name] = fetch(id)
	}
	for i, b := range o.Brought {
		j.Brought[i].Source = fetch(b.Source)
	}
	if err != nil {
		return j, err
	}
	j.Env = lo.FilterMap(o.Env, func(pair string, _ int) (string, bool) {
		name, _, _ := strings.Cut(pair, "=")
		if !slices.Contains(o.Local, pair) {
			return pair, true
		}
		value, ok := os.LookupEnv(name)
		return name + "=" + value, ok
	})
	own := filepath.SplitList(os.Getenv("PATH"))
	if o.Go != nil {
		j, own = w.golang.adapt(j, o.Go), slices.Insert(own, 0, w.golang.bin())
	}
	standIns, err := w.standIns(ctx, o.Programs)
	path := o.path(own)
	if standIns != "" {
		path, j.Read, j.Env = append(path, standIns), append(j.Read, standIns), append(j.Env, "RECURVE_LACKS="+job.Out)
	}
	j.Env = append(j.Env, "PATH="+strings.Join(path, string(os.PathListSeparator)))
	return j, err
}

// equip makes sure that the job finds the toolchains that it would have found at home.
func (w *worker) equip(ctx context.Context, o *order, j job.Job) error {
	names := lo.Map(o.Toolchains, func(t toolchain, _ int) string { return t.Name })
	found, err := w.found.Get(ctx, fmt.Sprint(o.Tree.Dir, o.Tree.Borrow, system.Getenv(j.Env, "PATH"), names), func() ([]toolchain, error) {
		return findToolchains(ctx, w.sandbox, j, names)
	})
	if missing := lo.Without(o.Toolchains, found...); err == nil && len(missing) > 0 {
		return outage("on the worker %s, this project's %s does not start; install it at the same path as here", w.Name, missing[0])
	}
	if err != nil || o.Go == nil {
		return err
	}
	return w.warm(ctx, j, o.Go)
}
