// Package web is the page of `recurve ui`, its JSON API, and the same page as one file.
// It decides nothing: each route makes the call that a command would.
package web

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/recurve-go/recurve/internal/project"
)

// A Server serves one repository to its owner.
type Server struct {
	// Entered, if set, is called when a link is used.
	Entered func()

	options   project.Options
	listener  net.Listener
	keys      keys
	parsed    project.Parsed
	pulse     func() string
	measuring sync.Mutex
}

// Listen takes a port of 127.0.0.1, or a free one for 0. The name localhost would not do: an agent could take the same port of ::1.
func Listen(ctx context.Context, port uint16, options project.Options) (*Server, error) {
	s := &Server{options: options}
	p, err := project.Open(ctx, options)
	if err != nil {
		return nil, err
	}
	defer p.Close()
	if err := p.RequireOwner(); err != nil {
		return nil, err
	}
	s.pulse = p.Pulse()
	if s.listener, err = net.Listen("tcp4", fmt.Sprint("127.0.0.1:", port)); err != nil {
		return nil, fmt.Errorf("%w; name another --port, or leave it out for a free one", err)
	}
	return s, nil
}

func (s *Server) host() string   { return s.listener.Addr().String() }
func (s *Server) origin() string { return "http://" + s.host() }

// Link returns an address that opens the page once. Earlier links, and pages that they opened, no longer work.
func (s *Server) Link() string { return s.origin() + "/#code=" + s.keys.newCode(time.Now()) }

// Serve returns when the context has ended, and with it every check that the page started.
func (s *Server) Serve(ctx context.Context) error {
	const patience = 10 * time.Second
	server := &http.Server{
		Handler: s.guard(s.routes()), BaseContext: func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: patience, IdleTimeout: time.Minute, MaxHeaderBytes: 64 << 10,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(s.listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	// Shutdown would wait for the spare connections that a browser opens.
	err := server.Close()
	s.measuring.Lock()
	defer s.measuring.Unlock()
	return err
}

// guard turns away other sites' pages, and all but the owner from the API.
func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for _, header := range [][2]string{
			{"Cache-Control", "no-store"}, // a browser's cache is on disk
			{"Content-Security-Policy", "default-src 'none'; sandbox"},
			{"Cross-Origin-Opener-Policy", "same-origin"},
			{"Cross-Origin-Resource-Policy", "same-origin"},
			{"Referrer-Policy", "same-origin"},
			{"X-Content-Type-Options", "nosniff"},
		} {
			w.Header().Set(header[0], header[1])
		}
		origin := r.Header.Get("Origin")
		token, bearer := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
		switch open := r.URL.Path == "/" || r.URL.Path == sessionPath; {
		case r.Host != s.host():
			refuse(w, http.StatusForbidden, errors.New("this server answers only as "+s.origin()))
		case origin != "" && origin != s.origin():
			refuse(w, http.StatusForbidden, errors.New("no other site's page may call this server"))
		case !open && (!bearer || !s.keys.admit(token)):
			refuse(w, http.StatusUnauthorized, errors.New("this needs the token of the latest link that `recurve ui` printed"))
		default:
			next.ServeHTTP(w, r)
		}
	})
}
