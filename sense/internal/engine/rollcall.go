package engine

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/paths"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense/internal/runner"
	"github.com/recurve-go/recurve/world/job"
)

// A request is an invocation with the terms that it runs on.
type request struct {
	Invocation
	network bool
	limit   func(Pick) time.Duration
	longest time.Duration // of the tests' limits, if that outside them is not
	hurried []Pick        // tests whose limit may be well below that
	adapt   func(job.Job) job.Job
}

// run starts one process, and gives every test that it should have run a verdict, however it ended.
func (p *project) run(ctx context.Context, r request) (*session, error) {
	running, cancel := context.WithCancel(ctx)
	defer cancel()
	r.Secret = rand.Text()
	w := &watch{secret: []byte(r.Secret), limit: r.limit, cancel: cancel, pace: r.pace(), busy: map[Pick]time.Time{}}
	j := p.Job(r.Invocation)
	j.Dir, j.Network, j.Watch, j.Started, j.Pace = r.Home, r.network, w, w.start, w.pace
	p.bench.Settle()
	result, err := p.bench.Run(running, r.adapt(j))
	p.bench.Settle()
	if w.stop(); err != nil && (w.expired == nil || ctx.Err() != nil) {
		return nil, err
	}
	s := &session{Paths: r.Paths, Units: map[string]*unit{}, Changed: result.Changed}
	if fault := p.replay(s, w, r, result); fault != nil {
		for _, at := range s.having(runner.Passed, runner.Skipped) {
			s.blame(at, fault.Verdict, fault.Output)
		}
		for _, file := range slices.Concat(p.reached(r.Invocation), lo.Keys(s.Units)) {
			s.unit(file).Fault = lo.CoalesceOrEmpty(s.unit(file).Fault, fault)
		}
	}
	if result.Fault != "" {
		s.void(result.Fault)
	}
	for file, u := range s.Units {
		p.presume(file, u)
	}
	return s, nil
}

// replay fills the session from the events. It returns the outcome that takes the place of every pass, if there is one.
func (p *project) replay(s *session, w *watch, r request, result job.Result) (fault *runner.Outcome) {
	var witnessed bool
	var canaries []string
	for _, e := range w.events {
		s.Reads = append(s.Reads, e.Reads...)
		switch outcome := (&runner.Outcome{Verdict: verdicts[e.Verdict], Output: e.Output}); e.Event {
		case "loaded":
			s.unit(e.File).Fault = lo.Ternary(e.Verdict == "", s.unit(e.File).Fault, outcome)
		case "end":
			s.unit(e.File).end(e)
		case "trace":
			if to := s.seenBy(Pick{e.File, e.Name}); to != nil {
				*to = to.with(seen{p.trace(e.Lines).With(p.entered(e.Entered)), e.Reads})
			}
		case "canary":
			canaries = append(canaries, e.Verdict)
		case "fault":
			fault = lo.CoalesceOrEmpty(fault, outcome)
		case "witness":
			witnessed, s.Watched, s.Outside = true, e.Watched, e.Outside
		}
	}
	s.Reads = lo.Uniq(s.Reads)
	because := func(verdict runner.Verdict, why string) *runner.Outcome {
		return &runner.Outcome{Verdict: verdict, Output: strings.TrimSpace(why + "\n" + text.Shorten(w.printed.String(), 4000))}
	}
	switch {
	case fault != nil:
	case w.expired != nil && *w.expired == Pick{}:
		fault = because(runner.TimedOut, "its process hung outside the tests")
	case w.expired != nil:
		s.ended = []Pick{*w.expired}
		s.blame(*w.expired, runner.TimedOut, "it ran longer than "+r.limit(*w.expired).String())
		fault = because(runner.Crashed, "another test ran too long")
	case !witnessed:
		fault, s.ended = because(runner.Crashed, fmt.Sprintf("its process ended before the last test (%s)", result.Ending())), lo.Keys(w.busy)
		for _, at := range s.ended {
			s.blame(at, fault.Verdict, fault.Output)
		}
	case r.Canary != "" && len(s.having(runner.Passed)) > 0 && !slices.Equal(lo.Uniq(canaries), []string{"failed"}):
		fault = &runner.Outcome{Verdict: runner.Crashed, Output: "a test that must fail was not reported as failing, so no pass of this run can be believed"}
	case result.Signalled():
		fault = because(runner.Crashed, fmt.Sprintf("its process failed after the tests had run (%s)", result.Ending()))
	}
	return fault
}

func (s *session) seenBy(at Pick) *seen {
	switch u := s.Units[at.File]; {
	case at.File == "":
		return &s.Seen
	case u != nil && at.Name == "":
		return &u.Seen
	case u != nil && u.Tests[at.Name] != nil:
		return &u.Tests[at.Name].Seen
	}
	return nil
}

// reached lists the test files that an invocation should load, as far as their names show.
func (p *project) reached(in Invocation) []string {
	return lo.Filter(p.files(runner.TestFile), func(file string, _ int) bool {
		return !slices.Contains(in.Skip, Pick{File: file}) && slices.ContainsFunc(lo.CoalesceSliceOrEmpty(in.Paths, []string{in.Home}), func(dir string) bool { return paths.Within(file, dir) })
	})
}

// presume takes the source's word for the tests of a file that did not get to report them.
func (p *project) presume(file string, u *unit) {
	if u.Fault == nil {
		return
	}
	for _, test := range lo.FromPtr(p.sources[file]).Tests {
		if u.Tests[test.Name] == nil {
			*u.entry(test.Name) = entry{Outcome: *u.Fault, Presumed: true}
		}
	}
	if u.Fault.Verdict == runner.Skipped || !lo.EveryBy(lo.Values(u.Tests), (*entry).holds) {
		return
	}
	// No test is to blame, and yet the runner itself would fail.
	for _, e := range u.Tests {
		e.Outcome = runner.Outcome{Verdict: u.Fault.Verdict, Collateral: true, Output: u.Fault.Output}
	}
	if len(u.Tests) == 0 {
		u.entry(runner.Builds).Outcome = runner.Outcome{Verdict: runner.Unbuilt, Output: u.Fault.Output}
	}
}

// together runs tests in one process. One that ends the process keeps its verdict, and the others run again without it.
func (p *project) together(ctx context.Context, r request) (*session, error) {
	// After a few such tests each takes its file with it, so that the time stays bounded.
	const testsSkipped, restarts = 4, 12
	r.Canary, r.Skip = strings.ToLower(rand.Text()[:12]), slices.Clone(r.Skip)
	r.adapt = func(j job.Job) job.Job { j.Tree.Audit, j.Travel = true, job.Confirmed; return j }
	var left []func(*session)
	for round := 0; ; round++ {
		s, err := p.run(ctx, r)
		if err != nil {
			return nil, err
		}
		if len(s.ended) == 0 || round == restarts {
			for _, restore := range left {
				restore(s)
			}
			return s, nil
		}
		for _, at := range s.ended {
			was := s.Units[at.File]
			if at.Name == "" || round >= testsSkipped {
				at.Name, left = "", slices.Insert(left, 0, func(s *session) { s.Units[at.File] = was })
			} else {
				left = append(left, func(s *session) { *s.unit(at.File).entry(at.Name) = *was.Tests[at.Name] })
			}
			r.Skip = append(r.Skip, at)
		}
	}
}
