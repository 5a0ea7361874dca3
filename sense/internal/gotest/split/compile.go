package main

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// isMark finds the flag that picks the packages to split. It also keeps them apart from the user's own in the build cache.
func isMark(arg string) bool { return strings.HasPrefix(arg, "-recurve-split=") }

// compile gives the go command a package's export data, and the store its code.
func compile(command []string, s store, output io.Writer) error {
	// Nothing imports a program, and the go command adds assembly and C to the archive itself.
	if value(command, "-p") == "main" || !slices.Contains(command, "-complete") {
		return call(command, output)
	}
	kept := s.path(value(command, "-buildid"))
	code, err := os.CreateTemp(filepath.Dir(kept), "*-d")
	if err != nil {
		return err
	}
	defer os.Remove(code.Name())
	if err := code.Close(); err != nil {
		return err
	}
	command = slices.Insert(command, 1, "-linkobj", code.Name())
	steadied := slices.Clone(command)
	for i, name := range command {
		if strings.HasSuffix(name, ".cover.go") { // the cover tool's copy, in the go command's own folder
			if steadied[i], err = steadyFile(name); err != nil {
				return err
			}
		}
	}
	// Errors come from the source as it is, so that they name its true lines.
	if call(steadied, io.Discard) != nil {
		if err := call(command, output); err != nil {
			return err
		}
	}
	return os.Rename(code.Name(), kept)
}

func steadyFile(name string) (string, error) {
	source, err := os.ReadFile(name)
	if err != nil {
		return "", err
	}
	name += ".steady.go"
	return name, os.WriteFile(name, steady(source), 0o600)
}
