package web

import (
	"encoding/json"
	"errors"
	"net/http"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/document"
	"github.com/recurve-go/recurve/internal/project"
)

// A call is the body of a route that works in the repository. It returns the fields of its answer.
type call func(r *http.Request, p *project.Project) (any, error)

func (s *Server) api(kind string, do call) http.HandlerFunc {
	return s.inProject(func(w http.ResponseWriter, r *http.Request, p *project.Project) error {
		fields, err := do(r, p)
		if err == nil {
			reply(w, http.StatusOK, kind, fields)
		}
		return err
	})
}

// inProject opens the project afresh, as a command does. One that stayed open would show an old tree, and keep a run from pruning.
func (s *Server) inProject(do func(http.ResponseWriter, *http.Request, *project.Project) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		options := s.options
		if r.Method == http.MethodGet {
			options.Parsed = &s.parsed
		}
		p, err := project.Open(r.Context(), options)
		if err == nil {
			defer p.Close()
			err = do(w, r, p)
		}
		if err != nil {
			fail(w, err)
		}
	}
}

// alone is for routes that run checks.
func (s *Server) alone(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !s.measuring.TryLock() {
			fail(w, errors.New("a measurement is under way; wait for it"))
			return
		}
		defer s.measuring.Unlock()
		next(w, r)
	}
}

func reply(w http.ResponseWriter, status int, kind string, fields any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(document.Encode(kind, fields))
}

func refuse(w http.ResponseWriter, status int, err error) {
	reply(w, status, "error", map[string]string{"error": err.Error()})
}

func fail(w http.ResponseWriter, err error) {
	_, usage := errors.AsType[project.UsageError](err)
	if _, contract := errors.AsType[*claims.Error](err); usage || contract {
		refuse(w, http.StatusBadRequest, err)
	} else {
		refuse(w, http.StatusConflict, err)
	}
}

func body[T any](r *http.Request) (value T, err error) {
	const most = 64 << 10
	decoder := json.NewDecoder(http.MaxBytesReader(nil, r.Body, most))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&value); err != nil {
		return value, project.Usagef("the request is not understood (%w); send one JSON object of at most %d KiB", err, most>>10)
	}
	return value, nil
}
