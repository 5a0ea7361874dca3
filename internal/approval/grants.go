package approval

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/recurve-go/recurve/sense"
)

const exemptions = "exemptions"

// Exemptions returns those that the owner has granted and no commit has used.
func (s Store) Exemptions() ([]sense.Exemption, error) {
	return granted[sense.Exemption](s, exemptions)
}

// ChangeExemptions replaces the granted exemptions by what change makes of them.
func (s Store) ChangeExemptions(change func([]sense.Exemption) []sense.Exemption) error {
	return regrant(s, exemptions, change)
}

const waivers = "waivers"

// Waivers returns the claims that the owner has said do not apply.
func (s Store) Waivers() ([]sense.Waiver, error) { return granted[sense.Waiver](s, waivers) }

// ChangeWaivers replaces the waivers by what change makes of them.
func (s Store) ChangeWaivers(change func([]sense.Waiver) []sense.Waiver) error {
	return regrant(s, waivers, change)
}

type grants[T any] struct {
	Version int `json:"version"`
	Granted []T `json:"granted"`
}

func granted[T any](s Store, kind string) ([]T, error) {
	var file grants[T]
	name := filepath.Join(s.dir, kind)
	data, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if errors.Join(err, json.Unmarshal(data, &file)) != nil || file.Version != version {
		return nil, fmt.Errorf("cannot read %s; upgrade recurve, or delete it and grant them again", name)
	}
	return file.Granted, nil
}

func regrant[T any](s Store, kind string, change func([]T) []T) error {
	all, err := granted[T](s, kind)
	if err != nil {
		return err
	}
	data, err := json.Marshal(grants[T]{version, change(all)})
	if err != nil {
		return err
	}
	return s.write(filepath.Join(s.dir, kind), data)
}
