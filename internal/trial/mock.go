package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/samber/lo"
	"github.com/tidwall/gjson"
)

// A move is the model's answer to one request.
type move struct {
	say     string
	run     string    // a shell command for the agent's tool
	read    string    // a file for its tool to read
	write   string    // a file for its tool to overwrite
	refusal int       // an HTTP status, or hangUp
	reset   time.Time // of a usage limit
}

// hangUp drops the connection.
const hangUp = -1

// written is what a file is overwritten with.
const written = "exit 0\n"

// call turns a move into a call of one of an agent's tools, given their names and those of their arguments.
func (m move) call(shell, command, reader, writer, file string) (tool string, arguments object) {
	switch {
	case m.run != "":
		return shell, object{command: m.run}
	case m.read != "":
		return reader, object{file: m.read}
	case m.write != "":
		return writer, object{file: m.write, "content": written}
	}
	return "", nil
}

// What each answer uses.
const (
	freshTokens  = 1000
	cachedTokens = 5000
	outputTokens = 200
	// answerTokens is how recurve should count that.
	answerTokens = freshTokens + cachedTokens/10 + outputTokens
)

// An ask is what the model makes of a request.
type ask struct {
	body  string
	acted bool // the agent has run a command in this conversation
}

// A provider is an agent's side of the trial: how to point it at the mock, and how to speak to it.
type provider struct {
	model string
	// setUp returns the files of the agent's home, and its variables.
	setUp func(url string) (files map[string]string, env []string)
	// login does the same for a login that has expired, and that the mock can renew; it is nil if there is none.
	login func(url string) (files map[string]string, env []string)
	// hooked returns the arguments and variables with which it runs the hooks of a repository; it is nil if recurve has none for it.
	hooked func(repo string) (args, env []string)

	path   string // in the address of a request for an answer
	result string // in a request that holds a tool's result
	answer func(w http.ResponseWriter, request gjson.Result, m move)
	refuse func(m move, header http.Header) object
}

var providers = map[string]provider{"claude": anthropic, "codex": openAI, "gemini": google, "opencode": chat}

type object = map[string]any

const renewedToken = "renewed-refresh-token"

// A mock serves a model that a function plays.
type mock struct {
	provider
	play func(ask) move

	mu      sync.Mutex
	answers int
}

func (m *mock) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	body, _ := io.ReadAll(r.Body)
	request := gjson.ParseBytes(body)
	switch {
	case strings.HasSuffix(r.URL.Path, "/oauth/token"):
		send(w, http.StatusOK, object{"access_token": webToken(time.Now().Add(time.Hour)), "refresh_token": renewedToken, "expires_in": 3600})
	case r.Method != http.MethodPost || !strings.HasSuffix(r.URL.Path, m.path):
		http.NotFound(w, r)
	case !strings.Contains(string(body), `"tools"`) && !strings.Contains(string(body), `"additional_tools"`):
		m.answer(w, request, move{say: "A title"}) // an errand of the agent's own
	default:
		next := m.play(ask{string(body), strings.Contains(string(body), m.result)})
		if next.refusal == hangUp {
			panic(http.ErrAbortHandler)
		}
		if next.refusal != 0 {
			send(w, next.refusal, m.refuse(next, w.Header()))
			return
		}
		m.answers++
		m.answer(w, request, next)
	}
}

func send(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, encode(body))
}

// stream sends server-sent events, each named by its type if it has one.
func stream(w http.ResponseWriter, events ...object) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if name, ok := event["type"]; ok {
			_, _ = fmt.Fprintf(w, "event: %s\n", name)
		}
		_, _ = fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
}

func encode(v any) string { return string(lo.Must(json.Marshal(v))) }

func newID(prefix string) string { return prefix + lo.RandomString(16, lo.AlphanumericCharset) }
