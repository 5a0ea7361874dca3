package world

import (
	"context"
	"slices"
	"sort"
	"strings"

	"github.com/samber/lo"
)

// The modes of git's tree entries.
const (
	modeFile      = "100644"
	modeProgram   = "100755"
	modeSymlink   = "120000"
	modeSubmodule = "160000"
	modeTree      = "040000"
)

// A File is one entry of a tree. Its zero Mode means that there is none.
type File struct {
	Path string
	Mode string
	ID   string // git's hash of the content
}

// Exists reports whether there is a file.
func (f File) Exists() bool { return f.Mode != "" }

// IsLink reports whether the file is a symbolic link.
func (f File) IsLink() bool { return f.Mode == modeSymlink }

// Files is a whole tree, sorted by path.
type Files []File

// Find returns the file at path, or the zero File.
func (fs Files) Find(path string) File {
	if i := fs.from(path); i < len(fs) && fs[i].Path == path {
		return fs[i]
	}
	return File{}
}

// Under returns the files below dir, at any depth.
func (fs Files) Under(dir string) Files {
	if dir == "." {
		return fs
	}
	return fs[fs.from(dir+"/"):fs.from(dir+"0")] // '0' follows '/'
}

func (fs Files) from(path string) int {
	return sort.Search(len(fs), func(i int) bool { return fs[i].Path >= path })
}

type listing struct {
	tree  Tree
	files Files
}

// List returns the files of a tree. The caller must not change them.
func (r *Repo) List(ctx context.Context, tree Tree) (Files, error) {
	s := r.store
	s.mu.Lock()
	listed := s.listed
	s.mu.Unlock()
	if i := slices.IndexFunc(listed, func(l listing) bool { return l.tree == tree }); i >= 0 {
		return listed[i].files, nil
	}
	files, err := r.listFrom(ctx, lo.FirstOrEmpty(listed), tree)
	if err != nil {
		return nil, err
	}
	const kept = 4
	s.mu.Lock()
	s.listed = append([]listing{{tree, files}}, listed[:min(len(listed), kept-1)]...)
	s.mu.Unlock()
	return files, nil
}

// listFrom lists a large tree by its difference from one that is known.
func (r *Repo) listFrom(ctx context.Context, known listing, tree Tree) (Files, error) {
	const large = 2000
	if len(known.files) < large {
		return r.lsTree(ctx, "-r", string(tree))
	}
	changes, err := r.diff(ctx, known.tree, tree)
	slices.SortFunc(changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	files, rest := make(Files, 0, len(known.files)+len(changes)), known.files
	for _, change := range changes {
		at := rest.from(change.Path)
		files, rest = append(files, rest[:at]...), rest[at+lo.Ternary(change.Old.Exists(), 1, 0):]
		if change.New.Exists() {
			files = append(files, change.New)
		}
	}
	return append(files, rest...), err
}

func (r *Repo) lsTree(ctx context.Context, args ...string) (Files, error) {
	records, err := r.private().Records(ctx, nil, append([]string{"ls-tree", "-z"}, args...)...)
	files := make(Files, len(records))
	for i, record := range records {
		info, path, _ := strings.Cut(record, "\t")
		files[i] = File{path, info[:len(modeFile)], info[strings.LastIndexByte(info, ' ')+1:]}
	}
	return files, err
}

// ListUnder is [Repo.List] for one folder, at a cost that does not grow with the rest.
func (r *Repo) ListUnder(ctx context.Context, tree Tree, dir string) (Files, error) {
	return r.lsTree(ctx, "-r", string(tree), "--", dir)
}
