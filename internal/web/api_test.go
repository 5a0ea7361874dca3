package web_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/samber/lo"
)

func TestOnlyTheOwnerGetsIn(t *testing.T) {
	r := newRig(t, "shell")
	u := r.ui()
	r.has(u.origin, "http://127.0.0.1:")
	for _, u.token = range []string{"", u.code} {
		for path, body := range ownersRoutes {
			r.expect(u, http.StatusUnauthorized, path, body)
		}
	}
	trade := `{"code":"` + u.code + `"}`
	r.expect(u, http.StatusUnauthorized, "/api/session", `{"code":""}`)
	r.expect(u, http.StatusUnauthorized, "/api/session", `{"code":"GUESS"}`)
	r.expect(u, http.StatusForbidden, "/api/session", trade, "Origin", "http://127.0.0.1:1")
	r.expect(u.enter(), http.StatusOK, "/api/story", "", "Origin", u.origin)

	// A replayed link neither gets in nor locks the owner out.
	r.expect(u, http.StatusUnauthorized, "/api/session", trade)
	r.expect(u, http.StatusUnauthorized, "/api/session", `{"code":""}`)
	r.expect(u, http.StatusOK, "/api/story", "")

	port := u.origin[strings.LastIndex(u.origin, ":"):]
	for _, path := range []string{"/", "/api/story"} {
		for _, header := range [][]string{{"Host", "rebound.example" + port}, {"Host", "localhost" + port}, {"Origin", "null"}, {"Origin", "http://127.0.0.1:1"}} {
			r.expect(u, http.StatusForbidden, path, "", header...)
		}
	}
	page, text := u.call("/", "")
	r.has(fmt.Sprint(page.Header), "default-src 'none'; script-src 'sha256-", "frame-ancestors 'none'", "no-store", "nosniff")
	r.lacks(fmt.Sprint(page.Header)+text, "unsafe-", "Set-Cookie", u.token)

	u.pressEnter()
	r.expect(u, http.StatusUnauthorized, "/api/story", "")
	r.expect(u.enter(), http.StatusOK, "/api/story", "")
}

func TestNoLinkForAFileOrAJob(t *testing.T) {
	r := newRig(t, "shell")
	name, cmd := filepath.Join(r.work, "out"), r.command("ui")
	file := lo.Must(os.Create(name))
	defer file.Close()
	cmd.Stdout, cmd.Stderr = file, file
	_ = cmd.Run()
	r.has(string(lo.Must(os.ReadFile(name))), "would be written to a file")
	r.env = append(r.env, "RECURVE_ROLE=builder")
	r.has(r.recurve(2, "ui", "--json"), "only the owner")
}

func TestNothingRunsUnasked(t *testing.T) {
	r := newRig(t, "shell")
	r.flags = []string{"--no-sandbox"} // so that a command can leave a mark
	mark := filepath.Join(r.work, "mark")
	lo.Must0(os.WriteFile(filepath.Join(r.dir, ".recurve/recurve.yaml"), []byte("version: 1\nsetup: echo setup >>"+mark+"\n"), 0o644))
	r.recurve(0, "approve", "--yes")
	lo.Must0(os.Remove(mark))
	before, u := r.log(), r.ui().enter()

	r.expect(u, http.StatusOK, "/api/add", `{"id":"A1","says":"It is added.","run":"echo added >>`+mark+`; false"}`)
	r.expect(u, http.StatusOK, "/api/draft", `{"id":"D1","says":"It is drafted.","run":"echo draft >>`+mark+`; false"}`)
	for _, path := range []string{"/", "/api/pulse", "/api/story", "/api/checkout"} {
		r.expect(u, http.StatusOK, path, "")
	}
	r.expect(u, http.StatusMethodNotAllowed, "/api/sense", "")
	if _, err := os.Stat(mark); err == nil || r.log() != before {
		t.Fatal("something ran before the owner asked")
	}
	standings := func() string {
		return r.expect(u, http.StatusOK, "/api/checkout", "").Get("claims.#.[id,status,unapproved]").Raw
	}
	r.has(standings(), `["G1","STALE"]`, `["A1","STALE",true]`)

	r.has(r.expect(u, http.StatusOK, "/api/sense", "{}").Raw, `"open":2`)
	r.recurve(0, "matrix", "--fresh")
	r.has(string(lo.Must(os.ReadFile(mark))), "added")
	r.lacks(string(lo.Must(os.ReadFile(mark))), "draft")
	r.has(r.expect(u, http.StatusOK, "/api/checkout", "").Get("drafts").Raw, "D1")
	r.expect(u, http.StatusOK, "/api/drop", `{"id":"D1"}`)
	r.has(r.expect(u, http.StatusOK, "/api/checkout", "").Raw, `"drafts":[]`)
	r.has(standings(), `["A1","RED",true]`)
	r.has(r.recurve(2, "run", "--let-sleep", "--json", "--agent", "true"), "not committed")
}

