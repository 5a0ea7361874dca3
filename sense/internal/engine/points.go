package engine

import (
	"fmt"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/sense/internal/runner"
)

// A point is a function of the surface, or a whole file that does not parse.
type point struct {
	*Function
	id, file string
}

func (f *Function) lines(from, to int) frontier.Lines {
	return frontier.LinesOf(from, to, f.Line, f.End)
}

func (p *project) findPoints() {
	p.spans = map[string][2]int32{}
	for _, name := range p.files(runner.Source) {
		source, first, seen := p.sources[name], int32(len(p.points)), map[string]int{}
		if source.Error != "" {
			p.points = append(p.points, point{&Function{Name: "(file)", Line: 1, Body: p.bench.Files.Find(name).ID}, name + "#(file)", name})
			continue
		}
		for i, f := range lo.Ternary(source.Generated, nil, source.Functions) {
			id := name + "#" + f.Name
			if seen[f.Name]++; seen[f.Name] > 1 {
				id += fmt.Sprint(".", seen[f.Name])
			}
			p.points = append(p.points, point{&source.Functions[i], id, name})
		}
		p.spans[name] = [2]int32{first, int32(len(p.points))}
	}
}

func (p *project) Functions() []frontier.Function {
	return lo.Map(p.points, func(f point, _ int) frontier.Function {
		return frontier.Function{ID: f.id, File: f.file, Line: f.Line, End: f.End, Body: f.Body}
	})
}

func (p *project) Unmeasurable(i int32) string {
	return lo.Ternary(p.sources[p.points[i].file].Error == "", "", "does not parse")
}

// Risks matches callers by name alone.
func (p *project) Risks() []frontier.Risk {
	callers := lo.CountValues(lo.FlatMap(p.points, func(f point, _ int) []string { return f.Calls }))
	return lo.Map(p.points, func(f point, _ int) frontier.Risk {
		return frontier.Risk{Branches: f.Branches, Exported: f.Exported, Callers: callers[f.Name[strings.LastIndexByte(f.Name, '.')+1:]]}
	})
}

// trace gives each line that ran to the innermost function that holds it.
func (p *project) trace(lines map[string][]int) frontier.Trace {
	ran := map[int32]frontier.Lines{}
	for name, numbers := range lines {
		span := p.spans[name]
		for _, line := range numbers {
			for i := span[1] - 1; i >= span[0]; i-- {
				if f := p.points[i]; f.Entry <= line && line <= f.End {
					ran[i] |= f.lines(line, line)
					break
				}
			}
		}
	}
	return frontier.NewTrace(ran)
}

// entered takes each function that began to have run whole.
func (p *project) entered(functions map[string][]int) frontier.Trace {
	ran := map[int32]frontier.Lines{}
	for name, indexes := range functions {
		span := p.spans[name]
		for _, index := range lo.Filter(indexes, func(i, _ int) bool { return 0 <= i && i < int(span[1]-span[0]) }) {
			ran[span[0]+int32(index)] = ^frontier.Lines(0)
		}
	}
	return frontier.NewTrace(ran)
}
