package main

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"sync"
)

// A tape records what an agent prints, which is what a preset's rules are written from.
// It listens on loopback, since no file that is written in the sandbox lasts.
type tape struct {
	net.Listener
	done   sync.WaitGroup
	output bytes.Buffer
}

func newTape() (*tape, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	t := &tape{Listener: listener}
	t.done.Go(func() {
		for conn, err := t.Accept(); err == nil; conn, err = t.Accept() {
			_, _ = io.Copy(&t.output, conn)
			_ = conn.Close()
		}
	})
	return t, nil
}

func (t *tape) played() []byte {
	_ = t.Close()
	t.done.Wait()
	return t.output.Bytes()
}

// recorder is a script that starts the program, and copies its output to a tape.
func recorder(program string, tape net.Addr) []byte {
	return fmt.Appendf(nil, "#!/bin/bash\nset -o pipefail\n%q \"$@\" 2>&1 | tee >(cat >/dev/tcp/127.0.0.1/%d)\n", program, tape.(*net.TCPAddr).Port)
}
