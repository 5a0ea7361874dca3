package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/samber/lo"
	"gocloud.dev/blob"
	"gocloud.dev/gcerrors"
)

// slowest is the rate, in bytes a second, below which a transfer counts as stuck.
const slowest = 32 << 10

// A bucket gives up on a request that is not answered. It then turns others away
// for as long again, so that those who come one after another do not each wait.
type bucket struct {
	*blob.Bucket
	patience time.Duration
	gaveUp   atomic.Pointer[time.Time]
}

// ask makes a request, which may call allow once it knows how many bytes it has to move.
func (b *bucket) ask(ctx context.Context, request func(ctx context.Context, allow func(size int64)) error) error {
	silent := fmt.Errorf("the store has not answered for %s; start it, or check its address", b.patience)
	if time.Since(lo.FromPtr(b.gaveUp.Load())) < b.patience {
		return silent
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	timer := time.AfterFunc(b.patience, func() { stop(silent) })
	defer timer.Stop()
	err := request(ctx, func(size int64) { timer.Reset(b.patience + time.Duration(size/slowest)*time.Second) })
	if err != nil && errors.Is(context.Cause(ctx), silent) {
		b.gaveUp.Store(new(time.Now()))
		return silent
	}
	return err
}

func (b *bucket) write(ctx context.Context, name string, data []byte) error {
	return b.ask(ctx, func(ctx context.Context, allow func(int64)) error {
		allow(int64(len(data)))
		return b.WriteAll(ctx, name, data, &blob.WriterOptions{ContentType: "application/octet-stream"})
	})
}

func (b *bucket) read(ctx context.Context, name string) (data []byte, _ error) {
	err := b.ask(ctx, func(ctx context.Context, allow func(int64)) error {
		reader, err := b.NewReader(ctx, name, nil)
		if err != nil {
			return err
		}
		defer reader.Close()
		allow(reader.Size())
		data, err = io.ReadAll(reader)
		return err
	})
	return data, missing(name, err)
}

func (b *bucket) written(ctx context.Context, name string) (at time.Time, _ error) {
	err := b.ask(ctx, func(ctx context.Context, _ func(int64)) error {
		there, err := b.Attributes(ctx, name)
		at = lo.FromPtr(there).ModTime
		return err
	})
	return at, missing(name, err)
}

// remove leaves what it cannot delete to the next sweep.
func (b *bucket) remove(ctx context.Context, name string) {
	_ = b.ask(ctx, func(ctx context.Context, _ func(int64)) error { return b.Delete(ctx, name) })
}

// removeAll deletes those below a prefix that are due.
func (b *bucket) removeAll(ctx context.Context, prefix string, due func(written time.Time) bool) error {
	for objects := b.List(&blob.ListOptions{Prefix: prefix}); ; {
		var object *blob.ListObject
		err := b.ask(ctx, func(ctx context.Context, _ func(int64)) (err error) { object, err = objects.Next(ctx); return err })
		if err != nil {
			return lo.Ternary(errors.Is(err, io.EOF), nil, err)
		}
		if due(object.ModTime) {
			b.remove(ctx, object.Key)
		}
	}
}

func missing(name string, err error) error {
	if gcerrors.Code(err) == gcerrors.NotFound {
		return fmt.Errorf("%s %w", name, ErrMissing)
	}
	return err
}
