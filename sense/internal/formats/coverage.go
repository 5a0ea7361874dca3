package formats

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Coverage is a report of what ran.
type Coverage struct {
	Roots []string // folders that relative paths may start from
	Files []File   // one path may come several times
}

// A File is what ran of one source file.
type File struct {
	Path      string // as the report has it
	Lines     []Line // those that can run, in no order
	Functions []Function
}

// A Line is one that can run.
type Line struct {
	Number int
	Ran    bool
}

// A Function has the name that the tool gave it, which may be mangled or made up.
type Function struct {
	Name       string
	Start, End int // End is 0 if the report does not say
	Ran        bool
}

// ReadCoverage reads LCOV, Cobertura XML, or the JSON of Istanbul or coverage.py. A whole report may list no file.
func ReadCoverage(data []byte) (Coverage, error) {
	doc, err := open(data)
	switch {
	case err != nil:
		return Coverage{}, err
	case doc.first == '<':
		return readCobertura(doc.text)
	case doc.first == '{':
		return readJSON([]byte(doc.text))
	}
	return readLCOV(doc.text)
}

func lineNumber(text string) (int, bool) {
	n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 32)
	return int(n), err == nil && n >= 0
}

// ran reads a count. Tools write some that overflow, are negative or have an exponent.
func ran(count string) (yes, ok bool) {
	n, err := strconv.ParseFloat(strings.TrimSpace(count), 64)
	return n > 0, err == nil
}

// spanning returns the function that consists of these lines, of which there is at least one.
func spanning(name string, lines []Line) Function {
	byNumber := func(a, b Line) int { return cmp.Compare(a.Number, b.Number) }
	return Function{
		Name: clip(name, MaxName), Start: slices.MinFunc(lines, byNumber).Number, End: slices.MaxFunc(lines, byNumber).Number,
		Ran: slices.ContainsFunc(lines, func(l Line) bool { return l.Ran }),
	}
}
