package world

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sort"
	"strconv"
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
	records, err := r.private().records(ctx, nil, append([]string{"ls-tree", "-z"}, args...)...)
	files := make(Files, len(records))
	for i, record := range records {
		info, path, _ := strings.Cut(record, "\t")
		files[i] = File{path, info[:len(modeFile)], info[strings.LastIndexByte(info, ' ')+1:]}
	}
	return files, err
}

// Read returns the contents of files, by path.
func (r *Repo) Read(ctx context.Context, files ...File) (map[string][]byte, error) {
	contents := make(map[string][]byte, len(files))
	if len(files) == 0 {
		return contents, nil
	}
	out, err := r.private().pipe(ctx, objectIDs(files), "cat-file", "--batch=%(objectsize)", "--buffer")
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		header, rest, _ := bytes.Cut(out, []byte("\n"))
		size, err := strconv.Atoi(string(header))
		if err != nil || size >= len(rest) {
			return nil, r.lost(file)
		}
		contents[file.Path], out = rest[:size:size], rest[size+1:]
	}
	return contents, nil
}

// A Change is one path that differs between two trees.
type Change struct {
	Path     string
	Old, New File
	Target   string // where New points, if it is a link
}

// Diff lists the paths that differ.
func (r *Repo) Diff(ctx context.Context, from, to Tree) ([]Change, error) {
	changes, err := r.diff(ctx, from, to)
	if err != nil {
		return nil, err
	}
	targets, err := r.Read(ctx, lo.FilterMap(changes, func(c Change, _ int) (File, bool) { return c.New, c.New.IsLink() })...)
	for i := range changes {
		changes[i].Target = string(targets[changes[i].Path])
	}
	return changes, err
}

func (r *Repo) diff(ctx context.Context, from, to Tree) ([]Change, error) {
	if from == to {
		return nil, nil
	}
	// With no index to read, git's time follows the difference and not the tree.
	g := r.private().with("GIT_INDEX_FILE=" + filepath.Join(r.Cache, "no-index"))
	records, err := g.records(ctx, nil, "diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", string(from), string(to))
	if err != nil {
		return nil, err
	}
	var changes []Change
	for pair := range slices.Chunk(records, 2) {
		info, path := strings.Fields(pair[0][1:]), pair[1]
		side := func(mode, id string) File {
			if mode == "000000" {
				return File{Path: path}
			}
			return File{path, mode, id}
		}
		changes = append(changes, Change{Path: path, Old: side(info[0], info[2]), New: side(info[1], info[3])})
	}
	return changes, nil
}

// Patch returns the difference between two trees as `git apply` reads it.
func (r *Repo) Patch(ctx context.Context, from, to Tree) ([]byte, error) {
	return r.private().pipe(ctx, nil, "diff-tree", "-r", "--patch", "--binary", "--no-ext-diff", "--no-textconv", string(from), string(to))
}

// A TooLargeError means that files hold more than their reader will take.
type TooLargeError struct {
	Largest string // the path of the largest
	Limit   int
}

// Error states the limit.
func (e TooLargeError) Error() string {
	return fmt.Sprintf("with it, the changed files are larger than %d MiB", e.Limit>>20)
}

// ReadAtMost is [Repo.Read] for files whose size is not the owner's choice.
func (r *Repo) ReadAtMost(ctx context.Context, limit int, files ...File) (map[string][]byte, error) {
	if len(files) == 0 {
		return nil, nil
	}
	out, err := r.private().line(ctx, objectIDs(files), "cat-file", "--batch-check=%(objectsize)", "--buffer")
	if err != nil {
		return nil, err
	}
	sizes := lo.Map(strings.Split(out, "\n"), func(line string, _ int) int { n, _ := strconv.Atoi(line); return n })
	if _, largest := lo.MaxIndex(sizes); lo.Sum(sizes) > limit {
		return nil, TooLargeError{files[largest].Path, limit}
	}
	return r.Read(ctx, files...)
}

func objectIDs(files []File) []byte {
	var ids []byte
	for _, file := range files {
		ids = append(append(ids, file.ID...), '\n')
	}
	return ids
}
