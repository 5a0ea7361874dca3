package world

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/samber/lo"
)

// Read returns the contents of files, by path.
func (r *Repo) Read(ctx context.Context, files ...File) (map[string][]byte, error) {
	contents := make(map[string][]byte, len(files))
	if len(files) == 0 {
		return contents, nil
	}
	out, err := r.private().Pipe(ctx, objectIDs(files), "cat-file", "--batch=%(objectsize)", "--buffer")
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
	out, err := r.private().Line(ctx, objectIDs(files), "cat-file", "--batch-check=%(objectsize)", "--buffer")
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

// Stream shows use one file's size and content, without holding it in memory. use need not read to the end.
func (r *Repo) Stream(ctx context.Context, file File, use func(size int64, content io.Reader) error) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	// Loose files above this size are inflated piece by piece.
	cmd := r.private().Command(ctx, "-c", "core.bigFileThreshold=16m", "cat-file", "--batch=%(objectsize)")
	cmd.Stdin = strings.NewReader(file.ID + "\n")
	pipe, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	defer func() { stop(); _ = cmd.Wait() }()
	out := bufio.NewReader(pipe)
	header, _ := out.ReadString('\n')
	size, err := strconv.ParseInt(strings.TrimSpace(header), 10, 64)
	if err != nil {
		return r.lost(file)
	}
	return use(size, &whole{out, size})
}

func (r *Repo) lost(file File) error {
	return fmt.Errorf("git has lost the content of %s; run `git fsck`, or delete %s", file.Path, r.Cache)
}

// A whole reader gives a number of bytes, and never passes fewer off as all of them.
type whole struct {
	from io.Reader
	left int64
}

func (w *whole) Read(p []byte) (int, error) {
	if w.left == 0 {
		return 0, io.EOF
	}
	n, err := w.from.Read(p[:min(int64(len(p)), w.left)])
	if w.left -= int64(n); err == io.EOF && w.left > 0 {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}
