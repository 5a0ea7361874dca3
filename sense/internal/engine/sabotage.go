package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/internal/cache"
	"github.com/recurve-go/recurve/sense/internal/runner"
	"github.com/recurve-go/recurve/world"
	"github.com/recurve-go/recurve/world/job"
)

// A sabotage writes each mutant into its job's own tree, where child processes meet it too.
// So it can also try the mutants of another runner that shares its code.
type sabotage struct {
	*project
	mutants  []*frontier.Mutant
	controls *sync.Map // by trial
}

func (p *project) Sabotage(ctx context.Context, points []int32) (runner.Sabotage, error) {
	s := sabotage{project: p, controls: &sync.Map{}}
	points = lo.Filter(points, func(i int32, _ int) bool { return p.Unmeasurable(i) == "" })
	files := lo.UniqMap(points, func(i int32, _ int) world.File { return p.bench.Files.Find(p.points[i].file) })
	sources, contents, err := p.read(ctx, files, true)
	if err != nil {
		return nil, err
	}
	for _, i := range points {
		f := p.points[i]
		for _, m := range sources[f.file].Functions[i-p.spans[f.file][0]].Mutations {
			s.mutants = append(s.mutants, &frontier.Mutant{
				Point: f.id, File: f.file, Line: m.Line, Column: m.Column, Operator: m.Operator, Change: m.Change,
				Diff: m.Excerpt(contents[f.file]), Function: i, Reach: f.lines(m.From, m.To), Edit: m.Edit,
			})
		}
	}
	for name, content := range contents {
		err = errors.Join(err, os.MkdirAll(filepath.Dir(p.original(name)), 0o700), os.WriteFile(p.original(name), content, 0o600))
	}
	return s, err
}

// original is where a file's blob is kept. A checkout's copy may have other line ends.
func (p *project) original(name string) string {
	return filepath.Join(p.bench.Scratch("originals"), cache.Key(name))
}

func (s sabotage) Mutants() []*frontier.Mutant { return s.mutants }

func (sabotage) Compile(context.Context, []string) error { return nil }

func (s sabotage) Process(file string) (string, time.Duration) { return s.Home(file), time.Second }

const splice = `{ head -c "$3" "$1" && printf %s "$4" && tail -c "+$5" "$1"; } >"$2" && shift 5 && exec "$@"`

func (s sabotage) Against(m *frontier.Mutant, j job.Job) job.Job {
	if m != nil {
		j.Read = append(slices.Clip(j.Read), s.original(m.File))
		j.Command = slices.Concat([]string{"sh", "-c", splice, "sh", s.original(m.File), path.Join(s.bench.Root(), m.File),
			fmt.Sprint(m.Edit.Start), m.Edit.Text, fmt.Sprint(m.Edit.End + 1)}, j.Command)
	}
	return j
}