func TestBadRequests(t *testing.T) {
	r := newRig(t, "shell")
	blocked := []string{"run", "--let-sleep", "--yes", "--agent", `touch made; echo '{"status": "blocked", "reason": "May I?"}'`}
	r.recurve(2, blocked...)
	r.recurve(2, blocked...)
	u := r.ui().enter()
	last, before := r.expect(u, http.StatusOK, "/api/story", "").Get("report.run").Raw, r.log()
	for _, c := range []struct{ path, body, says string }{
		{"/api/answer", `{"run":1,"question":1,"choice":"approve"}`, "run 1 is not the last"},
		{"/api/answer", `{"run":` + last + `,"question":1,"choice":"moot"}`, "is no choice"},
		{"/api/answer", `{"run":` + last + `,"question":9,"text":"So."}`, "has no question 9"},
		{"/api/stop", `{"run":` + last + `,"nwo":true}`, "unknown field"},
		{"/api/draft", `{"says":"` + strings.Repeat("x", 70<<10) + `"}`, "at most 64 KiB"},
		{"/api/add", `{"id":"G1","says":"Again.","run":"true"}`, "nothing was written"},
		{"/api/drop", `{"id":"../receipt"}`, "no proposal"},
		{"/api/draft", `{"id":"G2","says":"No check."}`, "has 0 checks"},
		{"/api/diff?run=1&seq=HEAD", "", "give the number"},
		{"/api/diff?run=1&seq=1", "", "ends no turn"},
		{"/api/story?run=nowhere", "", "has no run"},
		{"/api/export", `{"format":"pdf"}`, "is no format"},
	} {
		r.has(r.expect(u, http.StatusBadRequest, c.path, c.body).Get("error").Str, c.says)
	}
	r.has(r.expect(u, http.StatusConflict, "/api/pause", `{"run":`+last+`}`).Raw, "no run is working")
	if r.log() != before {
		t.Error("a refused request reached the log")
	}

	lo.Must0(os.WriteFile(filepath.Join(r.dir, ".git/recurve/evidence/log.jsonl"), []byte(strings.TrimSuffix(before, "\"}\n")+"0\"}\n"), 0o644))
	r.has(r.expect(u, http.StatusOK, "/api/story?run=1", "").Raw, `"headline":"unconfirmed"`, `"kind":"damaged-log"`)
	r.has(r.recurve(2, "report", "--html"), `"kind":"damaged-log"`)
}

func TestExportsAreThoseOfTheCommands(t *testing.T) {
	r := newRig(t, "shell")
	r.recurve(2, "report", "--html")
	r.recurve(0, "run", "--let-sleep", "--yes", "--agent", "touch made")
	u := r.ui().enter()
	for format, args := range map[string][]string{
		"html": {"report", "--html"}, "markdown": {"report", "--markdown"}, "json": {"report", "--json"}, "receipt": {"receipt", "--unsigned"},
	} {
		if _, got := u.call("/api/export", `{"format":"`+format+`"}`); strings.TrimSpace(got) != strings.TrimSpace(r.recurve(0, args...)) {
			t.Errorf("the export as %s is not what %s prints:\n%s", format, args, lo.Ellipsis(got, 500))
		}
	}
}
