// Package outline finds the functions of a source file in many languages, by
// its braces or its indentation. It is no parser: where it is not sure, it finds none.
package outline

import (
	"slices"
	"strings"

	"github.com/recurve-go/recurve/internal/cache"
	"github.com/recurve-go/recurve/internal/lazy"
)

// A File is outlined source.
type File struct {
	Functions []Function // those inside another are part of it
	// Inert reports whether the file is sure to run nothing outside its functions.
	Inert bool

	language
	plain, code string
	starts      []int // the offset of each line
}

// A Function is one with a body. Its lines count from 1.
type Function struct {
	Owner, Name string // Owner is its class or type, if it has one
	Top         int    // its first attribute or decorator, or else Start
	Start       int    // its name
	Open, End   int    // its body
	Test        bool   // it is a Rust test, or is built only for them
}

// longestLine tells minified and generated text from written code.
const longestLine = 4 << 10

// Read outlines a file.
func Read(name, source string) *File {
	source = strings.TrimPrefix(source, "\uFEFF")
	f := &File{language: languages[extension(name)], plain: source, code: source, starts: []int{0}}
	written := f.literals != nil
	for line := range strings.Lines(source) {
		f.starts, written = append(f.starts, f.starts[len(f.starts)-1]+len(line)), written && len(line) < longestLine
	}
	sure := false
	if written {
		if f.plain, f.code = f.mask(source); f.indented {
			f.Functions = f.byIndentation()
		} else {
			f.Functions, sure = f.byBraces()
		}
	}
	f.Inert = sure && f.compiled || strings.TrimSpace(f.plain) == ""
	return f
}

// Lines counts the file's lines.
func (f *File) Lines() int { return len(f.starts) - 1 }

func (f *File) span(text string, first, last int) string {
	last = min(max(last, 0), f.Lines())
	return text[f.starts[min(max(first-1, 0), last)]:f.starts[last]]
}

// Line returns a line without its comments and strings.
func (f *File) Line(n int) string { return f.span(f.code, n, n) }

func (f *File) lineAt(offset int) int {
	n, _ := slices.BinarySearch(f.starts, offset+1)
	return n
}

func indentation(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// Hash identifies lines, less their comments and such layout as means nothing. Deferrals store it.
func (f *File) Hash(first, last int) string {
	const length = 12
	var text strings.Builder
	for line := range strings.Lines(f.span(f.plain, first, last)) {
		words := strings.Fields(line)
		if len(words) > 0 && (f.indented || f.literals == nil) {
			text.WriteString("\n" + line[:indentation(line)])
		}
		text.WriteString(strings.Join(words, ""))
	}
	return cache.Key(text.String())[:length]
}

var branch = lazy.Regexp(`\b(if|elif|elsif|unless|for|foreach|while|case|when|match|catch|except|rescue)\b|&&|\|\|`)

// Branches counts the decisions in some lines.
func (f *File) Branches(first, last int) int {
	return len(branch().FindAllStringIndex(f.span(f.code, first, last), -1))
}

var closer = lazy.Regexp(`^\s*([)\]}]|(end|rescue|ensure|else)\b)`)

// BlockEnd returns the last line of what is indented under a line, with the line that closes it.
func (f *File) BlockEnd(start int) int {
	end, depth := start, indentation(f.Line(start))
	for n := start + 1; n <= f.Lines(); n++ {
		switch line := f.Line(n); {
		case strings.TrimSpace(f.span(f.plain, n, n)) == "":
		case strings.TrimSpace(line) == "" || indentation(line) > depth || indentation(line) == depth && closer().MatchString(line):
			end = n
		default:
			return end
		}
	}
	return end
}

// top moves up over the attributes and decorators of a line.
func (f *File) top(line int) int {
	for ; line > 1; line-- {
		if above := strings.TrimSpace(f.Line(line - 1)); !strings.HasPrefix(above, "@") && !strings.HasPrefix(above, "#[") {
			break
		}
	}
	return line
}

var (
	definition = lazy.Regexp(`^\s*(?:async\s+|private\s+)?(def|defp|class|module|defmodule)\s+(?:self\.)?([\pL_][\pL\pN_.]*[?!=]?)`)
)

func (f *File) byIndentation() (all []Function) {
	var owners []Function
	for n := 1; n <= f.Lines(); n++ {
		found := definition().FindStringSubmatch(f.Line(n))
		if found == nil {
			continue
		}
		d := Function{Name: found[2], Top: f.top(n), Start: n, Open: n, End: f.BlockEnd(n)}
		if owners = slices.DeleteFunc(owners, func(o Function) bool { return o.End < n }); len(owners) > 0 {
			d.Owner = owners[len(owners)-1].Name
		}
		if found[1] != "def" && found[1] != "defp" {
			owners = append(owners, d)
			continue
		}
		for open := 0; d.Open < d.End; d.Open++ {
			if open += strings.Count(f.Line(d.Open), "(") - strings.Count(f.Line(d.Open), ")"); open <= 0 {
				break
			}
		}
		all, n = append(all, d), d.End
	}
	return all
}
