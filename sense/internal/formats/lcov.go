package formats

import (
	"strings"

	"github.com/recurve-go/recurve/internal/text"
)

// An lcov is the record of one source file, as it is read.
type lcov struct {
	File
	keys    []string // of each function: its name or, from version 2.2, its index
	called  map[string]bool
	aliases map[string]string // a name for each index
}

func readLCOV(report string) (Coverage, error) {
	var coverage Coverage
	var record *lcov
	number, known := 0, false
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(report)) {
		number++
		key, value, _ := strings.Cut(strings.TrimSpace(line), ":")
		known = known || key == "TN" || key == "SF"
		switch {
		case key == "" || key[0] == '#':
		case !known:
			return Coverage{}, errorAt(number, "it is not LCOV, Cobertura, or the JSON of Istanbul or coverage.py: it starts with %s", text.Quote(strings.TrimSpace(line)))
		case key == "SF" && record != nil:
			return Coverage{}, errorAt(number, "it is cut off: %s has no end_of_record", text.Quote(record.Path))
		case key == "SF":
			record = &lcov{File: File{Path: strings.Clone(value)}, called: map[string]bool{}, aliases: map[string]string{}}
		case record == nil && (key == "DA" || strings.HasPrefix(key, "FN")):
			return Coverage{}, errorAt(number, "%s belongs to no source file", text.Quote(strings.TrimSpace(line)))
		case record == nil:
		case key == "end_of_record":
			coverage.Files, record = append(coverage.Files, record.end()), nil
		case !record.read(key, value):
			return Coverage{}, errorAt(number, "cannot read the numbers of %s", text.Quote(strings.TrimSpace(line)))
		}
	}
	if record != nil {
		return Coverage{}, errorAt(number, "it is cut off: %s has no end_of_record", text.Quote(record.Path))
	}
	return coverage, nil
}

// read passes over the kinds of line that say nothing of lines or functions.
func (r *lcov) read(key, value string) bool {
	first, rest, _ := strings.Cut(value, ",")
	second, third, _ := strings.Cut(rest, ",")
	switch key {
	case "DA": // line,count[,checksum]
		number, isLine := lineNumber(first)
		yes, isCount := ran(second)
		r.Lines = append(r.Lines, Line{number, yes})
		return isLine && isCount
	case "FN": // start[,end],name
		if _, hasEnd := lineNumber(second); hasEnd && third != "" {
			return r.function(third, first, second)
		}
		return r.function(rest, first, "")
	case "FNDA": // count,name
		return r.call(rest, first)
	case "FNL": // index,start[,end]
		return r.function(first, second, third)
	case "FNA": // index,count,name
		if r.aliases[first] == "" {
			r.aliases[first] = third
		}
		return r.call(first, second)
	}
	return true
}

func (r *lcov) function(key, start, end string) bool {
	first, isStart := lineNumber(start)
	last, isEnd := lineNumber(end)
	r.Functions, r.keys = append(r.Functions, Function{Start: first, End: last}), append(r.keys, key)
	return isStart && (isEnd || end == "")
}

func (r *lcov) call(key, count string) bool {
	yes, ok := ran(count)
	r.called[key] = r.called[key] || yes
	return ok
}

func (r *lcov) end() File {
	ranLines, uses := map[int]bool{}, map[string]int{}
	for _, line := range r.Lines {
		ranLines[line.Number] = ranLines[line.Number] || line.Ran
	}
	for _, key := range r.keys {
		uses[key]++
	}
	for i, key := range r.keys {
		f := &r.Functions[i]
		if f.Name = key; r.aliases[key] != "" {
			f.Name = r.aliases[key]
		}
		// A count is by name, and so cannot say which of two namesakes ran.
		f.Name, f.Ran = clip(f.Name, MaxName), r.called[key] && (uses[key] == 1 || ranLines[f.Start])
	}
	return r.File
}
