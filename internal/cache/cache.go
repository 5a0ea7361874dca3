// Package cache keeps values on disk by key. An entry that is missing or
// damaged is a miss, and a failed write is forgotten: a cache only saves time.
package cache

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/gob"
	"encoding/hex"
	"hash"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// A Hasher builds a key from strings.
type Hasher struct {
	sum    hash.Hash
	buffer []byte
}

// NewHasher starts a key.
func NewHasher(parts ...string) *Hasher {
	h := &Hasher{sum: sha256.New()}
	h.Add(parts...)
	return h
}

// Add appends parts, each kept apart from the next.
func (h *Hasher) Add(parts ...string) {
	h.buffer = h.buffer[:0]
	for _, part := range parts {
		h.buffer = append(binary.AppendUvarint(h.buffer, uint64(len(part))), part...)
	}
	h.sum.Write(h.buffer)
}

// Key returns the hash of all that was added.
func (h *Hasher) Key() string { return hex.EncodeToString(h.sum.Sum(nil)[:16]) }

// Key hashes parts.
func Key(parts ...string) string { return NewHasher(parts...).Key() }

// A Dir is a folder of entries.
type Dir string

// Get decodes the entry into v, and reports whether there was a whole one.
func (d Dir) Get(key string, v any) bool {
	data, err := os.ReadFile(d.Path(key))
	if err != nil || len(data) < crc32.Size {
		return false
	}
	body, sum := data[:len(data)-crc32.Size], data[len(data)-crc32.Size:]
	return crc32.ChecksumIEEE(body) == binary.BigEndian.Uint32(sum) && gob.NewDecoder(bytes.NewReader(body)).Decode(v) == nil
}

// Put stores v. Readers see the old entry or the new one, never a part.
func (d Dir) Put(key string, v any) {
	var body bytes.Buffer
	if gob.NewEncoder(&body).Encode(v) != nil || os.MkdirAll(string(d), 0o700) != nil {
		return
	}
	file, err := os.CreateTemp(string(d), "new-")
	if err != nil {
		return
	}
	_, err = file.Write(binary.BigEndian.AppendUint32(body.Bytes(), crc32.ChecksumIEEE(body.Bytes())))
	if file.Close() != nil || err != nil || os.Rename(file.Name(), d.Path(key)) != nil {
		_ = os.Remove(file.Name())
	}
}

// Path is where the entry is kept.
func (d Dir) Path(key string) string { return filepath.Join(string(d), key) }

// Checksum returns a file's checksum, or 0 if it cannot be read.
func Checksum(name string) uint32 {
	file, err := os.Open(name)
	if err != nil {
		return 0
	}
	defer func() { _ = file.Close() }()
	sum := crc32.NewIEEE()
	if _, err := io.Copy(sum, file); err != nil {
		return 0
	}
	return sum.Sum32()
}

// Trim deletes the oldest entries until the files of the rest fit in size bytes.
func (d Dir) Trim(size int64) {
	type entry struct {
		name    string
		size    int64
		written time.Time
	}
	names, _ := os.ReadDir(string(d))
	entries := make([]entry, len(names))
	for i, name := range names {
		entries[i].name = d.Path(name.Name())
		_ = filepath.Walk(entries[i].name, func(_ string, info os.FileInfo, err error) error {
			if err == nil {
				entries[i].size, entries[i].written = entries[i].size+info.Size(), info.ModTime()
			}
			return nil
		})
	}
	slices.SortFunc(entries, func(a, b entry) int { return b.written.Compare(a.written) })
	for _, e := range entries {
		if size -= e.size; size < 0 {
			_ = os.RemoveAll(e.name)
		}
	}
}
