package sense

import (
	"context"
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/samber/lo"
	"golang.org/x/sync/errgroup"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/cache"
	"github.com/recurve-go/recurve/internal/clone"
	"github.com/recurve-go/recurve/internal/lab"
	"github.com/recurve-go/recurve/internal/paths"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense/internal/gotest"
	"github.com/recurve-go/recurve/sense/internal/reported"
	"github.com/recurve-go/recurve/world"
	"github.com/recurve-go/recurve/world/job"
)

// A shellRecord is the last measurement of a `run` or a `probe` check.
type shellRecord struct {
	Key                     string
	Status                  Status
	Reason, Output, SeenRed string
	Took                    time.Duration
	Faulty                  bool
	Changed                 []string
	Profile                 []byte
	Source                  string // what the profile's lines refer to
	Reading                 *reported.Reading
}

// runShell measures the ready claims that have a `run` or a `probe` check.
func (m *Measurement) runShell(ctx context.Context, ready []*Result) error {
	records := map[*Result]*shellRecord{}
	var stale []*Result
	for _, r := range ready {
		record, key := &shellRecord{}, m.shellKey(r)
		known := !r.Claim.Network && m.bench.Cache.Get(shellSlot(r), record) && record.Key == key
		reusable := known && m.Rigour.Reuses(record.Status == Green && !m.doubts(r.Claim))
		if !reusable || !record.Reading.Current(m.bench.Files) || record.Profile != nil && record.Source != m.bench.Content() {
			record, stale = &shellRecord{Key: key, Source: m.bench.Content()}, append(stale, r)
		}
		records[r] = record
	}
	if err := m.prepareShell(ctx, stale); err != nil {
		return err
	}
	group, groupCtx := m.shellGroup(ctx)
	for i, r := range stale {
		group.Go(func() error {
			m.bench.Progress("running "+r.ID, i, len(stale))
			return m.measureShell(groupCtx, r, records[r])
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for r, record := range records {
		r.set(record.Status, record.Reason)
		r.Output, r.SeenRed, r.Failed, r.took = record.Output, record.SeenRed, record.Status == Red, record.Took
		r.shell, r.Faulty, r.changed = m.project.Trace(record.Profile), record.Faulty, record.Changed
		r.takeReading(record.Reading)
	}
	return nil
}

func (m *Measurement) prepareShell(ctx context.Context, results []*Result) error {
	if len(results) == 0 {
		return nil
	}
	scripts := lo.Map(results, func(r *Result, _ int) string {
		return r.Claim.Run + string(m.Contract.Files[r.Claim.Path(r.Claim.Probe)])
	})
	return m.project.Prepare(ctx, strings.Join(scripts, "\n"))
}

// shellGroup runs checks side by side only where each has a tree of its own.
func (m *Measurement) shellGroup(ctx context.Context) (*errgroup.Group, context.Context) {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(lo.Ternary(m.bench.Runner.Isolates(), m.bench.Width(), 1))
	return group, ctx
}

func shellSlot(r *Result) string { return cache.Key("shell", r.ID, r.Claim.Check()) }

func (m *Measurement) shellKey(r *Result) string {
	inputs := m.bench.Setting + m.bench.Carried()
	for _, glob := range r.Claim.Inputs {
		// Only the part of the tree below the glob's fixed start can match.
		start := path.Clean(glob)
		if wild := strings.IndexAny(start, "*?[{"); wild >= 0 {
			start = path.Dir(start[:wild] + "x")
		}
		files := append(world.Files{m.bench.Seen().Find(start)}, m.bench.Seen().Under(start)...)
		inputs += lab.Key(files, func(name string) bool { return paths.Match([]string{glob}, name) })
	}
	if len(r.Claim.Inputs) == 0 {
		inputs = m.bench.Everything()
	}
	return cache.Key(inputs, m.Contract.Files.WithoutBatteries().Digest(), r.Claim.Check(), fmt.Sprint(clone.HasFolder(m.bench.Repo, r.Claim.TrapDir())))
}

func (m *Measurement) measureShell(ctx context.Context, r *Result, record *shellRecord) error {
	j := shellJob(r.Claim)
	audited := m.project.Watch(j)
	audited.Tree.Audit, audited.Travel = true, job.Confirmed
	result, err := m.runOnCleanTree(ctx, audited)
	if err != nil {
		return err
	}
	record.Changed, r.Ran = result.Changed, &Execution{&result.Exit, result.Duration, result.Output}
	record.Status, record.Reason, record.Took = shellStatus(r.Claim, result), result.Ending(), result.Duration
	if record.Reading = m.readReports(r.Claim, result); record.Reading != nil {
		record.Status, record.Reason = readingStatus(record.Reading), record.Reading.Reason
	}
	switch record.Status {
	case Green:
		if gotest.BuiltPrograms(result) && !m.bench.Unsealed {
			m.bench.Settle()
			record.Profile, err = m.project.Profile(ctx, j)
		}
	case Skipped:
		record.Reason = "it cannot judge here, which is waived: " + r.Claim.OracleWaiver
	default:
		const kept = 16 << 10
		record.Output = strings.TrimSpace(lo.FromPtr(record.Reading).Detail + "\n" + text.Shorten(result.Output, kept))
	}
	if err == nil && r.Claim.Probe != "" && (record.Status == Green || record.Status == Red) {
		err = m.fireFixtures(ctx, r.Claim, record)
	}
	// What broke a check, such as a missing program, may be outside the tree.
	if err == nil && record.Status != Broken && !m.bench.Faulted() {
		m.bench.Cache.Put(shellSlot(r), record)
	}
	return err
}

func (m *Measurement) runOnCleanTree(ctx context.Context, j job.Job) (job.Result, error) {
	m.bench.Settle()
	return m.bench.Run(ctx, j)
}

func shellJob(c claims.Claim) job.Job {
	j := job.Job{Command: []string{"sh", "-c", c.Run}, Limit: c.Limit(), Network: c.Network, Tree: job.Tree{Collect: reported.Collect(c)}}
	j.Travel, j.Builds = job.Travels, true
	if c.Probe != "" {
		// By its whole path, so that a probe still finds its neighbours after it has changed folder.
		j.Dir, j.Command, j.Env = c.Folder(), []string{"sh", "-c", `exec bash -- "$PWD/$0"`, c.Probe}, []string{"RECURVE_PROBE=" + c.ID}
	}
	return j
}

// shellStatus is total: every way that a process can end has a status.
func shellStatus(c claims.Claim, result job.Result) Status {
	const probeSkips = 3
	switch {
	case result.OK():
		return Green
	case result.TimedOut || result.Signalled() || result.Unstartable():
		return Broken
	case c.Probe == "" || result.Exit == 1:
		return Red
	case result.Exit == probeSkips && c.OracleWaiver != "":
		return Skipped
	}
	return Broken
}

// fireFixtures runs a probe on each of its trap fixtures, all of which it must reject.
func (m *Measurement) fireFixtures(ctx context.Context, c claims.Claim, record *shellRecord) error {
	dir := c.TrapDir()
	files := m.Contract.Files.Under(dir)
	fixtures := lo.Uniq(lo.FilterMap(files, func(name string, _ int) (string, bool) {
		fixture, _, isFolder := strings.Cut(name[len(dir)+1:], "/")
		return fixture, isFolder
	}))
	if len(fixtures) == 0 && (len(files) > 0 || clone.HasFolder(m.bench.Repo, dir)) {
		record.Status, record.Faulty, record.Reason = Broken, true, "its trap folder "+dir+" holds no fixture; add a folder with a file in it"
	}
	var controls lab.Controls
	passes := func(ctx context.Context) (bool, error) {
		result, err := m.runOnCleanTree(ctx, shellJob(c))
		return result.OK(), err
	}
	for _, fixture := range fixtures {
		j := shellJob(c)
		j.Env = append(j.Env, "TRAP_FIXTURE="+path.Join(m.bench.Root(), dir, fixture))
		var result job.Result
		_, err := m.bench.Vouch(ctx, &controls, "", func(ctx context.Context) (_ bool, err error) {
			result, err = m.runOnCleanTree(ctx, j)
			return record.Status == Green && shellStatus(c, result) == Red, err
		}, passes)
		if err != nil {
			return err
		}
		if shellStatus(c, result) != Red {
			record.Status, record.Reason, record.SeenRed = Broken, "on the trap "+fixture+" it must exit 1, and gave "+result.Ending(), ""
			record.Faulty = result.OK()
			return nil
		}
		record.SeenRed = "the trap " + fixture
	}
	return nil
}
