package web_test

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/samber/lo"
	"github.com/tidwall/gjson"
	"golang.org/x/tools/txtar"

	"github.com/recurve-go/recurve/internal/cli"
	"github.com/recurve-go/recurve/internal/system"
	"github.com/recurve-go/recurve/world"
	"github.com/recurve-go/recurve/world/job"
)

// TestMain lets the test binary stand in for recurve, and for an agent.
func TestMain(m *testing.M) {
	switch lo.NthOrEmpty(os.Args, 1) {
	case "recurve":
		os.Exit(cli.Main(os.Args[2:]))
	case "intrude":
		intrude(os.Args[2], os.Args[3])
	default:
		os.Exit(m.Run())
	}
}

// A rig is a repository, and a user with a home of their own.
type rig struct {
	*testing.T
	work, dir, home string
	flags           []string
	env             []string
}

func newRig(t *testing.T, fixture string) *rig {
	work := lo.Must(filepath.EvalSymlinks(lo.Must(os.MkdirTemp("", "recurve-web-"))))
	t.Cleanup(func() { _ = system.RemoveAll(work) })
	r := &rig{T: t, work: work, dir: filepath.Join(work, fixture), home: filepath.Join(work, "home")}
	lo.Must0(os.Mkdir(r.home, 0o755))
	lo.Must0(os.CopyFS(r.dir, lo.Must(txtar.FS(lo.Must(txtar.ParseFile("testdata/"+fixture+".txtar"))))))
	lo.Must0(world.Create(t.Context(), r.dir, "Start"))
	caches := strings.Fields(string(lo.Must(exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output())))
	r.env = []string{
		"HOME=" + r.home, "RECURVE_HOME=" + filepath.Join(work, "recurve"), "PATH=" + os.Getenv("PATH"),
		"GOCACHE=" + caches[0], "GOMODCACHE=" + caches[1], "GOPROXY=off", "GOTOOLCHAIN=local", "GIT_CONFIG_NOSYSTEM=1",
		"GOCOVERDIR=" + os.Getenv("GOCOVERDIR"),
	}
	if _, err := job.Sandboxed(t.Context()); err != nil {
		r.flags = []string{"--no-sandbox"}
	}
	return r
}

func (r *rig) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(r.Context(), lo.Must(os.Executable()), append(append([]string{"recurve"}, r.flags...), args...)...)
	cmd.Dir, cmd.Env = r.dir, r.env
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	return cmd
}

// recurve runs a command, which must end with that code, and returns its stdout.
func (r *rig) recurve(exit int, args ...string) string {
	r.Helper()
	var stderr bytes.Buffer
	cmd := r.command(args...)
	cmd.Stderr = &stderr
	out, _ := cmd.Output()
	if cmd.ProcessState.ExitCode() != exit {
		r.Fatalf("recurve %s: %s, want exit %d\n%s%s", args, cmd.ProcessState, exit, out, &stderr)
	}
	return string(out)
}

func (r *rig) background(cmd *exec.Cmd) {
	lo.Must0(cmd.Start())
	r.Cleanup(func() { _ = cmd.Wait() })
}

func (r *rig) log() string {
	data, _ := os.ReadFile(filepath.Join(r.dir, ".git/recurve/evidence/log.jsonl"))
	return string(data)
}

// A ui is a running `recurve ui`.
type ui struct {
	origin, code, token string

	in  io.Writer
	out *bufio.Reader
}

func (r *rig) ui() *ui {
	cmd := r.command("ui", "--json")
	u := &ui{in: lo.Must(cmd.StdinPipe()), out: bufio.NewReader(lo.Must(cmd.StdoutPipe()))}
	r.background(cmd)
	u.readLink()
	return u
}

func (u *ui) readLink() {
	u.origin, u.code, _ = strings.Cut(gjson.Get(lo.Must(u.out.ReadString('\n')), "url").Str, "/#code=")
}

func (u *ui) link() string { return u.origin + "/#code=" + u.code }

func (u *ui) pressEnter() {
	lo.Must(io.WriteString(u.in, "\n"))
	u.readLink()
}

func (u *ui) enter() *ui {
	_, body := u.call("/api/session", `{"code":"`+u.code+`"}`)
	u.token = gjson.Get(body, "token").Str
	return u
}

// call makes a POST if there is a body. headers are names and values.
func (u *ui) call(path, body string, headers ...string) (*http.Response, string) {
	request := lo.Must(http.NewRequestWithContext(context.Background(), lo.Ternary(body == "", "GET", "POST"), u.origin+path, strings.NewReader(body)))
	request.Header.Set("Authorization", "Bearer "+u.token)
	for _, pair := range lo.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	request.Host = request.Header.Get("Host")
	response := lo.Must(http.DefaultClient.Do(request))
	defer response.Body.Close()
	return response, string(lo.Must(io.ReadAll(response.Body)))
}

func (r *rig) expect(u *ui, status int, path, body string, headers ...string) gjson.Result {
	r.Helper()
	response, answer := u.call(path, body, headers...)
	if response.StatusCode != status {
		r.Fatalf("%s %s %s: status %d, want %d\n%s", path, body, headers, response.StatusCode, status, answer)
	}
	return gjson.Parse(answer)
}

func (r *rig) has(text string, wanted ...string) {
	r.Helper()
	for _, part := range wanted {
		if !strings.Contains(text, part) {
			r.Errorf("%q is missing from:\n%s", part, lo.Ellipsis(text, 3000))
		}
	}
}

func (r *rig) lacks(text string, unwanted ...string) {
	r.Helper()
	for _, part := range unwanted {
		if before, _, found := strings.Cut(text, part); found {
			r.Errorf("%q is there, after %q", part, before[max(0, len(before)-200):])
		}
	}
}

// ownersRoutes is every route but the page and the session, each with a valid body for the first run of a log.
var ownersRoutes = map[string]string{
	"/api/pulse": "", "/api/story": "", "/api/diff?run=1&seq=2": "", "/api/checkout": "",
	"/api/answer": `{"run":1,"question":1,"choice":"approve"}`, "/api/pause": `{"run":1}`, "/api/stop": `{"run":1,"now":true}`,
	"/api/draft": `{"id":"INTRUDED","says":"So.","run":"true"}`, "/api/add": `{"id":"INTRUDED","says":"So.","run":"true"}`, "/api/drop": `{"id":"D1"}`,
	"/api/export": `{"format":"json"}`, "/api/sense": "{}", "/api/explore": "{}",
}
