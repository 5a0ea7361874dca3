//go:build linux

// Package rig starts a real Temporal server and workers on loopback, for tests and benchmarks.
package rig

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/samber/lo"
)

// A Process is a program that runs until it is told to stop.
type Process struct {
	*exec.Cmd
	log   string
	ended chan struct{}
}

// Start returns once the program has printed ready. Its output goes to a new file in dir.
func Start(cmd *exec.Cmd, dir, ready string) (*Process, error) {
	log, err := os.CreateTemp(dir, "log-")
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} // a test that panics leaves nothing running
	p, started := &Process{cmd, log.Name(), make(chan struct{})}, make(chan error)
	go func() {
		runtime.LockOSThread() // that signal comes when this thread ends
		started <- cmd.Start()
		_ = cmd.Wait()
		close(p.ended)
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	if !Await(func() bool { return p.Ended() || strings.Contains(p.Log(), ready) }) || p.Ended() {
		p.Kill()
		return nil, fmt.Errorf("%s did not start: %s", cmd, p.Log())
	}
	return p, nil
}

// Log is what it has printed.
func (p *Process) Log() string { return string(lo.Must(os.ReadFile(p.log))) }

// Ended reports whether it is dead.
func (p *Process) Ended() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

// Kill gives it no time to tidy up.
func (p *Process) Kill() { _ = p.Process.Kill(); <-p.ended }

// Stop interrupts it first, since only a process that exits leaves a trace of what it ran.
func (p *Process) Stop() {
	_ = p.Process.Signal(os.Interrupt)
	defer time.AfterFunc(10*time.Second, p.Kill).Stop()
	<-p.ended
}

// Await reports whether a condition comes true within two minutes.
func Await(condition func() bool) bool {
	for start := time.Now(); time.Since(start) < 2*time.Minute; time.Sleep(20 * time.Millisecond) {
		if condition() {
			return true
		}
	}
	return false
}

// Running counts the processes whose command line starts with one word and has the others.
func Running(first string, others ...string) int {
	return lo.CountBy(lo.Must(filepath.Glob("/proc/[0-9]*/cmdline")), func(name string) bool {
		line, _ := os.ReadFile(name)
		return bytes.HasPrefix(line, []byte(first)) && lo.EveryBy(others, func(word string) bool { return bytes.Contains(line, []byte(word)) })
	})
}

// FreePort finds one on loopback.
func FreePort() string {
	listener := lo.Must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
}

// A Server is `temporal server start-dev`, with its database in a file.
type Server struct {
	*Process
	Address string
	dir     string
}

// NewServer starts one.
func NewServer(dir string) (*Server, error) {
	s := &Server{Address: "127.0.0.1:" + FreePort(), dir: dir}
	return s, s.Start()
}

// Start starts it again after it has been killed.
func (s *Server) Start() (err error) {
	host, port, _ := net.SplitHostPort(s.Address)
	for range 3 { // another process may take one of the ports that it picks for itself
		cmd := exec.Command("temporal", "server", "start-dev", "--headless", "--ip", host, "--port", port, "--db-filename", filepath.Join(s.dir, "temporal.db"))
		cmd.Env = []string{"HOME=" + s.dir}
		if s.Process, err = Start(cmd, s.dir, "Server:"); err == nil || errors.Is(err, exec.ErrNotFound) {
			break
		}
	}
	return err
}
