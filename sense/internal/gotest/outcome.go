package gotest

import (
	"sync"

	"github.com/recurve-go/recurve/sense/internal/runner"
)

// The words of package runner, which every file here speaks.
type (
	Verdict = runner.Verdict
	Outcome = runner.Outcome
	Result  = runner.Result
	Report  = runner.Report
	Rigour  = runner.Rigour
	Work    = runner.Work
)

// Their values.
const (
	Absent     = runner.Absent
	Passed     = runner.Passed
	Failed     = runner.Failed
	Skipped    = runner.Skipped
	Uncompiled = runner.Uncompiled
	Unbuilt    = runner.Unbuilt
	Crashed    = runner.Crashed
	TimedOut   = runner.TimedOut
	Flaky      = runner.Flaky

	Incremental = runner.Incremental
	Fresh       = runner.Fresh
	Final       = runner.Final
	Anew        = runner.Anew

	Builds = runner.Builds
)

type tally struct {
	mu sync.Mutex
	Work
}

func (t *tally) add(count *int, n int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	*count += n
}

// Work returns what the project's measurements have done so far.
func (p *Project) Work() Work { return p.work.Work }
