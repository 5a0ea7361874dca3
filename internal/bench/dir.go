package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"
)

// A dir is a folder to run commands in.
type dir string

type outcome struct {
	stdout, stderr string
	exit           int
	took           time.Duration
}

func (d dir) command(argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = string(d)
	cmd.Env = append(cmd.Environ(), "GIT_AUTHOR_NAME=bench", "GIT_AUTHOR_EMAIL=bench@localhost", "GIT_COMMITTER_NAME=bench", "GIT_COMMITTER_EMAIL=bench@localhost")
	return cmd
}

func (d dir) run(argv ...string) outcome {
	var stdout, stderr bytes.Buffer
	cmd, start := d.command(argv...), time.Now()
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	lo.Must0(cmd.Start())
	_ = cmd.Wait()
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode(), time.Since(start)}
}

func (d dir) must(argv ...string) outcome {
	o := d.run(argv...)
	if o.exit != 0 {
		panic(fmt.Sprintf("%s: exit %d\n%s%s", strings.Join(argv, " "), o.exit, o.stdout, o.stderr))
	}
	return o
}

func (d dir) write(name, text string) {
	name = filepath.Join(string(d), name)
	lo.Must0(os.MkdirAll(filepath.Dir(name), 0o755))
	lo.Must0(os.WriteFile(name, []byte(text), 0o644))
}

func (d dir) read(name string) string {
	return string(lo.Must(os.ReadFile(filepath.Join(string(d), name))))
}

func (d dir) commit() {
	d.must("git", "add", "--all")
	d.must("git", "-c", "commit.gpgSign=false", "-c", "gc.auto=0", "commit", "--quiet", "--no-verify", "--allow-empty", "--message=bench")
}

func (d dir) contract(claims string) {
	d.write(".recurve/recurve.yaml", "version: 1\n")
	d.write(".recurve/claims/bench/claims.yaml", "claims:\n"+claims)
}

const everyTest = "  - {id: suite, kind: guard, says: The tests pass., test: ./...}\n"

func decode[T any](text string) T {
	var v T
	lo.Must0(json.Unmarshal([]byte(text), &v), text)
	return v
}

func median[T ~int64 | ~float64](values []T) T {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

func medianOf(n int, measure func() time.Duration) time.Duration {
	return median(lo.Times(n, func(int) time.Duration { return measure() }))
}

func ratio(work string, ours, theirs time.Duration, note string) {
	fmt.Printf("%-24s recurve %8.3fs  alternative %8.3fs  %6.1fx  %s\n", work, ours.Seconds(), theirs.Seconds(), theirs.Seconds()/ours.Seconds(), note)
}
