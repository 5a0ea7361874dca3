package parcel

import (
	"archive/tar"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"
	"golang.org/x/sync/errgroup"

	"github.com/recurve-go/recurve/internal/fleet/memo"
	"github.com/recurve-go/recurve/internal/fleet/store"
)

// A Packer uploads folders. It reads a file again only if that, or one in its run, has changed.
type Packer struct {
	Store *store.Store

	parcels memo.Table[store.ID]
	runs    memo.Table[[]store.ID]
}

const transfers = 8 // at once, for one parcel

// Pack uploads the named paths of a folder; "." is all of it.
func (p *Packer) Pack(ctx context.Context, root string, names ...string) (store.ID, error) {
	root, err := filepath.EvalSymlinks(root)
	if err != nil {
		return "", err
	}
	entries, err := survey(root, names...)
	if err != nil {
		return "", err
	}
	return p.parcels.Get(ctx, stamp(root, entries), func() (store.ID, error) {
		// A write within the same tick of the kernel's clock would leave the stamp as it is.
		const tick = 20 * time.Millisecond
		time.Sleep(min(tick, time.Until(lo.LatestBy(entries, func(e entry) time.Time { return e.changed }).changed.Add(tick))))
		runs := cut(entries)
		blobs := make([][]store.ID, len(runs))
		group, packing := errgroup.WithContext(ctx)
		group.SetLimit(transfers)
		for i, run := range runs {
			group.Go(func() (err error) {
				blobs[i], err = p.runs.Get(packing, stamp(root, run), func() ([]store.ID, error) { return p.upload(packing, root, run) })
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return "", err
		}
		return p.Store.Add(ctx, []byte(strings.Join(slices.Concat(blobs...), "\n")))
	})
}

func (p *Packer) upload(ctx context.Context, root string, run []entry) ([]store.ID, error) {
	out := &slicer{add: func(data []byte) (store.ID, error) { return p.Store.Add(ctx, data) }}
	archive := tar.NewWriter(out)
	for _, e := range run {
		if err := errors.Join(ctx.Err(), write(archive, root, e.name)); err != nil {
			return nil, err
		}
	}
	// With no trailer, the next run goes on where this one ends.
	err := errors.Join(archive.Flush(), out.flush())
	return out.ids, err
}

// write keeps a file's time, which make and Python go by.
func write(archive *tar.Writer, root, name string) error {
	file := filepath.Join(root, name)
	info, err := os.Lstat(file)
	if err != nil {
		return lo.Ternary(errors.Is(err, fs.ErrNotExist), nil, err)
	}
	header := &tar.Header{Name: name, Mode: int64(info.Mode().Perm()), Typeflag: tar.TypeDir, Format: tar.FormatPAX}
	if info.IsDir() {
		return archive.WriteHeader(header)
	}
	if target, err := os.Readlink(file); err == nil {
		header.Typeflag, header.Linkname = tar.TypeSymlink, target
		return archive.WriteHeader(header)
	}
	content, err := os.Open(file)
	if err != nil {
		return err
	}
	defer content.Close()
	header.Typeflag, header.Size, header.ModTime = tar.TypeReg, info.Size(), info.ModTime()
	if err = archive.WriteHeader(header); err == nil {
		_, err = io.CopyN(archive, content, header.Size)
	}
	return err
}

// A slicer turns a stream into blobs of a bounded size.
type slicer struct {
	add  func([]byte) (store.ID, error)
	held []byte
	ids  []store.ID
}

func (s *slicer) Write(data []byte) (int, error) {
	const full = 4 << 20
	if s.held = append(s.held, data...); len(s.held) < full {
		return len(data), nil
	}
	return len(data), s.flush()
}

func (s *slicer) flush() error {
	id, err := s.add(s.held)
	s.ids, s.held = append(s.ids, id), s.held[:0]
	return err
}
