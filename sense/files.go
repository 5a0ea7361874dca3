package sense

import (
	"context"
	"errors"
	"path"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense/check"
	"github.com/recurve-go/recurve/sense/lab"
	"github.com/recurve-go/recurve/world"
	"github.com/recurve-go/recurve/world/job"
)

// maxContent bounds the bytes that one `file` check reads.
const maxContent = 256 << 20

func (m *Measurement) judgeFile(ctx context.Context, r *Result) (_ check.Verdict, err error) {
	c := *r.Claim.FileCheck
	files := m.matching(c.Path)
	names := lo.Map(files, func(f world.File, _ int) string { return f.Path })
	if !c.ReadsContent() {
		return check.File(c, names, nil), nil
	}
	for i, file := range files {
		if files[i], err = m.follow(ctx, file); err != nil || !files[i].Exists() {
			return deadLink(file), err
		}
	}
	return m.reuse(r, lab.Key(files, nil), func() (check.Verdict, error) {
		contents, err := m.bench.Repo.ReadAtMost(ctx, maxContent, files...)
		if tooLarge, ok := errors.AsType[world.TooLargeError](err); ok {
			return check.Unknown.Saying("it would read more than %d MiB, the largest part from %s; narrow its path", maxContent>>20, tooLarge.Largest), nil
		}
		return check.File(c, names, contents), err
	})
}

// matching lists the files that globs match, but for the contract, which spells out every pattern and may be sealed.
func (m *Measurement) matching(globs ...string) world.Files {
	// A name such as app/[id].tsx stands for itself.
	if file := m.bench.Files.Find(path.Clean(lo.FirstOrEmpty(globs))); len(globs) == 1 && file.Exists() {
		return world.Files{file}
	}
	return lo.Filter(m.bench.Files, func(f world.File, _ int) bool { return !claims.InContract(f.Path) && claims.Match(globs, f.Path) })
}

// follow gives a link the content of the file of the tree that it leads to, or else none.
func (m *Measurement) follow(ctx context.Context, file world.File) (world.File, error) {
	const mostLinks = 40
	at := file
	for hops := 0; at.IsLink(); hops++ {
		targets, err := m.bench.Repo.Read(ctx, at)
		target := string(targets[at.Path])
		if at = m.bench.Files.Find(path.Join(path.Dir(at.Path), target)); err != nil || hops == mostLinks || path.IsAbs(target) || claims.InContract(at.Path) {
			return world.File{}, err
		}
	}
	at.Path = file.Path
	return at, nil
}

func deadLink(link world.File) check.Verdict {
	return check.Unknown.Saying("%s is a link that leads to no file of the tree; replace it with the file, or leave it out of the claim's path", link.Path)
}

func (m *Measurement) judgeGenerated(ctx context.Context, r *Result) (check.Verdict, error) {
	c := r.Claim.Generated
	run, outputs := asRun(r.Claim, c.Run), m.matching(c.Outputs...)
	// Whatever `inputs` says, it depends on its outputs; and unless it names them, any file may be one.
	key := m.shellKey(run) + subject(m.bench.Files, c.Outputs)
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
		if glob, ok := lo.Find(c.Outputs, func(glob string) bool { return len(m.matching(glob)) == 0 }); ok {
			return check.Unmet.Saying("no file matches the output %s; run `%s`, and keep what it writes", glob, c.Run), nil
		}
		return m.compareGenerated(ctx, c.Run, left)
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
		text.List(effects, 3), command).With(job.Shorten(string(patch), kept)), err
}
