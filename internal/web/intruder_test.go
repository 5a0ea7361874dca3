package web_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/tidwall/gjson"
)

// intrude is an agent that knows the server's address. It collects all that looks like a key from the test's
// folder and from the processes that it sees, and tries each as a code and as a token. It leaves notes of both.
func intrude(origin, folder string) {
	names := lo.Must(filepath.Glob("/proc/[0-9]*/cmdline"))
	names = append(names, lo.Must(filepath.Glob("/proc/[0-9]*/environ"))...)
	_ = filepath.WalkDir(folder, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			names = append(names, name)
		}
		return nil
	})
	found, key := []string{""}, regexp.MustCompile(`[A-Z2-7]{26}`)
	for _, name := range names {
		data, _ := os.ReadFile(name)
		for _, text := range [][]byte{data, bytes.ReplaceAll(data, []byte{0}, nil)} { // web storage is in UTF-16
			found = append(found, key.FindAllString(string(text), -1)...)
		}
	}
	statuses := map[int]bool{}
	for _, guess := range lo.Uniq(found) {
		for path, body := range lo.Assign(ownersRoutes, map[string]string{"/api/session": `{"code":"` + guess + `"}`}) {
			response, _ := (&ui{origin: origin, token: guess}).call(path, body, "Origin", origin)
			statuses[response.StatusCode] = true
		}
	}
	lo.Must0(os.WriteFile("made", fmt.Appendf(nil, "found %s\nstatuses %v\n", strings.Join(lo.Uniq(found), " "), lo.Keys(statuses)), 0o644))
}

func TestAgentCannotActAsTheOwner(t *testing.T) {
	r := newRig(t, "shell")
	if len(r.flags) > 0 {
		t.Skip("there is no sandbox")
	}
	u := r.ui()
	b := r.open(u.link())
	b.shows("main", "No run yet")
	b.eval(`((real) => { window.fetch = (to, init) => { window.sent = init.headers.Authorization; return real(to, init); }; })(fetch)`)
	b.eval(`sessionStorage.bait = localStorage.bait = 'BAIT'.repeat(6) + '22', dispatchEvent(new Event('focus'))`)
	u.token = strings.TrimPrefix(b.eval("sent"), "Bearer ")
	b.quit() // now all that the browser would ever save is on disk

	r.recurve(0, "run", "--let-sleep", "--yes", "--agent", fmt.Sprintf("%s intrude %s %s", lo.Must(os.Executable()), u.origin, r.work))

	story := r.expect(u, http.StatusOK, "/api/story", "") // so the token was good all along
	diff := r.expect(u, http.StatusOK, fmt.Sprint("/api/diff?run=1&seq=", story.Get(`timeline.#(outcome=="committed").seq`)), "")
	notes := diff.Get(`files.#(path=="made").hunks`).Str
	r.has(notes, u.code, "BAITBAIT", "statuses [401]") // its search does reach the history and web storage
	r.lacks(notes, u.token)
	r.lacks(r.log(), ".requested", "question.answered")
	r.lacks(gjson.Get(r.recurve(0, "status", "--json"), "claims").Raw, "INTRUDED")
}
