package web

import (
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/account"
	"github.com/recurve-go/recurve/internal/project"
)

const sessionPath = "/api/session"

// routes is the API of docs/ui.md. No GET runs a check or changes anything.
func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", livePage())
	mux.HandleFunc("POST "+sessionPath, s.enter)
	mux.HandleFunc("GET /api/pulse", s.awaitChange)
	mux.HandleFunc("GET /api/story", s.api("story", story))
	mux.HandleFunc("GET /api/diff", s.api("diff", candidate))
	mux.HandleFunc("GET /api/checkout", s.api("checkout", checkout))
	mux.HandleFunc("POST /api/answer", s.api("answer", answer))
	mux.HandleFunc("POST /api/pause", s.api("pause", pause))
	mux.HandleFunc("POST /api/stop", s.api("stop", stop))
	mux.HandleFunc("POST /api/draft", s.api("draft", draft))
	mux.HandleFunc("POST /api/add", s.api("add", add))
	mux.HandleFunc("POST /api/drop", s.api("drop", drop))
	mux.HandleFunc("POST /api/export", s.inProject(export))
	mux.HandleFunc("POST /api/sense", s.alone(s.api("sense", measure)))
	mux.HandleFunc("POST /api/explore", s.alone(s.api("explore", explore)))
	return mux
}

func (s *Server) enter(w http.ResponseWriter, r *http.Request) {
	given, err := body[struct{ Code string }](r)
	if err != nil {
		fail(w, err)
		return
	}
	token, ok := s.keys.trade(given.Code, time.Now())
	if !ok {
		refuse(w, http.StatusUnauthorized, errors.New("this link has been used, or is too old"))
		return
	}
	if s.Entered != nil {
		s.Entered()
	}
	reply(w, http.StatusOK, "session", map[string]string{"token": token})
}

// awaitChange is a long poll. Server-sent events and WebSockets cannot carry the token in a header.
func (s *Server) awaitChange(w http.ResponseWriter, r *http.Request) {
	const every, longest = 200 * time.Millisecond, 25 * time.Second
	pulse, tick := s.pulse(), time.Tick(every)
	for end := time.Now().Add(longest); pulse == r.URL.Query().Get("after") && time.Now().Before(end); pulse = s.pulse() {
		select {
		case <-r.Context().Done():
			fail(w, errors.New("the server is ending"))
			return
		case <-tick:
		}
	}
	reply(w, http.StatusOK, "pulse", map[string]string{"pulse": pulse})
}

func story(r *http.Request, p *project.Project) (any, error) {
	return account.Tell(r.Context(), p, r.URL.Query().Get("run"))
}

func candidate(r *http.Request, p *project.Project) (any, error) {
	run, runErr := strconv.Atoi(r.URL.Query().Get("run"))
	seq, seqErr := strconv.Atoi(r.URL.Query().Get("seq"))
	if runErr != nil || seqErr != nil {
		return nil, project.Usagef("give the number of a `run`, and a `seq` from its timeline")
	}
	return account.Candidate(r.Context(), p, run, seq)
}

func checkout(r *http.Request, p *project.Project) (any, error) {
	return account.WorkTree(r.Context(), p)
}

func measure(r *http.Request, p *project.Project) (any, error) {
	m, err := p.Survey(r.Context())
	return lo.FromPtr(m).Vector, err
}

func explore(r *http.Request, p *project.Project) (any, error) { return p.Explore(r.Context()) }
