package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"math/rand/v2"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"
	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/recurve-go/recurve/frontier"
)

type speed struct {
	*bench
	repo   dir
	random *rand.Rand
}

func (b *bench) speedCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "speed PATH", Short: "Time sense and drill against their alternatives", Args: cobra.ExactArgs(1)}
	edits := cmd.Flags().Int("edits", 9, "how many random functions to edit")
	sample := cmd.Flags().Int("sample", 40, "how many tests to run one by one; the rest are extrapolated")
	gremlins := cmd.Flags().String("gremlins", "", "the gremlins binary; without it, drill is not compared")
	pkg := cmd.Flags().String("drill", ".", "the package to drill")
	cmd.Run = func(_ *cobra.Command, args []string) {
		s := speed{b, b.clone(args[0]), rand.New(rand.NewPCG(1, 2))}
		s.repo.contract(everyTest)
		s.repo.run("go", "test", "./...")
		tests := s.tests()
		fmt.Printf("%s: %d packages, %d tests, %d cores\n", args[0], len(strings.Fields(s.repo.must("go", "list", "./...").stdout)), len(tests), runtime.GOMAXPROCS(0))
		if *sample > 0 {
			s.fresh(tests, *sample)
		}
		s.unchanged()
		if *gremlins != "" {
			s.drill(*gremlins, *pkg)
		}
		if *edits > 0 {
			s.edited(*edits)
		}
	}
	return cmd
}

// tests lists each test as its folder and its name. It also warms recurve's caches.
func (s speed) tests() [][]string {
	type claim struct{ Check string }
	matrix := decode[struct{ Claims []claim }](s.repo.must(s.recurve, "matrix", "--json").stdout)
	return lo.Map(matrix.Claims, func(c claim, _ int) []string { return strings.Fields(c.Check)[1:] })
}

func (s speed) sense(flags ...string) time.Duration {
	return s.repo.must(append([]string{s.recurve, "sense"}, flags...)...).took
}

func (s speed) goTest() time.Duration { return s.repo.run("go", "test", "./...").took }

func (s speed) fresh(tests [][]string, size int) {
	sample := lo.Map(lo.Slice(s.random.Perm(len(tests)), 0, size), func(i, _ int) []string { return tests[i] })
	oneByOne := func() time.Duration {
		var group errgroup.Group
		group.SetLimit(runtime.GOMAXPROCS(0))
		start := time.Now()
		for i, test := range sample {
			group.Go(func() error {
				dir(filepath.Join(string(s.repo), test[0])).run("go", "test", "-count=1", "-run=^"+test[1]+"$", fmt.Sprint("-coverprofile=", s.work, "/", i, ".out"))
				return nil
			})
		}
		_ = group.Wait()
		return time.Since(start) * time.Duration(len(tests)) / time.Duration(len(sample))
	}
	oneByOne() // warms the build cache
	ratio("sense --fresh", medianOf(3, func() time.Duration { return s.sense("--fresh") }), oneByOne(),
		fmt.Sprintf("go test -run -coverprofile for each test, from %d of them", len(sample)))
}

func (s speed) unchanged() {
	s.goTest()
	ratio("sense, nothing changed", medianOf(9, func() time.Duration { return s.sense() }), medianOf(5, s.goTest), "cached go test ./...")
}

// edited adds a line to random functions of packages that others import, or of any if there are none.
func (s speed) edited(n int) {
	points := decode[struct{ Points []frontier.Point }](s.repo.must(s.recurve, "frontier", "--all", "--json").stdout).Points
	module := strings.Fields(s.repo.must("go", "list", "-m").stdout)[0]
	imported := strings.Fields(s.repo.must("go", "list", "-f", `{{join .Imports " "}}`, "./...").stdout)
	points = lo.Filter(points, func(p frontier.Point, _ int) bool { return p.State != frontier.Unmeasurable })
	if shared := lo.Filter(points, func(p frontier.Point, _ int) bool {
		return slices.Contains(imported, path.Join(module, path.Dir(p.File)))
	}); len(shared) > 0 {
		points = shared
	}
	slices.SortFunc(points, func(a, b frontier.Point) int { return strings.Compare(a.ID, b.ID) })
	var ours, theirs []time.Duration
	var ratios []float64
	for i := range n {
		p := points[s.random.IntN(len(points))]
		source := s.repo.read(p.File)
		s.addLine(p, i)
		ours, theirs = append(ours, s.sense()), append(theirs, s.goTest())
		// Edits must not pile up: the go command would link again, every time, each binary that an earlier one left the same.
		s.repo.write(p.File, source)
		s.sense()
		ratios = append(ratios, theirs[i].Seconds()/ours[i].Seconds())
		ratio("  "+lo.Ellipsis(p.ID[strings.Index(p.ID, "#")+1:], 22), ours[i], theirs[i], p.File)
	}
	fmt.Printf("%-24s the median of these %d ratios to go test ./... is %.1fx\n", "sense, one edit", n, median(ratios))
}

func (s speed) addLine(p frontier.Point, n int) {
	name := p.ID[strings.LastIndexAny(p.ID, "#.")+1:]
	source, fset := s.repo.read(p.File), token.NewFileSet()
	functions := lo.FilterMap(lo.Must(parser.ParseFile(fset, "", source, 0)).Decls, func(d ast.Decl, _ int) (*ast.FuncDecl, bool) {
		fn, ok := d.(*ast.FuncDecl)
		return fn, ok && fn.Body != nil && (fn.Name.Name == name || fn.Name.Name == "init") && fset.Position(fn.Pos()).Line >= p.Line
	})
	fn := lo.FindOrElse(functions, functions[0], func(fn *ast.FuncDecl) bool { return fn.Name.Name == name })
	at := fset.Position(fn.Body.Lbrace).Offset + 1
	s.repo.write(p.File, fmt.Sprintf("%s\n\t_ = %d\n%s", source[:at], n, source[at:]))
}
