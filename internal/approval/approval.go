// Package approval remembers which contract the owner approved. Approvals live
// outside the repository, where no commit and no agent can write one.
package approval

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/system"
	"github.com/recurve-go/recurve/world"
)

const version = 1

// An Approval is of exact bytes. It keeps them, to show what a later contract changes.
type Approval struct {
	Version  int          `json:"version"`
	WorkTree string       `json:"work_tree"`
	Digest   string       `json:"digest"`
	Files    claims.Files `json:"files"`
}

// A Store holds the latest approval of each work tree of one repository.
type Store struct{ dir, root string }

// Open returns the repository's store, in the user's configuration folder.
func Open(configDir string, repo *world.Repo) Store {
	return Store{filepath.Join(configDir, "approvals", system.FolderName(repo.CommonDir)), repo.Root}
}

func (s Store) own() string { return system.FolderName(s.root) + ".json" }

// Find returns an approval with this digest or, failing that, the one to compare with; or nil if there is none.
func (s Store) Find(digest string) (*Approval, error) {
	entries, err := os.ReadDir(s.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var nearest *Approval
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		name, a := filepath.Join(s.dir, entry.Name()), &Approval{}
		data, err := os.ReadFile(name)
		if err = errors.Join(err, json.Unmarshal(data, a)); err != nil || a.Version != version {
			return nil, fmt.Errorf("cannot read the approval %s; upgrade recurve, or delete it and run `recurve approve`", name)
		}
		if a.Digest == digest {
			return a, nil
		}
		if nearest == nil || entry.Name() == s.own() {
			nearest = a
		}
	}
	return nearest, nil
}

// Approve records the owner's approval of a contract's files.
func (s Store) Approve(files claims.Files) error {
	data, err := json.Marshal(Approval{version, s.root, files.Digest(), files.Owned()})
	if err != nil {
		return err
	}
	return errors.Join(s.write(filepath.Join(s.dir, s.own()), data), s.write(s.once(files.Digest()), nil))
}

func (s Store) once(digest string) string { return filepath.Join(s.dir, digest+".approved") }

// WasApproved reports whether the owner has ever approved the digest. That is enough to commit or push it, but not to run it.
func (s Store) WasApproved(digest string) bool {
	if _, err := os.Stat(s.once(digest)); err == nil {
		return true
	}
	latest, _ := s.Find(digest)
	return latest != nil && latest.Digest == digest
}

func (s Store) write(name string, data []byte) error {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	return maybe.WriteFile(name, data, 0o600)
}
