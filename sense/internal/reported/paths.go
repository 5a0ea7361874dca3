package reported

import (
	"fmt"
	"path"
	"strings"
	"sync"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/sense/internal/formats"
	"github.com/recurve-go/recurve/world"
	"github.com/recurve-go/recurve/world/job"
)

// A Source is what the reports of one check say of a file.
type Source struct {
	formats.File
	Blob string // the version that its lines refer to
}

// Current reports whether the files that the reading has lines of are still the same.
func (r *Reading) Current(files world.Files) bool {
	for name, source := range lo.FromPtr(r).Ran {
		if files.Find(name).ID != source.Blob {
			return false
		}
	}
	return true
}

func readCoverage(c claims.Claim, result job.Result, tree Tree) (map[string]Source, error) {
	files, err := written(c.CoverageReport, result, tree)
	if err != nil || len(files) == 0 {
		return nil, err
	}
	sources, resolve, example := map[string]Source{}, tree.resolver(), ""
	for _, w := range files {
		coverage, err := formats.ReadCoverage(w.Content)
		if err != nil {
			return nil, unreadable(w, err)
		}
		for _, file := range coverage.Files {
			example = file.Path
			if name := resolve(file.Path, coverage.Roots, w.Path); name != "" && len(file.Lines)+len(file.Functions) > 0 {
				s := sources[name]
				s.Lines, s.Functions, s.Blob = append(s.Lines, file.Lines...), append(s.Functions, file.Functions...), tree.Files.Find(name).ID
				sources[name] = s
			}
		}
	}
	if len(sources) == 0 {
		return nil, fmt.Errorf("the report %s is empty: it has no line of any file of the tree%s", strings.Join(c.CoverageReport, ", "),
			lo.Ternary(example == "", "", fmt.Sprintf("; its paths are like %q", example)))
	}
	return sources, nil
}

// resolver returns a function that finds the file of the tree that a report means, or "".
func (t Tree) resolver() func(name string, roots []string, report string) string {
	byBase := sync.OnceValue(func() map[string]world.Files {
		return lo.GroupBy(t.Files, func(f world.File) string { return path.Base(f.Path) })
	})
	return func(name string, roots []string, report string) string {
		name = strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "file://")
		if path.IsAbs(name) {
			return t.find("", name)
		}
		// A name that lies under several roots says nothing of either file.
		if found := lo.Compact(lo.UniqMap(roots, func(root string, _ int) string { return t.find(root, name) })); len(found) > 0 {
			return lo.Ternary(len(found) == 1, found[0], "")
		}
		// The tool ran in some folder above its report.
		for dir := report; dir != "."; {
			if dir = path.Dir(dir); t.find(dir, name) != "" {
				return t.find(dir, name)
			}
		}
		// Or it names files by their packages, as Java's do.
		found := lo.Filter(byBase()[path.Base(name)], func(f world.File, _ int) bool { return strings.HasSuffix(f.Path, "/"+path.Clean(name)) })
		return lo.Ternary(len(found) == 1, lo.FirstOrEmpty(found).Path, "")
	}
}

func (t Tree) find(dir, name string) string {
	name = strings.TrimPrefix(path.Join(dir, name), t.Root+"/")
	return lo.Ternary(t.Files.Find(name).Exists(), name, "")
}
