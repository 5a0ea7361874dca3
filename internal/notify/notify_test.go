package notify_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/recurve-go/recurve/internal/notify"
)

func send(t *testing.T, target string, limit time.Duration, messages ...string) (failures []string) {
	n := notify.Target(target).Start(t.TempDir(), limit, func(err error) { failures = append(failures, err.Error()) })
	for _, message := range messages {
		n.Send(notify.Message{Event: "run.ended", Message: message})
	}
	n.Close()
	return failures
}

func TestWebhookGetsEachMessageInOrder(t *testing.T) {
	var got []string
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var body struct{ Message, Text string }
		if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
			t.Error(err)
		}
		got = append(got, body.Message, body.Text)
	}))
	defer server.Close()
	failures := send(t, server.URL, time.Minute, `"one"`, "<!here>")
	if want := []string{`"one"`, `"one"`, "<!here>", "&lt;!here&gt;"}; len(failures) > 0 || !slices.Equal(got, want) {
		t.Errorf("the webhook got %q, with the failures %q", got, failures)
	}
}

func TestFailuresDoNotShowTheURL(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/moved/s3cret":
			http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
		case "/dead/s3cret":
			panic(http.ErrAbortHandler)
		}
	}))
	defer server.Close()
	for _, path := range []string{"/moved/s3cret", "/dead/s3cret"} {
		if failures := send(t, server.URL+path, time.Minute, "news"); len(failures) != 1 || strings.Contains(failures[0], "s3cret") {
			t.Errorf("%s: the failures are %q", path, failures)
		}
	}
}

func TestHungCommandIsGivenUp(t *testing.T) {
	failures := send(t, "sleep 600", 20*time.Millisecond, slices.Repeat([]string{"news"}, 500)...)
	if len(failures) == 0 || !strings.Contains(failures[0], "did not finish") {
		t.Errorf("the failures are %q", failures)
	}
}
