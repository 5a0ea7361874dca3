package sense

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/lab"
	"github.com/recurve-go/recurve/sense/internal/check"
	"github.com/recurve-go/recurve/sense/internal/table"
	"github.com/recurve-go/recurve/world"
	"github.com/recurve-go/recurve/world/job"
)

// maxData bounds a data file that is read from git.
const maxData = 2 << 30

// An opener shows use the content of one file.
type opener func(use func(io.Reader) error) error

// dataEndings are what follows the check's path in the names of the files that it reads.
func dataEndings(c claims.Data) []string {
	return append([]string{""}, lo.Ternary(c.Is() == claims.SQLite, table.Journals, nil)...)
}

func (m *Measurement) judgeData(ctx context.Context, r *Result) (check.Verdict, error) {
	c := *r.Claim.Data
	if c.Run != "" {
		run := asRun(r.Claim, c.Run)
		return m.reuse(r, m.shellKey(run)+subject(m.bench.Seen(), []string{c.Path + "*"}), func() (check.Verdict, error) { return m.produceData(ctx, r, run) })
	}
	var read world.Files
	files := map[string]opener{}
	for _, ending := range dataEndings(c) {
		file := m.bench.Seen().Find(path.Clean(c.Path) + ending)
		if file.IsLink() {
			return deadLink(file), nil
		}
		if file.Exists() {
			read, files[ending] = append(read, file), m.opener(ctx, file)
		}
	}
	if files[""] == nil {
		return check.Unmet.Saying("git has no file %s; add it, or give the claim a `run` that writes it", c.Path), nil
	}
	return m.reuse(r, lab.Key(read, nil), func() (check.Verdict, error) { return m.query(ctx, r.Claim, files) })
}

func (m *Measurement) opener(ctx context.Context, file world.File) opener {
	return func(use func(io.Reader) error) error {
		return m.bench.Repo.Stream(ctx, file, func(size int64, content io.Reader) error {
			if size > maxData {
				return fmt.Errorf("it is larger than %d GiB; check it with `run`", maxData>>30)
			}
			return use(content)
		})
	}
}

// The script hands back the file and its journals, and marks each that exists, since one that is too large is left behind.
// It dates those that were there before, to tell whether the command wrote any.
const produce = `run=$1 out=$2 file=./$3; shift 3
touch -t 200001010000 "$out/before"
for ending; do touch -c -r "$out/before" "$file$ending"; done
sh -c "$run" || exit
for ending; do
	[ -f "$file$ending" ] || continue
	if [ "$file$ending" -nt "$out/before" ] || [ "$file$ending" -ot "$out/before" ]; then : >"$out/written"; fi
	: >"$out/found$ending"; cat <"$file$ending" >"$out/data$ending" || exit
done`

func (m *Measurement) produceData(ctx context.Context, r, run *Result) (check.Verdict, error) {
	c := *r.Claim.Data
	result, err := m.runCommand(ctx, r, run, produce, append([]string{job.Out, c.Path}, dataEndings(c)...)...)
	if result.Unstartable() { // it may be the program that is to be written
		return check.Missing.Saying("`%s` gave %s; write or install that program", c.Run, result.Ending()).With(result.Output), err
	} else if err != nil || !result.OK() {
		return ending(result, check.Missing), err
	}
	files := map[string]opener{}
	for _, ending := range dataEndings(c) {
		if content, ok := result.Files["data"+ending]; ok {
			files[ending] = func(use func(io.Reader) error) error { return use(bytes.NewReader(content)) }
		} else if lo.HasKey(result.Files, "found"+ending) {
			return check.Unknown.Saying("%s is larger than %d MiB; check it with `run`", c.Path+ending, job.MaxFiles>>20), nil
		}
	}
	if files[""] == nil {
		return check.Unmet.Saying("`%s` leaves no file %s; have it write that", c.Run, c.Path), nil
	} else if !lo.HasKey(result.Files, "written") {
		return check.Unmet.Saying("`%s` does not write %s, which was there before; have it write that", c.Run, c.Path), nil
	}
	return m.query(ctx, r.Claim, files)
}

func (m *Measurement) query(ctx context.Context, claim claims.Claim, files map[string]opener) (v check.Verdict, err error) {
	c := *claim.Data
	if c.Is() == claims.SQLite {
		v, err = m.queryCopy(ctx, claim, files)
	} else {
		err = files[""](func(content io.Reader) error {
			v = check.Data(c, lo.Ternary(c.Is() == claims.CSV, table.CSV, table.JSONLines)(content))
			return nil
		})
	}
	if err != nil {
		v = check.Unknown.Saying("%s: %v", c.Path, err)
	}
	return v, ctx.Err()
}

// queryCopy reads a database from a copy. A view in it may never end, so it has the claim's time.
func (m *Measurement) queryCopy(ctx context.Context, claim claims.Claim, files map[string]opener) (check.Verdict, error) {
	dir := m.bench.Scratch("database")
	defer os.RemoveAll(dir)
	err := errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o700))
	for ending, open := range files {
		err = errors.Join(err, open(func(content io.Reader) error { return save(filepath.Join(dir, "data"+ending), content) }))
	}
	if err != nil {
		return check.Verdict{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, claim.Limit())
	defer cancel()
	v := check.Data(*claim.Data, table.SQLite(ctx, filepath.Join(dir, "data"), claim.Data.Table))
	if ctx.Err() != nil {
		return v, fmt.Errorf("reading it timed out after %s; look for a view that does not end", claim.Limit())
	}
	return v, nil
}

func save(name string, content io.Reader) error {
	file, err := os.Create(name)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
