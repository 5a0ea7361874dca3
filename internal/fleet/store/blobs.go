package store

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"time"
)

// Lifetime is how long an unused blob is kept. One in use is written again after renewal.
const Lifetime, renewal = 7 * 24 * time.Hour, 24 * time.Hour

// An ID is a keyed hash of a blob's content, so it does not confirm a guess at that.
type ID = string

func blobName(id ID) string { return "blobs/" + id[:2] + "/" + id[2:] }

// Add uploads a blob, unless the store has it.
func (s *Store) Add(ctx context.Context, data []byte) (ID, error) {
	mac := hmac.New(sha256.New, s.naming)
	mac.Write(data)
	id := hex.EncodeToString(mac.Sum(nil))
	if s.mending {
		return id, s.write(ctx, blobName(id), data)
	}
	written, err := s.bucket.written(ctx, blobName(id))
	if errors.Is(err, ErrMissing) || err == nil && time.Since(written) > renewal {
		err = s.write(ctx, blobName(id), data)
	}
	return id, err
}

// Mending returns the store with an Add that takes no blob there for sound.
func (s Store) Mending() *Store {
	s.mending = true
	return &s
}

// Fetch downloads a blob, and also returns the encrypted form, for [Store.Open].
func (s *Store) Fetch(ctx context.Context, id ID) (data, sealed []byte, err error) {
	if sealed, err = s.bucket.read(ctx, blobName(id)); err == nil {
		data, err = s.Open(id, sealed)
	}
	return data, sealed, err
}

// Open verifies and decrypts a copy of a blob.
func (s *Store) Open(id ID, sealed []byte) ([]byte, error) { return s.open(blobName(id), sealed) }
