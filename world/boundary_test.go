package world_test

import (
	"strings"
	"testing"

	"github.com/recurve-go/recurve/world"
)

func TestBoundary(t *testing.T) {
	boundary := world.Boundary(func(path string) string {
		if path == "" || path[0] == '/' {
			t.Errorf("the predicate is asked about %q, which is no path of a tree", path)
		}
		if top, _, _ := strings.Cut(path, "/"); top == ".recurve" || top == "Deploy" {
			return "it is protected"
		}
		return ""
	})
	file := func(path string) world.File { return world.File{Path: path, Mode: "100644"} }
	add := func(path string) world.Change { return world.Change{Path: path, New: file(path)} }
	remove := func(path string) world.Change { return world.Change{Path: path, Old: file(path)} }
	link := func(path, target string) world.Change {
		return world.Change{Path: path, New: world.File{Path: path, Mode: "120000"}, Target: target}
	}
	base := world.Files{file("Deploy/run"), file("Makefile"), file("caf\u00e9"), file("src/a")}
	for want, cases := range map[string][][]world.Change{
		"": {
			{add("src/b")}, {add("a..b")}, {add(".gitignore")}, {add("\xff")}, {link("src/l", "../Makefile")}, {link("l", "./src/")}, {link("l", "src/.")},
			{add("new/b")},
			{remove("Makefile"), add("makefile")}, {remove("src/a"), add("Src/a")}, {remove("src/a"), add("src")},
		},
		"protected": {
			{add(".recurve/x")}, {remove("Deploy/run")}, {add(".Recurve/x")}, {add("deploy/new")},
			{link("l", ".recurve")}, {link("src/l", "../.RECURVE/x")}, {link("l", "DEPLOY")}, {link(".recurve/l", "../Makefile")},
		},
		"outside": {
			{add("../x")}, {add("/x")}, {add("src/../.recurve/x")}, {add("src/.GIT/config")},
			{link("l", "/etc")}, {link("src/l", "../..")}, {link("l", "other/../x")}, {link("l", ".git")},
		},
		"letter case": {{add("makefile")}, {add("cafe\u0301")}, {add("n"), add("N")}, {add("σ"), add("ς")}},
	} {
		for _, changes := range cases {
			got := boundary.Crossings(base, changes)
			if want == "" && len(got) > 0 || want != "" && (len(got) != 1 || !strings.Contains(got[0].Why, want)) {
				t.Errorf("%+v: got %v, want %q", changes, got, want)
			}
		}
	}
}

func TestACrossingSaysWhere(t *testing.T) {
	for want, crossing := range map[string]world.Crossing{
		"a.go may not be changed: why": {Path: "a.go", Rule: world.RuleBoundary, Why: "why"},
		"a.go:1: why (skip)":           {Path: "a.go", Line: 1, Rule: "skip", Why: "why"},
	} {
		if got := crossing.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
