package evidence

import (
	"slices"
	"strconv"

	"github.com/recurve-go/recurve"
)

// A Run is one run's part of the log.
type Run struct {
	Started     // when it was last taken up
	ID      int // in the log
	Number  int // as the owner knows it, from 1
	Records Records

	Ended  bool // since it was last taken up
	Torn   bool // a record after its last was lost
	Latest bool // no run was started or resumed after it
}

// LastRun finds the run that was last started or resumed among those that match, or nil.
func (h History) LastRun(match func(Started) bool) (*Run, error) {
	return h.lastRun(func(_ int, s Started) bool { return match(s) })
}

// NamedRun finds the last run or, given a name, the last with that branch or else the one with that number; or nil.
func (h History) NamedRun(name string) (*Run, error) {
	run, err := h.LastRun(func(s Started) bool { return name == "" || s.Branch == name })
	all := h.Records.Named(RunStarted)
	if n, _ := strconv.Atoi(name); run == nil && err == nil && n > 0 && n <= len(all) {
		return h.lastRun(func(id int, _ Started) bool { return id == all[n-1].Run })
	}
	return run, err
}

func (h History) lastRun(match func(id int, _ Started) bool) (*Run, error) {
	starts := h.Records.Named(RunStarted, RunResumed)
	for _, r := range slices.Backward(starts) {
		var started Started
		if err := r.Decode(&started); err != nil {
			return nil, err
		}
		if !match(r.Run, started) {
			continue
		}
		own := h.Records.Of(r.Run)
		last := own[len(own)-1].Seq
		return &Run{
			Started: started, ID: r.Run, Number: len(h.Records.Before(r.Run + 1).Named(RunStarted)), Records: own,
			Ended:  own.Last(recurve.RunEnded) > own.Last(RunStarted, RunResumed),
			Torn:   last == len(h.Records) && h.Torn > 0 || last < len(h.Records) && h.Records[last].Event == LogMended,
			Latest: starts[len(starts)-1].Run == r.Run,
		}, nil
	}
	return nil, nil
}
