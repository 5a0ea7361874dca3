package sense

import (
	"context"
	"errors"
	"path"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/lab"
	"github.com/recurve-go/recurve/internal/paths"
	"github.com/recurve-go/recurve/sense/internal/check"
	"github.com/recurve-go/recurve/world"
)

// maxContent bounds the bytes that one `file` check reads.
const maxContent = 256 << 20

func (m *Measurement) judgeFile(ctx context.Context, r *Result) (check.Verdict, error) {
	c := *r.Claim.FileCheck
	// A suite's own folder holds traps, which are wrong on purpose.
	files := lo.Reject(matching(m.bench.Seen(), c.Path), func(f world.File, _ int) bool { return m.Contract.Has(f.Path) })
	if dead, ok := lo.Find(files, world.File.IsLink); ok && !c.Absent() && (c.ReadsContent() || lo.EveryBy(files, world.File.IsLink)) {
		return deadLink(dead), nil
	}
	names := lo.Map(files, func(f world.File, _ int) string { return f.Path })
	if !c.ReadsContent() {
		return check.File(c, names, nil), nil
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
func matching(files world.Files, globs ...string) world.Files {
	// A name such as app/[id].tsx stands for itself.
	if file := files.Find(path.Clean(lo.FirstOrEmpty(globs))); len(globs) == 1 && file.Exists() {
		return world.Files{file}
	}
	return lo.Filter(files, func(f world.File, _ int) bool { return !claims.InContract(f.Path) && paths.Match(globs, f.Path) })
}

func deadLink(link world.File) check.Verdict {
	return check.Unknown.Saying("%s is a link that leads to no file of the tree; replace it with the file, or leave it out of the claim's path", link.Path)
}
