package world

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// Stream shows use one file's size and content, without holding it in memory. use need not read to the end.
func (r *Repo) Stream(ctx context.Context, file File, use func(size int64, content io.Reader) error) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	// Loose files above this size are inflated piece by piece.
	cmd := r.private().command(ctx, "-c", "core.bigFileThreshold=16m", "cat-file", "--batch=%(objectsize)")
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
