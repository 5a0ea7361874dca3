package job_test

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/recurve-go/recurve/world/job"
)

// The test binary doubles as a client, for a job to run.
func TestMain(m *testing.M) {
	if address := os.Getenv("DIAL"); address != "" {
		if _, err := net.Dial("unix", address); err != nil {
			os.Exit(1)
		}
		return
	}
	m.Run()
}

func TestSocketsAreOutOfReach(t *testing.T) {
	home, err := os.MkdirTemp("", "home") // short, as a socket's path must be
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(home)
	t.Setenv("HOME", home)
	addresses := []string{home + "/agent.sock"}
	if job.FencesAbstractSockets() {
		addresses = append(addresses, "@"+home)
	}
	for _, address := range addresses {
		server, err := net.Listen("unix", address)
		if err != nil {
			t.Fatal(err)
		}
		defer server.Close()
		eachRunner(t, func(t *testing.T, r job.Runner) {
			j := shell(t, "")
			j.Command, j.Env, j.Network = []string{os.Args[0]}, []string{"DIAL=" + address}, true
			if result := run(t, r, j); result.Exit != map[bool]int{true: 1, false: 0}[r.Isolates()] {
				t.Errorf("%s: %s %s", address, result.Ending(), result.Output)
			}
		})
	}
}

func TestAuditListsAlteredFiles(t *testing.T) {
	eachSandbox(t, func(t *testing.T, r job.Runner) {
		j := shell(t, "set -e; echo new >edited; echo old >rewritten; touch touched added; rm removed; rm -r gone again; mkdir again; echo old >again/same")
		for _, name := range []string{"edited", "rewritten", "touched", "removed", "kept", "gone/file", "again/same", "again/lost"} {
			write(t, filepath.Join(j.Tree.Dir, name), "old\n")
		}
		j.Tree.Audit = true
		result := run(t, r, j)
		if got, want := slices.Compact(slices.Sorted(slices.Values(result.Changed))), "[again/lost edited gone/file removed]"; fmt.Sprint(got) != want {
			t.Errorf("altered %v, want %s; %s", got, want, result.Output)
		}
	})
}

func TestAReadOnlyTreeRefusesWrites(t *testing.T) {
	eachSandbox(t, func(t *testing.T, r job.Runner) {
		j := shell(t, "touch new")
		j.Tree.Keep, j.Tree.ReadOnly = true, true
		if result := run(t, r, j); result.OK() {
			t.Error("the write went through")
		}
	})
}

func TestSeatbeltProfile(t *testing.T) {
	check := job.Job{
		Tree:    job.Tree{Dir: "/cache/tree", At: `/Users/a/my "repo"`, Hide: []string{"/cache"}},
		Command: []string{"go", "vet"}, Env: []string{"GOCACHE=/build"}, Scratch: []string{"/build"},
	}
	agent, compile, prover := check, check, check
	agent.Network, agent.Logins, compile.Write, prover.Tree.ReadOnly = true, true, []string{"/build"}, true
	for name, c := range map[string]struct {
		job           job.Job
		holds, misses []string
	}{
		"check": {check,
			[]string{"(deny file-write*)\n(deny network*)", `(deny file-read-data (subpath "/cache") (subpath "/Users/a/.ssh")`, `"/Users/a/.codex"`, `"/Users/a/my \"repo\""))` + "\n(allow file-read-data",
				`(allow file-write* (subpath "/job") (subpath "/cache/tree") (subpath "/dev"))`, "GOCACHE=/job/go-build"},
			[]string{`"*:*"`}},
		"agent":   {agent, []string{`(remote ip "*:*")`, ".ssh"}, []string{".codex", "Keychains"}},
		"compile": {compile, []string{`(allow file-write* (subpath "/build")`}, []string{"go-build"}},
		"prover":  {prover, []string{`(allow file-write* (subpath "/job") (subpath "/dev"))`}, nil},
	} {
		confined := job.Confine("/Users/a", c.job, "/job")
		all := strings.Join(slices.Concat(confined.Command, confined.Env), " ")
		if !strings.HasPrefix(all, "/usr/bin/sandbox-exec -p (version 1)") || !slices.Equal(confined.Command[3:], check.Command) || strings.Count(all, "(") != strings.Count(all, ")") {
			t.Errorf("%s: %s", name, all)
		}
		for _, text := range slices.Concat(c.holds, c.misses) {
			if strings.Contains(all, text) != slices.Contains(c.holds, text) {
				t.Errorf("%s: wrong about %s in\n%s", name, text, all)
			}
		}
	}
}
