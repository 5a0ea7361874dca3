package gotest

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

// A buildReport is what `go test -json` says of building.
type buildReport struct {
	output   map[string]string // by what was being built; under "" for the command as a whole
	failedIn map[string]string // for each package, the build that failed it
	passed   map[string]bool
}

func readBuild(output []byte) buildReport {
	r := buildReport{map[string]string{}, map[string]string{}, map[string]bool{}}
	for line := range bytes.Lines(output) {
		var event struct{ Action, ImportPath, Package, Output, FailedBuild string }
		switch err := json.Unmarshal(line, &event); {
		case err != nil && !bytes.HasPrefix(line, []byte("warning:")) && !bytes.HasPrefix(line, []byte("go: downloading")):
			r.output[""] += string(line)
		case event.Action == "build-output":
			r.output[event.ImportPath] += event.Output
		case event.Action == "fail":
			r.failedIn[event.Package] = event.FailedBuild
		case event.Action == "pass" || event.Action == "skip":
			r.passed[event.Package] = true
		}
	}
	return r
}

func (r buildReport) failure(importPath string) string {
	if text := r.output[r.failedIn[importPath]]; strings.TrimSpace(text) != "" {
		return text
	}
	// Of vet, and of a test that it cannot set up, the go command reports under another name.
	var texts []string
	for name, text := range r.output {
		if name == "" || plainImport(name) == importPath || strings.HasSuffix(name, "["+importPath+".test]") {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "")
}

// buildsFor reports whether a build, as the go command names it, is known to be part of pkg's test binary.
func (m *Module) buildsFor(pkg *Package, build string) bool {
	if build != plainImport(build) {
		return strings.HasSuffix(build, "["+pkg.ImportPath+".test]")
	}
	return slices.Contains(pkg.Linked, m.Dirs[build]) || slices.Contains(pkg.TestImports, build)
}
