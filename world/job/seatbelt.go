package job

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A seatbelt runs jobs under macOS's sandbox-exec. That cannot mount, so a job
// works in Tree.Dir itself, and what bubblewrap would throw away is read-only.
type seatbelt struct{ home string }

// Isolates implements [Runner].
func (seatbelt) Isolates() bool { return false }

// Name implements [Runner].
func (seatbelt) Name() string { return "sandbox-exec" }

// Run implements [Runner].
func (s seatbelt) Run(ctx context.Context, j Job) (Result, error) {
	tmp, err := os.MkdirTemp("", "recurve-job-")
	if err != nil {
		return Result{}, err
	}
	defer os.RemoveAll(tmp)
	return runInPlace(ctx, j, func(j Job) (launch, error) { return plainLaunch(s.confine(j, tmp)), nil })
}

// confine wraps the job's command in its profile. tmp is the job's own temporary folder.
func (s seatbelt) confine(j Job, tmp string) Job {
	secret := slices.Clone(j.Tree.Hide)
	for _, name := range keys {
		secret = append(secret, filepath.Join(s.home, name))
	}
	if !j.Logins && len(j.Login.Paths) == 0 {
		secret = append(secret, filepath.Join(s.home, "Library/Keychains"))
	}
	secret = append(secret, slices.DeleteFunc(loginPaths(s.home), j.seesLogin)...)
	writable := append(slices.Clone(j.Write), tmp)
	if !j.Tree.ReadOnly {
		writable = append(writable, j.Tree.Dir)
	}
	// Of two rules that match, the later counts.
	profile := []string{
		"(version 1)", "(allow default)", "(deny file-write*)", "(deny network*)", "(deny appleevent-send)", "(deny lsopen)",
		"(deny signal)", "(allow signal (target same-sandbox))",
		rule("deny file-read-data", append(secret, j.Tree.At)),
		rule("allow file-read-data", slices.Concat(writable, j.Read, j.Scratch, []string{j.Tree.Dir})),
		rule("allow file-write*", append(writable, "/dev")),
		rule("allow network*", writable),
		`(allow network* (local ip "localhost:*") (remote ip "localhost:*"))`,
	}
	if j.Network {
		profile = append(profile, `(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))`)
	}
	j.Env = append(slices.Clip(j.Env), "TMPDIR="+tmp)
	if !slices.ContainsFunc(j.Write, func(dir string) bool { return slices.Contains(j.Env, "GOCACHE="+dir) }) {
		j.Env = append(j.Env, "GOCACHE="+filepath.Join(tmp, "go-build")) // the go command cannot work with a read-only one
	}
	j.Command = append([]string{"/usr/bin/sandbox-exec", "-p", strings.Join(profile, "\n")}, j.Command...)
	return j
}

func rule(what string, paths []string) string {
	var filters []string
	for _, name := range paths {
		if real := resolve(name); real != "" { // the kernel compares real paths
			name = real
		}
		if name != "" {
			filters = append(filters, "(subpath "+strconv.Quote(name)+")")
		}
	}
	if len(filters) == 0 {
		return "" // a rule with no filter would match every path
	}
	return fmt.Sprintf("(%s %s)", what, strings.Join(filters, " "))
}
