// Package awake keeps the machine from sleeping.
package awake

import (
	"bytes"
	"fmt"
	"os/exec"
	"runtime"
	"time"

	"github.com/recurve-go/recurve/internal/system"
	"github.com/recurve-go/recurve/internal/text"
)

// Hold keeps the machine awake until release is called or this process dies. An error says why it cannot.
func Hold() (release func(), err error) {
	// The platform's tool holds for as long as cat runs, and cat ends with its input.
	cmd := exec.Command("systemd-inhibit", "--what=idle:sleep", "--who=recurve", "--why=A run is at work", "cat")
	if runtime.GOOS == "darwin" {
		cmd = exec.Command("caffeinate", "-i", "-s", "cat")
	}
	const patience = time.Second
	var said bytes.Buffer
	echoed, ended := make(signal, 1), make(chan struct{})
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = "/", echoed, &said, patience
	system.Detach(cmd)
	life, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return func() {}, err
	}
	_, _ = life.Write([]byte("\n"))
	go func() { _ = cmd.Wait(); close(ended) }()
	select {
	case <-ended:
		return func() {}, fmt.Errorf("%s ended with %s: %s", cmd.Args[0], cmd.ProcessState, text.Line(said.String()))
	case <-echoed:
	case <-time.After(patience):
	}
	return func() {
		_ = life.Close()
		select {
		case <-ended:
		case <-time.After(patience):
			_ = system.KillGroup(cmd)
		}
	}, nil
}

// A signal is a writer that says when it has been written to.
type signal chan struct{}

func (s signal) Write(p []byte) (int, error) {
	select {
	case s <- struct{}{}:
	default:
	}
	return len(p), nil
}
