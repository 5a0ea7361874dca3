package gotest

import (
	"context"
	"maps"
	"path"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/frontier/golang"
	"github.com/recurve-go/recurve/world/job"
)

// keep takes the place of running a test binary. Unlike -c, it lets one go
// command link many packages that share a name.
const keep = `/bin/sh -c 'mkdir -p "$RECURVE_LINKED$PWD" && mv "$0" "$RECURVE_LINKED$PWD/.test"'`

// linkArgs lays out, in the folder work, what recurve adds to the binaries, and returns the go command's arguments.
func (p *Project) linkArgs(work string, f flavour, flags []string, pending []*binary) ([]string, error) {
	files, args := overlay{}, append([]string{"test", "-json", "-count=1", "-buildvcs=false", "-exec", keep}, flags...)
	maps.Copy(files, f.overlay)
	for _, b := range pending {
		maps.Copy(files, b.repair.files)
		if names := p.files(b.pkg.TestFiles); len(names) > 0 {
			name := lo.CoalesceOrEmpty(b.pkg.Name, names[0].Package)
			files[path.Join(b.pkg.Dir, witnessFile)], files[path.Join(b.pkg.Dir, watchFile)] = witnessSource(name, f.secret), watchSource(name)
		}
		if b.Exposed = b.Exposed && len(b.repair.files) == 0 && len(p.files(b.pkg.TestFiles)) > 0; b.Exposed {
			maps.Copy(files, p.stateFiles(b.pkg))
		}
	}
	flag, err := files.write(work, p.bench.Root())
	args = append(args, flag)
	if lo.SomeBy(pending, func(b *binary) bool { return b.repair.cutShort }) {
		args = append(args, "-gcflags=-e")
	}
	return append(args, lo.Map(pending, func(b *binary, _ int) string { return b.pkg.ImportPath })...), err
}

// linkJob returns the job that leaves each binary in the folder work, under its package's path.
func (p *Project) linkJob(ctx context.Context, work string, f flavour, lists overlay, split bool) (j job.Job, err error) {
	j = job.Job{Write: []string{work}, Env: []string{"GOTMPDIR=" + work, "RECURVE_LINKED=" + work}}
	if !f.traced {
		return j, nil
	}
	if j.Command, err = p.forCover(ctx, work, lists); err != nil || !split {
		return j, err
	}
	wrapper, err := p.withSplit(work)
	j.Command = append(j.Command, wrapper...)
	return j, err
}

// forCover returns a wrapper that adds files to a job's own tree. It also takes off each byte order mark,
// which the cover tool would move from the start of its file, where alone the compiler allows one.
func (p *Project) forCover(ctx context.Context, dir string, added overlay) (wrapper []string, err error) {
	marked, err := p.read(ctx, lo.Keys(lo.PickBy(p.Source, func(_ string, f *golang.File) bool { return f.Marked && !f.IsTest() }))...)
	if err != nil {
		return nil, err
	}
	unmarked := lo.MapEntries(marked, func(name string, source []byte) (string, []byte) {
		return p.bench.Links.Resolve(name), source[len(golang.ByteOrderMark):] // so that nothing is written through a link
	})
	return lo.Assign(unmarked, added).copyIn(dir, p.bench.Root())
}
