package parcel

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/samber/lo/parallel"

	"github.com/recurve-go/recurve/internal/fleet/store"
)

// unpack makes a parcel's folder.
func (s *Shelf) unpack(ctx context.Context, id store.ID, dir string) error {
	list, err := s.Blob(ctx, id)
	if err != nil {
		return err
	}
	reader, writer := io.Pipe()
	defer reader.Close()
	go func() {
		for ids := range slices.Chunk(strings.Fields(string(list)), transfers) {
			for _, got := range parallel.Map(ids, func(id store.ID, _ int) lo.Tuple2[[]byte, error] { return lo.T2(s.Blob(ctx, id)) }) {
				if got.B == nil {
					_, got.B = writer.Write(got.A)
				}
				if got.B != nil {
					writer.CloseWithError(got.B)
					return
				}
			}
		}
		writer.Close()
	}()
	return extract(tar.NewReader(reader), dir)
}

// extract writes through an [os.Root], so that no name and no link leads out of dir.
func extract(archive *tar.Reader, dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for parent := "."; ; {
		header, err := archive.Next()
		if err != nil {
			return lo.Ternary(errors.Is(err, io.EOF), nil, err)
		}
		if above := path.Dir(header.Name); above != parent {
			parent, err = above, root.MkdirAll(above, 0o755)
		}
		if err = errors.Join(err, create(root, header, archive)); err != nil {
			return err
		}
	}
}

func create(root *os.Root, header *tar.Header, content io.Reader) error {
	mode := fs.FileMode(header.Mode).Perm()
	switch header.Typeflag {
	case tar.TypeDir:
		return errors.Join(root.MkdirAll(header.Name, 0o700), root.Chmod(header.Name, mode|0o700))
	case tar.TypeSymlink:
		return root.Symlink(header.Linkname, header.Name)
	case tar.TypeReg:
		file, err := root.OpenFile(header.Name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
		if err != nil {
			return err
		}
		_, err = io.Copy(file, content)
		return errors.Join(err, file.Chmod(mode), file.Close(), root.Chtimes(header.Name, header.ModTime, header.ModTime))
	}
	return fmt.Errorf("%s is not a file, a folder or a link", header.Name)
}
