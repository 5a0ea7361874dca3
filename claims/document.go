package claims

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/goccy/go-yaml/ast"

	"github.com/recurve-go/recurve/internal/text"
)

// A document is a decoded file. It collects the faults that validation finds, each with its line.
type document struct {
	file   string
	root   ast.Node
	faults []error
}

// A place leads to a value through keys (strings) and list positions (ints).
type place []any

func at(steps ...any) place { return steps }

func (p place) then(step any) place { return append(slices.Clip(p), step) }

// line returns the line of p, or of as much of p as the file has.
func (d *document) line(p place) int {
	node, line := d.root, 1
	for _, step := range p {
		if anchor, ok := node.(*ast.AnchorNode); ok {
			node = anchor.Value
		}
		switch parent := node.(type) {
		case *ast.SequenceNode:
			i, ok := step.(int)
			if !ok || i >= len(parent.Values) {
				return line
			}
			node = parent.Values[i]
			line = node.GetToken().Position.Line
		case *ast.MappingNode:
			i := slices.IndexFunc(parent.Values, func(v *ast.MappingValueNode) bool { return v.Key.GetToken().Value == step })
			if i < 0 {
				return line
			}
			node, line = parent.Values[i].Value, parent.Values[i].Key.GetToken().Position.Line
		}
	}
	return line
}

const maxFaults = 20

func (d *document) require(ok bool, p place, problem, fix string) {
	if !ok {
		d.fault(d.line(p), problem, fix)
	}
}

func (d *document) fault(line int, problem, fix string) {
	if len(d.faults) < maxFaults {
		d.faults = append(d.faults, &Error{d.file, line, problem, fix})
	}
}

func (d *document) err() error { return errors.Join(d.faults...) }

func (d *document) version(v int) {
	d.require(v > 0, at("version"), "the format version is missing", fmt.Sprintf("add the line `version: %d`", formatVersion))
}

// path requires that name, read from the folder base, stays inside the repository.
func (d *document) path(name, base string, p place) bool {
	joined := path.Join(base, name)
	inside := name != "" && !path.IsAbs(name) && !strings.HasPrefix(name, "~") && joined != ".." && !strings.HasPrefix(joined, "../")
	slashes := !strings.Contains(name, `\`)
	d.require(inside, p, "the path "+text.Quote(name)+" leaves the repository", "write a relative path that stays inside it")
	d.require(slashes, p, "the path "+text.Quote(name)+" has a backslash", "separate folders with /")
	return inside && slashes
}

func (d *document) paths(names []string, base string, p place) {
	for i, name := range names {
		d.path(name, base, p.then(i))
	}
}

func (d *document) globs(patterns []string, p place) {
	for i, pattern := range patterns {
		d.glob(pattern, p.then(i))
	}
}

func (d *document) glob(pattern string, p place) {
	d.path(pattern, ".", p)
	d.require(doublestar.ValidatePattern(pattern), p, text.Quote(pattern)+" is not a valid glob", "close each [ and {")
}

func (d *document) patterns(expressions []string, p place) {
	for i, expression := range expressions {
		d.pattern(expression, p.then(i))
	}
}

func (d *document) pattern(expression string, p place) {
	pattern, err := regexp.Compile(expression)
	d.require(err == nil, p, text.Quote(expression)+" is not a regular expression", `write .* for "anything", and \. for a dot`)
	d.require(err != nil || !pattern.MatchString(""), p, text.Quote(expression)+" matches every text", "make it narrower")
}
