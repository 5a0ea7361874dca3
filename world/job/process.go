package job

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/recurve-go/recurve/internal/system"
	"github.com/recurve-go/recurve/internal/text"
)

// A launch is a job made into a process.
type launch struct {
	cmd *exec.Cmd
	// reap runs when the process has ended, and returns when its descendants have.
	reap func()
	// fence asks that the process be cut off from the abstract sockets of the machine.
	fence bool
}

// run is the life of a process, with or without a sandbox around it.
func run(ctx context.Context, j Job, prepare func(Job) (launch, error)) (Result, error) {
	if err := system.Check(); err != nil {
		return Result{}, err
	}
	j, out, err := withOut(j)
	if err != nil {
		return Result{}, err
	}
	if out != "" {
		defer os.RemoveAll(out)
	}
	l, err := prepare(j)
	if err != nil {
		return Result{}, err
	}
	output := &text.Excerpt{Max: MaxOutput}
	var sink io.Writer = output
	if j.Watch != nil {
		sink = io.MultiWriter(output, j.Watch)
	}
	var result Result
	var waited sync.WaitGroup
	waited.Go(func() { result, err = l.wait(ctx, j, sink) })
	waited.Wait()
	result.Output = output.String()
	if out != "" {
		result.Files = collect(out)
	}
	return result, errors.Join(err, ctx.Err())
}

// drainTime bounds the wait for a pipe that an escaped descendant still holds open.
const drainTime = time.Second

func (l launch) wait(ctx context.Context, j Job, sink io.Writer) (Result, error) {
	// Linux sends the parent-death signal when the starting thread ends.
	runtime.LockOSThread()
	if l.fence {
		fenceThread() // for good: the thread stays locked, and so ends with this goroutine
	} else {
		defer runtime.UnlockOSThread()
	}

	// With a pipe of our own, Wait returns when the process ends, whoever else holds the pipe.
	reader, writer, err := os.Pipe()
	if err != nil {
		return Result{}, err
	}
	defer reader.Close()
	cmd := l.cmd
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = writer, writer, drainTime
	if j.Stdin != "" {
		cmd.Stdin = strings.NewReader(j.Stdin)
	}
	system.Detach(cmd)
	dieWithParent(cmd.SysProcAttr)
	start := time.Now()
	err = cmd.Start()
	for _, file := range append(cmd.ExtraFiles, writer) {
		_ = file.Close()
	}
	if err != nil {
		l.reap()
		return Result{}, err
	}
	if j.Started != nil {
		j.Started()
	}
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		_, _ = io.Copy(sink, reader)
	}()

	limited := ctx
	if j.Limit > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, j.Limit)
		defer cancel()
	}
	spare := context.AfterFunc(limited, func() { _ = system.KillGroup(cmd) })
	_ = cmd.Wait() // the state below says how it ended
	result := Result{TimedOut: !spare(), Exit: exitCode(cmd.ProcessState), Duration: time.Since(start)}
	_ = system.KillGroup(cmd)
	l.reap()
	_ = reader.SetReadDeadline(time.Now().Add(drainTime))
	<-drained
	return result, nil
}

func exitCode(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}
