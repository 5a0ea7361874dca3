package job

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/paths"
)

// Under the home folder: what no job sees, and what only agents see.
var (
	keys = []string{
		".ssh", ".gnupg", ".aws", ".azure", ".kube", ".docker", ".netrc", ".git-credentials", ".pypirc",
		".password-store", ".vault-token", ".cargo/credentials.toml", ".config/gh", ".config/gcloud", ".local/share/keyrings",
	}
	logins = []string{".claude", ".claude.json", ".codex", ".gemini", ".aider", ".aider.conf.yml", ".local/share/opencode"}
)

type mode int

const (
	hidden mode = iota
	readOnly
	writable
	throwaway // an overlay; a socket below it no longer leads to its server
	linked    // a symbolic link to source
)

type mount struct {
	mode       mode
	source, at string
}

// A view is the part of the sandbox's file system that is the same for every job.
type view struct {
	base, logins []mount
	mountPoints  []string
}

func newView() view {
	v := view{mountPoints: mountPoints()}
	home, _ := os.UserHomeDir()
	v.base = hide("/run", "/var/tmp")
	// Name servers, and on NixOS every program, are found through /run.
	for _, name := range []string{"/etc/resolv.conf", "/run/current-system"} {
		if real := resolve(name); strings.HasPrefix(real, "/run/") {
			v.base = append(v.base, mount{readOnly, real, real})
		} else if real != "" && strings.HasPrefix(name, "/run/") {
			v.base = append(v.base, mount{readOnly, real, name})
		}
	}
	var roots []string
	for _, dir := range slices.Sorted(slices.Values([]string{resolve("/tmp"), resolve(os.TempDir()), resolve(home)})) {
		if len(dir) > 1 && !slices.ContainsFunc(roots, func(root string) bool { return paths.Within(dir, root) }) {
			roots = append(roots, dir)
			v.base = append(v.base, v.throwaway(dir, dir)...)
		}
	}
	// A read-only mount does not stop a connection, so each other socket is covered.
	for _, name := range sockets() {
		if real := resolve(name); real != "" && !paths.Within(real, "/dev") && innermost(v.base, real).mode == readOnly {
			v.base = append(v.base, hide(real)...)
		}
	}
	for _, name := range keys {
		v.base = append(v.base, hide(filepath.Join(home, name))...)
	}
	for _, name := range loginPaths(home) {
		v.logins = append(v.logins, hide(name)...)
	}
	return v
}

// mounts lists a job's mounts, each after those that it lies inside.
func (v view) mounts(j Job) []mount {
	all := v.loginMounts(j, slices.Concat(v.base, hide(j.Tree.Hide...)))
	switch {
	case j.Tree.ReadOnly:
		all = append(all, mount{readOnly, j.Tree.Dir, j.Tree.At})
	case j.Tree.Keep:
		all = append(all, mount{writable, j.Tree.Dir, j.Tree.At})
	case j.Tree.Dir != "":
		all = append(all, mount{throwaway, j.Tree.Dir, j.Tree.At})
	}
	for name, source := range j.Tree.Borrow {
		all = append(all, v.throwaway(source, filepath.Join(j.Tree.At, name))...)
	}
	for how, names := range [...][]string{readOnly: j.Read, writable: j.Write, throwaway: j.Scratch} {
		for _, name := range names {
			all = append(all, v.show(mode(how), name, all)...)
		}
	}
	visited := []string{j.Tree.At}
	for _, b := range j.Brought {
		all, visited = append(all, mount{lo.Ternary(b.Scratch, throwaway, readOnly), b.Source, b.At}), append(visited, b.At)
	}
	all = append(room(all, visited), all...)
	slices.SortStableFunc(all, byDepth)
	return all
}

func byDepth(a, b mount) int { return cmp.Compare(a.depth(), b.depth()) }

func (m mount) depth() int { return strings.Count(strings.TrimSuffix(m.at, "/"), "/") }

// show returns the mounts that add a path to those already there.
func (v view) show(how mode, name string, there []mount) []mount {
	source := resolve(name)
	if source == "" {
		return nil
	}
	// A link inside a hidden folder is gone, so its target takes its place.
	at := filepath.Join(resolve(filepath.Dir(name)), filepath.Base(name))
	if innermost(there, at).mode != hidden {
		at = source
	}
	switch outer := innermost(there, at); {
	case how != throwaway:
		return []mount{{how, source, at}}
	case outer.mode == throwaway && outer.source == outer.at:
		return nil // it is in a throwaway copy already
	}
	return v.throwaway(source, at)
}

// innermost finds the mount that decides what a job sees at name.
func innermost(mounts []mount, name string) mount {
	found := mount{readOnly, "/", ""}
	for _, m := range mounts {
		if paths.Within(name, m.at) && byDepth(m, found) >= 0 {
			found = m
		}
	}
	return found
}

// throwaway mounts a copy of a folder. The kernel refuses an overlay on a
// folder with mounts inside, so such a folder is rebuilt from its entries.
func (v view) throwaway(source, at string) []mount {
	if !slices.ContainsFunc(v.mountPoints, func(point string) bool { return point != source && paths.Within(point, source) }) {
		return []mount{{throwaway, source, at}}
	}
	mounts := []mount{{hidden, "", at}}
	entries, _ := os.ReadDir(source)
	for _, entry := range entries {
		from, to := resolve(filepath.Join(source, entry.Name())), filepath.Join(at, entry.Name())
		switch info, err := os.Stat(from); {
		case err != nil:
		case entry.IsDir() && readable(from):
			mounts = append(mounts, v.throwaway(from, to)...)
		case info.Mode().IsRegular() && !slices.Contains(keys, entry.Name()):
			mounts = append(mounts, mount{readOnly, from, to})
		}
	}
	return mounts
}

func hide(names ...string) []mount {
	var mounts []mount
	for _, name := range names {
		real := resolve(name)
		if info, err := os.Stat(real); err == nil && info.IsDir() {
			mounts = append(mounts, mount{hidden, "", real})
		} else if err == nil {
			mounts = append(mounts, mount{readOnly, os.DevNull, real})
		}
	}
	return mounts
}

// resolve follows links, and returns "" for a path that does not exist.
func resolve(name string) string {
	real, err := filepath.EvalSymlinks(name)
	if err != nil || !filepath.IsAbs(real) {
		return ""
	}
	return real
}

func readable(dir string) bool {
	f, err := os.Open(dir)
	return err == nil && f.Close() == nil
}

func mountPoints() []string {
	table, _ := os.ReadFile("/proc/self/mounts")
	unescape := strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`)
	var points []string
	for line := range strings.Lines(string(table)) {
		if fields := strings.Fields(line); len(fields) > 1 {
			points = append(points, unescape.Replace(fields[1]))
		}
	}
	return points
}

// sockets lists the named sockets that are open on the machine.
func sockets() []string {
	table, _ := os.ReadFile("/proc/net/unix")
	var names []string
	for line := range strings.Lines(string(table)) {
		if _, name, ok := strings.Cut(strings.TrimSuffix(line, "\n"), " /"); ok {
			names = append(names, "/"+name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
