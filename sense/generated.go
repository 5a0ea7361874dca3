package sense

import (
	"context"
	"errors"
	"path"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/lab"
	"github.com/recurve-go/recurve/internal/paths"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense/internal/check"
	"github.com/recurve-go/recurve/world"
	"github.com/recurve-go/recurve/world/job"
)

func (m *Measurement) judgeGenerated(ctx context.Context, r *Result) (check.Verdict, error) {
	c := r.Claim.Generated
	run, outputs := asRun(r.Claim, c.Run), matching(m.bench.Files, c.Outputs...)
	// Whatever `inputs` says, it depends on its outputs; and unless it names them, any file may be one.
	key := m.shellKey(run) + subject(m.bench.Seen(), c.Outputs) + lab.Key(m.bench.Files, isIgnoreFile) + string(m.origin.bench.Head)
	return m.reuse(r, key, func() (check.Verdict, error) {
		if err := m.prepareShell(ctx, []*Result{run}); err != nil {
			return check.Verdict{}, err
		}
		j := wrapped(run, `xargs -0 rm -f -- && exec sh -c "$1"`)
		j.Stdin = strings.Join(lo.Map(outputs, func(f world.File, _ int) string { return f.Path }), "\x00")
		result, left, err := m.bench.Generate(ctx, j)
		if r.noteJob(result); errors.Is(err, world.ErrUnreadable) {
			return check.Unknown.Saying("%v; have the generator write plain files", err), nil
		} else if err != nil || !result.OK() {
			return ending(result, check.Missing), err
		}
		if glob, ok := lo.Find(c.Outputs, func(glob string) bool { return len(matching(m.bench.Files, glob)) == 0 }); ok {
			return check.Unmet.Saying("no file matches the output %s; run `%s`, and keep what it writes", glob, c.Run), nil
		}
		if hidden, err := m.newlyIgnored(ctx, c.Outputs, left.Ignored); err != nil || len(hidden) > 0 {
			return check.Unmet.Saying("git now ignores the generator's %s; take that rule out, run `%s`, and keep what it writes", text.List(hidden, 3), c.Run), err
		}
		return m.compareGenerated(ctx, c.Run, left.Tree)
	})
}

func (m *Measurement) compareGenerated(ctx context.Context, command string, left world.Tree) (check.Verdict, error) {
	changes, err := m.bench.Repo.Diff(ctx, m.bench.Tree, left)
	if err != nil || len(changes) == 0 {
		return check.Met.Saying("`%s` changes nothing", command), err
	}
	effects := lo.Map(changes, func(c world.Change, _ int) string {
		return lo.If(!c.Old.Exists(), "adds ").ElseIf(!c.New.Exists(), "leaves no ").Else("changes ") + c.Path
	})
	const kept = 4 << 10
	patch, err := m.bench.Repo.Patch(ctx, m.bench.Tree, left)
	return check.Unmet.Saying("the generator %s; edit its sources and not its output, run `%s`, and keep what it writes",
		text.List(effects, 3), command).With(text.Shorten(string(patch), kept)), err
}

// newlyIgnored picks, of the ignored files that a generator wrote, those that the base has, and the outputs that it does not ignore.
func (m *Measurement) newlyIgnored(ctx context.Context, outputs, ignored []string) ([]string, error) {
	if len(ignored) == 0 {
		return nil, nil
	}
	base, err := m.base(ctx)
	if err != nil {
		return nil, err
	}
	dropped := lo.Filter(ignored, func(name string, _ int) bool { return base.bench.Files.Find(name).Exists() })
	ignored = lo.Filter(ignored, func(name string, _ int) bool { return paths.Match(outputs, name) })
	if len(dropped) > 0 || len(ignored) == 0 || lab.Key(base.bench.Files, isIgnoreFile) == lab.Key(m.bench.Files, isIgnoreFile) {
		return dropped, nil
	}
	result, err := base.bench.Run(ctx, job.Job{
		Command: []string{"sh", "-c", `git check-ignore -z --stdin --no-index >"$0/ignored"`, job.Out},
		Stdin:   strings.Join(ignored, "\x00"), Limit: claims.Claim{}.Limit(), Brief: true,
	})
	return lo.Without(ignored, strings.Split(string(result.Files["ignored"]), "\x00")...), err
}

func isIgnoreFile(name string) bool { return path.Base(name) == ".gitignore" }
