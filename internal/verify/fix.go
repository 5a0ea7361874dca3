package verify

import (
	"context"
	"fmt"
	"path"
	"strconv"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// A Fix is one thing that stands between the work tree and done, and where to look.
type Fix struct {
	File   string `json:"file"`
	Line   int    `json:"line,omitempty"`
	Rule   string `json:"rule"`         // of a crossing; what a claim counts as; or a point's state
	ID     string `json:"id,omitempty"` // of the claim or the point
	What   string `json:"what"`
	Output string `json:"-"` // of the check
}

// Place is the file and the line, as editors read them.
func (f Fix) Place() string {
	return text.Line(f.File) + lo.Ternary(f.Line > 0, fmt.Sprint(":", f.Line), "")
}

func (f Fix) String() string { return f.Place() + ": " + text.Line(f.What) }

func fixesOf(ctx context.Context, p *project.Project, v Verification) ([]Fix, error) {
	files, err := p.Repo.List(ctx, p.Tree)
	fixes := lo.Map(v.Crossings, CrossingFix)
	for _, r := range v.Unmet {
		fixes = append(fixes, ClaimFix(r, files))
	}
	for _, point := range v.Frontier {
		fixes = append(fixes, Fix{File: point.File, Line: point.Line, Rule: string(point.State), ID: point.ID,
			What: fmt.Sprintf("%s is %s: no passing check runs it", point.ID, point.State)})
	}
	return fixes, err
}

// CrossingFix words a crossing.
func CrossingFix(c world.Crossing, _ int) Fix {
	return Fix{File: c.Path, Line: c.Line, Rule: c.Rule, What: lo.Ternary(c.Line > 0, fmt.Sprintf("%s (%s)", c.Why, c.Rule), "it may not be changed: "+c.Why)}
}

var placeInOutput = lazy.Regexp(`([^\s:"'()]+\.\w+):(\d+)`)

// ClaimFix points at the first place of the tree that the check's output names; or else at its test, or at the claim.
func ClaimFix(r *sense.Result, files world.Files) Fix {
	fix := Fix{File: r.Claim.File, Line: r.Claim.Line, ID: r.ID, Output: r.Output,
		Rule: lo.Ternary(r.Accepted(), "divergent", string(r.Counts)), What: r.String()}
	test, hasTest := lo.Find(r.Tests, func(t sense.Test) bool { return t.File != "" })
	if hasTest {
		fix.File, fix.Line = test.File, test.Line
	}
	for _, match := range placeInOutput().FindAllStringSubmatch(r.Output, -1) {
		for _, name := range []string{path.Join(path.Dir(test.File), match[1]), path.Clean(match[1])} {
			if line, err := strconv.Atoi(match[2]); err == nil && files.Find(name).Exists() {
				fix.File, fix.Line = name, line
				return fix
			}
		}
	}
	return fix
}
