// Package system is what differs between operating systems: where recurve's own files go, and the calls that Windows lacks.
package system

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// A Home is where recurve keeps what is not the repository's.
type Home struct{ Cache, Config string }

// FindHome follows RECURVE_HOME, or else the platform's conventions.
func FindHome() (Home, error) {
	if dir := os.Getenv("RECURVE_HOME"); dir != "" {
		dir, err := filepath.Abs(dir)
		return Home{filepath.Join(dir, "cache"), filepath.Join(dir, "config")}, err
	}
	cache, cacheErr := os.UserCacheDir()
	config, configErr := os.UserConfigDir()
	if cacheErr != nil || configErr != nil {
		return Home{}, errors.New("there is no home folder for recurve's cache and approvals; set HOME or RECURVE_HOME")
	}
	return Home{filepath.Join(cache, "recurve"), filepath.Join(config, "recurve")}, nil
}

// FolderName turns a path into a name that is unique and that a person can recognise.
func FolderName(path string) string {
	sum := sha256.Sum256([]byte(path))
	return fmt.Sprintf("%s-%x", filepath.Base(strings.TrimSuffix(path, "/.git")), sum[:6])
}
