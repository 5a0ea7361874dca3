package gotest

import (
	"context"
	"fmt"
	"os"
	"path"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/world/job"
)

// A Program is what the user's own linker keeps of the code that an entry point can reach.
// Asking it needs no type checker that knows their version of Go.
type Program struct {
	Graph         string // the linker's log: what first reached each symbol, and which methods interfaces call
	Fault, Output string // why there is no graph

	project *Project
	main    string // the folder of its main package
}

const entryFolder = "recurveentry"

// Link links the program in a folder, or one that only refers to the function with this id. It is never run.
func (p *Project) Link(ctx context.Context, entry string) (Program, error) {
	return remember(p, "link "+entry, func() func() (Program, error) {
		program, err := p.linkEntry(ctx, entry)
		return func() (Program, error) { return program, err }
	})()
}

func (p *Project) linkEntry(ctx context.Context, entry string) (Program, error) {
	file, function, isFunction := strings.Cut(entry, "#")
	program := Program{project: p, main: path.Clean(entry)}
	pkg, files := p.Packages[program.main], overlay{}
	if isFunction {
		pkg = p.Packages[path.Dir(file)]
	}
	switch {
	case pkg == nil:
		program.Fault = "there is no Go package at " + entry + "; write it, or correct the claim"
	case pkg.Name == "main" && (!isFunction || function == "main"):
		program.main = pkg.Dir
	case pkg.Name == "main" || !isFunction:
		program.Fault = entry + " is no entry point; name the folder of a main package, or a function of another package"
	default:
		program.main = path.Join(pkg.Dir, entryFolder)
		files = referringTo(pkg, function, program.main)
	}
	if program.Fault != "" {
		return program, nil
	}
	scratch, module := p.bench.Scratch("link"), p.moduleOf(pkg.Dir)
	flag, err := files.write(scratch, p.bench.Root())
	if err != nil {
		return program, err
	}
	args := []string{"build", flag, "-buildvcs=false", "-o", os.DevNull, "-ldflags=-dumpdep -v=2 -s -w"}
	for _, other := range p.Packages { // a function that is inlined everywhere has no symbol
		args = append(args, "-gcflags="+other.ImportPath+"=-l")
	}
	result, output, err := p.compile(ctx, module, job.Job{Read: []string{scratch}}, append(args, path.Join(pkg.ImportPath, lo.Ternary(len(files) > 0, entryFolder, "")))...)
	if program.Graph = string(output); !result.OK() {
		program.Fault = entry + " does not build; mend it"
		program.Output, _ = p.diagnose(module, text.Shorten(program.Graph, 8<<10))
	}
	return program, err
}

// referringTo makes a program, in the folder main, whose only use of a package is one function.
func referringTo(pkg *Package, function, main string) overlay {
	if receiver, method, ok := strings.Cut(function, "."); ok {
		function = "(*" + receiver + ")." + method
	}
	return overlay{
		path.Join(pkg.Dir, "recurve_entry.go"): fmt.Appendf(nil, "package %s\n\nvar RecurveEntry = %s\n", pkg.Name, function),
		path.Join(main, "main.go"):             fmt.Appendf(nil, "package main\n\nimport entry %q\n\nfunc main() { println(entry.RecurveEntry) }\n", pkg.ImportPath),
	}
}

// Symbol names a point as the linker does, but with no type arguments and no pointer on a receiver.
func (program Program) Symbol(id string) string {
	file, name, _ := strings.Cut(id, "#")
	pkg := program.project.Packages[path.Dir(file)]
	switch {
	case pkg == nil || program.project.Unmeasurable(program.project.Source[file]) != "":
		return ""
	case pkg.Dir == program.main:
		return "main." + name
	}
	above, last := path.Split(pkg.ImportPath)
	return above + strings.ReplaceAll(last, ".", "%2e") + "." + name
}
