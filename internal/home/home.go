// Package home keeps the scripted agents of tests and benchmarks away from the user's logins.
package home

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"

	"github.com/samber/lo"
)

// moves are the variables that put a login outside the home folder.
var moves = []string{"CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"}

// Use makes dir the home folder of this process and its children. Go's caches and settings stay where they are.
func Use(dir string) error {
	out, err := exec.Command("go", "env", "-json", "GOCACHE", "GOMODCACHE", "GOPATH", "GOENV").Output()
	kept := map[string]string{}
	if err = errors.Join(err, json.Unmarshal(out, &kept)); err != nil {
		return fmt.Errorf("go env: %w", err)
	}
	kept["HOME"] = dir
	for name, value := range kept {
		err = errors.Join(err, os.Setenv(name, value))
	}
	for _, name := range moves {
		err = errors.Join(err, os.Unsetenv(name))
	}
	return errors.Join(err, os.MkdirAll(dir, 0o700))
}

// Test runs a package's tests in a throwaway home folder.
func Test(m interface{ Run() int }) {
	dir := lo.Must(os.MkdirTemp("", "recurve-home-"))
	defer os.RemoveAll(dir)
	lo.Must0(Use(dir))
	m.Run()
}
