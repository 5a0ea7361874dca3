package golang

import (
	"bytes"
	"fmt"
	"go/token"
	"path"
	"slices"
	"sort"
	"strings"

	"golang.org/x/tools/cover"

	"github.com/recurve-go/recurve/frontier"
)

// A Surface is the points of a tree. A [frontier.Trace] indexes its Functions.
type Surface struct {
	Functions []Function
	byFile    map[string][2]int32
	byID      map[string]int32
}

// A Function is a point with its source.
type Function struct {
	ID   string
	File *File
	*Decl
}

// Ignored reports whether the go command passes over this path when it expands "./...".
func Ignored(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		if part == "testdata" || part == "vendor" || part == "node_modules" || part != "." && strings.IndexAny(part, "._") == 0 {
			return true
		}
	}
	return false
}

// OnSurface reports whether the file's functions are points.
func (f *File) OnSurface() bool { return !f.IsTest() && !f.Generated && !Ignored(f.Path) }

// NewSurface collects the points of files.
func NewSurface(files []*File) *Surface {
	s := &Surface{byFile: map[string][2]int32{}, byID: map[string]int32{}}
	for _, file := range files {
		if !file.OnSurface() {
			continue
		}
		first := int32(len(s.Functions))
		if file.Error != "" {
			s.add(file, &Decl{Names: []string{"(file)"}, Start: Position{1, 1}, Body: hash([]byte(file.Blob))})
			continue
		}
		for i := range file.Decls {
			if d := &file.Decls[i]; d.Body != "" && d.Names[0] != "_" {
				s.add(file, d)
			}
		}
		s.byFile[file.Path] = [2]int32{first, int32(len(s.Functions))}
	}
	return s
}

func (s *Surface) add(file *File, d *Decl) {
	id := file.Path + "#" + d.Name()
	for n := 2; s.Find(id) >= 0; n++ { // a file may have several init functions
		id = fmt.Sprintf("%s#%s.%d", file.Path, d.Name(), n)
	}
	s.byID[id] = int32(len(s.Functions))
	s.Functions = append(s.Functions, Function{id, file, d})
}

// Find returns the index of a point, or -1.
func (s *Surface) Find(id string) int32 {
	if i, ok := s.byID[id]; ok {
		return i
	}
	return -1
}

// at returns the index of the point that holds a position, or -1.
func (s *Surface) at(file string, at Position) int32 {
	span := s.byFile[file]
	functions := s.Functions[span[0]:span[1]]
	i := sort.Search(len(functions), func(i int) bool { return at.before(functions[i].End) })
	if i == len(functions) || at.before(functions[i].Start) {
		return -1
	}
	return span[0] + int32(i)
}

// lines is the set of the function's lines from..to.
func (f Function) lines(from, to int) frontier.Lines {
	return frontier.LinesOf(from, to, f.Start.Line, f.End.Line)
}

// Asked reports whether a trace ran a line that asks for line numbers.
func (s *Surface) Asked(trace frontier.Trace) bool {
	for i, point := range trace.Points {
		f := s.Functions[point]
		if slices.ContainsFunc(f.Asks, func(line int) bool { return trace.Lines[i]&f.lines(line, line) != 0 }) {
			return true
		}
	}
	return false
}

// Trace reads a coverage profile. dirs gives the folder of each import path that is the tree's own.
func (s *Surface) Trace(profile []byte, dirs map[string]string) (frontier.Trace, error) {
	// Most blocks of a large program did not run, and parsing them would cost more than the test did.
	var ran bytes.Buffer
	for line := range bytes.Lines(profile) {
		if !bytes.HasSuffix(line, []byte(" 0\n")) {
			ran.Write(line)
		}
	}
	profiles, err := cover.ParseProfilesFromReader(&ran)
	lines := map[int32]frontier.Lines{}
	for _, p := range profiles {
		dir, ours := dirs[path.Dir(p.FileName)]
		if !ours {
			continue
		}
		file := path.Join(dir, path.Base(p.FileName))
		for _, block := range p.Blocks {
			if i := s.at(file, Position{block.StartLine, block.StartCol}); i >= 0 && block.Count > 0 {
				lines[i] |= s.Functions[i].lines(block.StartLine, block.EndLine)
			}
		}
	}
	return frontier.NewTrace(lines), err
}

// Risks estimates each point's risk from its source. Callers are matched by
// name; dirs gives the folder of each import path.
func (s *Surface) Risks(dirs map[string]string) []frontier.Risk {
	callers := map[string]int{}
	for _, f := range s.Functions {
		for _, call := range f.Calls {
			importPath, name := Qualified(call)
			dir, ours := dirs[importPath]
			if importPath == "" {
				dir, ours = path.Dir(f.File.Path), true
			}
			if ours {
				callers[callee(dir, name, call[0] == '.')]++
			}
		}
	}
	risks := make([]frontier.Risk, len(s.Functions))
	for i, f := range s.Functions {
		risks[i] = frontier.Risk{
			Branches: f.Branches,
			Exported: token.IsExported(f.Names[0]) && (f.Receiver == "" || token.IsExported(f.Receiver)),
			Callers:  callers[callee(path.Dir(f.File.Path), f.Names[0], f.Receiver != "")],
		}
	}
	return risks
}

// callee names a call's target. Without types, a method's callers are counted only in its own package.
func callee(dir, name string, method bool) string { return fmt.Sprint(dir, " ", name, method) }
