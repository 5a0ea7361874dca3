// Package store is a bucket that only the holders of a key can read or write to any effect.
// Each object is compressed, encrypted, and bound to its name.
package store

import (
	"bytes"
	"context"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/samber/lo"
	"gocloud.dev/blob"
	"golang.org/x/crypto/chacha20poly1305"
)

// What can be wrong with an object.
var (
	ErrMissing = errors.New("is not in the store")
	ErrDamaged = errors.New("is damaged")
)

// A Key is the secret that a fleet shares.
type Key string

// format changes with all that a client and a worker must agree on, so that those who do not never meet.
const format = "recurve fleet 1 "

func (k Key) derive(use string) []byte {
	return lo.Must(hkdf.Key(sha256.New, []byte(k), nil, format+use, chacha20poly1305.KeySize))
}

// Name is the fleet's public name.
func (k Key) Name() string { return fmt.Sprintf("recurve-%x", k.derive("name")[:4]) }

// A Store is safe for concurrent use.
type Store struct {
	bucket *bucket
	aead   cipher.AEAD
	naming []byte

	mending bool
}

// New takes over a bucket, and uses the part below the key's name. It waits so long for an answer.
func New(whole *blob.Bucket, key Key, patience time.Duration) *Store {
	own := &bucket{Bucket: blob.PrefixedBucket(whole, key.Name()+"/"), patience: patience}
	return &Store{bucket: own, aead: lo.Must(chacha20poly1305.NewX(key.derive("content"))), naming: key.derive("ids")}
}

var (
	encoder = sync.OnceValue(func() *zstd.Encoder { return lo.Must(zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest))) })
	decoder = sync.OnceValue(func() *zstd.Decoder { return lo.Must(zstd.NewReader(nil)) })
)

func (s *Store) write(ctx context.Context, name string, data []byte) error {
	nonce := make([]byte, s.aead.NonceSize())
	rand.Read(nonce)
	sealed := s.aead.Seal(nonce, nonce, encoder().EncodeAll(data, nil), []byte(name))
	return s.bucket.write(ctx, name, sealed)
}

func (s *Store) open(name string, sealed []byte) ([]byte, error) {
	if n := s.aead.NonceSize(); len(sealed) >= n {
		if packed, err := s.aead.Open(nil, sealed[:n], sealed[n:], []byte(name)); err == nil {
			return decoder().DecodeAll(packed, nil)
		}
	}
	return nil, fmt.Errorf("%s %w", name, ErrDamaged)
}

const notes = "jobs/"

// Put keeps a value under a name.
func (s *Store) Put(ctx context.Context, name string, value any) error {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(value); err != nil {
		return err
	}
	return s.write(ctx, notes+name, data.Bytes())
}

// Get reads what Put has kept.
func (s *Store) Get(ctx context.Context, name string, into any) error {
	data, err := s.bucket.read(ctx, notes+name)
	if err == nil {
		data, err = s.open(notes+name, data)
	}
	if err != nil {
		return err
	}
	return gob.NewDecoder(bytes.NewReader(data)).Decode(into)
}

// Drop deletes values. What it misses is left to [Store.Sweep].
func (s *Store) Drop(ctx context.Context, names ...string) {
	for _, name := range names {
		s.bucket.remove(ctx, notes+name)
	}
}

// DropAll deletes the values whose names have a prefix.
func (s *Store) DropAll(ctx context.Context, prefix string) error {
	return s.bucket.removeAll(ctx, notes+prefix, func(time.Time) bool { return true })
}

// Sweep deletes all that has not been written for a [Lifetime].
func (s *Store) Sweep(ctx context.Context) error {
	return s.bucket.removeAll(ctx, "", func(written time.Time) bool { return time.Since(written) > Lifetime })
}
