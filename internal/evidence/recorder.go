package evidence

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/cache"
	"github.com/recurve-go/recurve/internal/rails"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// A Recorder writes what one command measures and decides. It holds checks back until the record that they explain.
type Recorder struct {
	Log  Log
	Repo *world.Repo
	Run  int // 0 outside a run

	hidden sync.Once
	mu     sync.Mutex
	checks []Entry
}

// Checked is for [sense.Sensor.Checked].
func (r *Recorder) Checked(m *sense.Measurement) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if slices.ContainsFunc(m.Results, func(result *sense.Result) bool { return result.Ran != nil }) {
		r.Hide(m.Contract.Settings)
		r.checks = append(r.checks, Checks(m, r.Log.Secrets)...)
	}
}

// Hide redacts the secrets of a project with these settings, and any more, from now on. Only the first call counts.
func (r *Recorder) Hide(settings claims.Settings, more ...*regexp.Regexp) {
	r.hidden.Do(func() { r.Log.Secrets = append(rails.Secrets(r.Repo, settings), more...) })
}

// Append writes the checks that have run, and then the entries.
func (r *Recorder) Append(entries ...Entry) (Position, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	entries, r.checks = append(r.checks, entries...), nil
	return r.Log.Append(r.Run, entries...)
}

// Flush writes the checks that have run, if there are any.
func (r *Recorder) Flush() (err error) {
	if len(r.checks) > 0 {
		_, err = r.Append()
	}
	return err
}

// Event records a step of a run, after the measurement that it rests on.
func (r *Recorder) Event(e recurve.Event) error {
	var entries []Entry
	if e.Measurement != nil {
		measured := Describe(e.Measurement)
		measured.Cycle, measured.Commit = e.Cycle, e.Commit
		if e.Commit != "" {
			ranked, _ := e.Measurement.Points(context.Background(), false) // no verdict rests on it, so it may be missing
			measured.Frontier = Top(ranked)
		}
		entries = append(entries, Entry{TreeMeasured, measured})
	}
	_, err := r.Append(append(entries, Entry{e.Event, e})...)
	return err
}

// WorkTree records a measurement of a snapshot of the work tree, unless it ran nothing and says what the last one said.
func (r *Recorder) WorkTree(snapshot world.Tree, m *sense.Measurement) error {
	measured := Describe(m)
	measured.Tree, measured.WorkTree = snapshot, r.Repo.Root
	said, _ := json.Marshal([]any{measured.Tree, measured.Vector, measured.Claims, measured.Inputs})
	key, last := cache.Key(string(said)), filepath.Join(r.Log.dir, "last-"+cache.Key(r.Repo.Root))
	if was, _ := os.ReadFile(last); string(was) == key && len(r.checks) == 0 {
		return nil
	}
	r.Hide(m.Contract.Settings)
	if _, err := r.Append(Entry{TreeMeasured, measured}); err != nil {
		return err
	}
	return os.WriteFile(last, []byte(key), 0o644)
}
