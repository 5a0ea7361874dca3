package formats

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/recurve-go/recurve/internal/text"
)

func readJSON(data []byte) (Coverage, error) {
	var probe struct{ Meta, Files *struct{} }
	if err := unmarshal(data, &probe); err != nil {
		return Coverage{}, err
	}
	read := readIstanbul
	if probe.Meta != nil && probe.Files != nil {
		read = readCoveragePy
	}
	files, err := read(data)
	for _, file := range files { // JSON objects have no order
		slices.SortFunc(file.Lines, func(a, b Line) int { return cmp.Compare(a.order(), b.order()) })
		slices.SortStableFunc(file.Functions, func(a, b Function) int { return cmp.Compare(a.Start, b.Start) })
	}
	return Coverage{Files: files}, err
}

func (l Line) order() int {
	if l.Ran {
		return 2*l.Number + 1
	}
	return 2 * l.Number
}

const notOurJSON = "it is not the JSON of Istanbul or coverage.py"

func unmarshal(data []byte, v any) error {
	err := json.Unmarshal(data, v)
	lineAt := func(offset int64) int { return 1 + bytes.Count(data[:min(int(offset), len(data))], []byte("\n")) }
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return errorAt(lineAt(wrong.Offset), "%s: this %s does not belong here", notOurJSON, clip(wrong.Value, MaxName))
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok && strings.Contains(syntax.Error(), "unexpected end") {
		return errorAt(lineAt(syntax.Offset), "it is cut off: the JSON does not end")
	} else if ok {
		return errorAt(lineAt(syntax.Offset-1), "it is not JSON: %v", err)
	}
	return err
}

type istanbulFile struct {
	Path         string
	StatementMap map[string]istanbulRange
	FnMap        map[string]struct {
		Name      string
		Decl, Loc istanbulRange
	}
	S, F map[string]float64
}

type istanbulRange struct{ Start, End struct{ Line int32 } }

func readIstanbul(data []byte) (files []File, err error) {
	var report map[string]struct {
		istanbulFile
		Data *istanbulFile // some versions wrap each file
	}
	if err := unmarshal(data, &report); err != nil {
		return nil, err
	}
	for _, key := range slices.Sorted(maps.Keys(report)) {
		entry := *cmp.Or(report[key].Data, new(report[key].istanbulFile))
		if entry.StatementMap == nil {
			return nil, errorAt(1, "%s: %s has no statementMap, as in a summary", notOurJSON, text.Quote(key))
		}
		file := File{Path: cmp.Or(entry.Path, key)}
		for id, statement := range entry.StatementMap {
			file.Lines = append(file.Lines, Line{int(statement.Start.Line), entry.S[id] > 0})
		}
		for _, id := range slices.Sorted(maps.Keys(entry.FnMap)) {
			f := entry.FnMap[id]
			start := cmp.Or(f.Decl.Start.Line, f.Loc.Start.Line)
			file.Functions = append(file.Functions, Function{clip(f.Name, MaxName), int(start), int(f.Loc.End.Line), entry.F[id] > 0})
		}
		files = append(files, file)
	}
	return files, nil
}

type pythonRegion struct {
	Executed []int32 `json:"executed_lines"`
	Missing  []int32 `json:"missing_lines"`
	Start    int32   `json:"start_line"`
}

func (r pythonRegion) lines() (lines []Line) {
	for i, number := range slices.Concat(r.Executed, r.Missing) {
		lines = append(lines, Line{int(number), i < len(r.Executed)})
	}
	return lines
}

func readCoveragePy(data []byte) (files []File, err error) {
	var report struct {
		Files map[string]struct {
			pythonRegion
			Functions map[string]pythonRegion
		}
	}
	if err := unmarshal(data, &report); err != nil {
		return nil, err
	}
	for _, path := range slices.Sorted(maps.Keys(report.Files)) {
		entry := report.Files[path]
		file := File{Path: path, Lines: entry.lines()}
		for _, name := range slices.Sorted(maps.Keys(entry.Functions)) {
			// The region with no name is the code outside functions.
			if lines := entry.Functions[name].lines(); name != "" && len(lines) > 0 {
				f := spanning(name, lines)
				f.Start = cmp.Or(int(entry.Functions[name].Start), f.Start)
				file.Functions = append(file.Functions, f)
			}
		}
		files = append(files, file)
	}
	return files, nil
}
