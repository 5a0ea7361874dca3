package world

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/git"
	"github.com/recurve-go/recurve/internal/system"
)

// History is the path through which checkouts read the project's commits. A
// sandbox shows it read-only, since the user's git folder is out of sight.
func (r *Repo) History() string { return filepath.Join(r.Cache, "history") }

// makeRepository gives the checkout a .git folder for its jobs to use.
// recurve never reads it back.
func (c *Checkout) makeRepository(ctx context.Context, head Commit) error {
	r, gitDir := c.repo, filepath.Join(c.Dir, ".git")
	if err := os.Symlink(r.objects(), r.History()); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	if err := system.RemoveAll(gitDir); err != nil {
		return err
	}
	shallow, _ := os.ReadFile(filepath.Join(r.CommonDir, "shallow"))
	config := "[core]\n\trepositoryformatversion = 0\n"
	if r.format != "sha1" {
		config = "[core]\n\trepositoryformatversion = 1\n[extensions]\n\tobjectformat = " + r.format + "\n"
	}
	alternates := r.History() + "\n"
	if _, orphan := r.orphans.Load(head); orphan {
		alternates, shallow = "", nil
		if err := c.copyObjects(ctx, string(head)); err != nil {
			return err
		}
	} else if parent, child := r.children.Load(head); child {
		if err := c.copyObjects(ctx, fmt.Sprintf("%s\n^%s", head, parent)); err != nil {
			return err
		}
	}
	for name, text := range map[string]string{
		"HEAD":                    "ref: refs/heads/work\n",
		"refs/heads/work":         string(head) + "\n",
		"objects/info/alternates": alternates,
		"shallow":                 string(shallow),
		"config":                  config + "[user]\n\tname = " + git.FallbackName + "\n\temail = " + git.FallbackEmail + "\n",
	} {
		if text == "" {
			continue
		}
		name = filepath.Join(gitDir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(text), 0o644)); err != nil {
			return err
		}
	}
	index, err := c.encodeIndex(ctx, head)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(gitDir, "index"), index, 0o644)
}

// encodeIndex writes git's index format, version 2, for the files of head. The
// stamps spare a job's git from reading the files that have not changed since.
func (c *Checkout) encodeIndex(ctx context.Context, head Commit) ([]byte, error) {
	tree, err := c.repo.RawTree(ctx, head)
	if err != nil {
		return nil, err
	}
	files, err := c.repo.List(ctx, tree)
	if err != nil {
		return nil, err
	}
	changes, err := c.repo.diff(ctx, tree, c.kept.Tree)
	if err != nil {
		return nil, err
	}
	differs := lo.KeyBy(changes, func(change Change) string { return change.Path })
	const second, longestName, usualEntry = int64(time.Second), 0xfff, 112
	out := append(make([]byte, 0, usualEntry*len(files)), "DIRC\x00\x00\x00\x02"...)
	out = binary.BigEndian.AppendUint32(out, uint32(len(files)))
	uid, gid := int64(os.Getuid()), int64(os.Getgid())
	for _, f := range files {
		start, s := len(out), c.kept.Stamps[f.Path]
		if lo.HasKey(differs, f.Path) {
			s = stamp{}
		}
		mode, _ := strconv.ParseInt(f.Mode, 8, 32)
		for _, field := range [...]int64{s.Changed / second, s.Changed % second, s.Modified / second, s.Modified % second, 0, int64(s.Inode), mode, uid, gid, s.Size} {
			out = binary.BigEndian.AppendUint32(out, uint32(field))
		}
		out, _ = hex.AppendDecode(out, []byte(f.ID))
		out = append(binary.BigEndian.AppendUint16(out, uint16(min(len(f.Path), longestName))), f.Path...)
		out = append(out, make([]byte, 8-(len(out)-start)%8)...)
	}
	sum := lo.Ternary(c.repo.format == "sha1", sha1.New, sha256.New)()
	sum.Write(out)
	return sum.Sum(out), nil
}

// Orphan makes a commit of tree that has no parent, and stays in recurve's own store.
func (r *Repo) Orphan(ctx context.Context, tree Tree) (Commit, error) {
	id, err := r.privateCommit(ctx, "The project, without its history\n", string(tree))
	r.orphans.Store(id, true)
	return id, err
}

// After returns a commit, in recurve's own store, that puts the files that edit
// returns into parent's tree. If there are none, that is parent itself.
func (r *Repo) After(ctx context.Context, parent Commit, edit func(Files) []File) (Commit, error) {
	old, err := r.RawTree(ctx, parent)
	if err != nil {
		return "", err
	}
	files, err := r.List(ctx, old)
	if err != nil {
		return "", err
	}
	tree, err := r.Put(ctx, old, edit(files)...)
	if err != nil || tree == old {
		return parent, err
	}
	id, err := r.privateCommit(ctx, "The project, as its checks see it\n", "-p", string(parent), string(tree))
	known, nested := r.children.Load(parent) // the user's repository has no child
	if !nested {
		known = parent
	}
	r.children.Store(id, known)
	return id, err
}

func (r *Repo) privateCommit(ctx context.Context, message string, args ...string) (Commit, error) {
	g := r.private()
	for _, who := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} { // fixed, so that one tree gives one commit
		g = g.With(who+"_NAME="+git.FallbackName, who+"_EMAIL="+git.FallbackEmail, who+"_DATE=2000-01-01T00:00:00Z")
	}
	id, err := g.Line(ctx, []byte(message), append([]string{"commit-tree", "--no-gpg-sign"}, args...)...)
	return Commit(id), err
}

func (c *Checkout) copyObjects(ctx context.Context, revisions string) error {
	packs := filepath.Join(c.Dir, ".git", "objects", "pack")
	if err := os.MkdirAll(packs, 0o755); err != nil {
		return err
	}
	_, err := c.repo.private().Pipe(ctx, []byte(revisions+"\n"), "pack-objects", "--revs", "--quiet", "--window=0", "--no-use-bitmap-index", filepath.Join(packs, "pack"))
	return err
}
