package table

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/tidwall/gjson"

	"github.com/recurve-go/recurve/sense/internal/check"
)

// JSONLines reads an object a line. A column is a key, or a path such as user.id, that at least one row has.
func JSONLines(r io.Reader) check.Table {
	return func(columns []string) iter.Seq2[check.Row, error] {
		return rows(func(emit func(check.Row) bool) error { return readLines(r, columns, emit) })
	}
}

func readLines(r io.Reader, columns []string, emit func(check.Row) bool) error {
	text, _, err := openText(r)
	if err != nil {
		return err
	}
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, maxRow)
	row, seen, empty := check.Row{Cells: make([]string, len(columns))}, make([]bool, len(columns)), true
	for lines.Scan() {
		line := strings.TrimSpace(lines.Text())
		if row.At++; line == "" {
			continue
		}
		if empty = false; line[0] != '{' || !gjson.Valid(line) {
			return check.Fault{At: row.At, Problem: "this line is not one JSON object; write each row as an object on a line of its own, with no NaN, comment or trailing comma, and end lines with LF"}
		}
		for i, column := range columns {
			if check.Repeats(line, column) {
				return check.Fault{At: row.At, Problem: fmt.Sprintf("this row has the key %q twice; keep one", column)}
			}
			value := gjson.Get(line, gjson.Escape(column))
			if !value.Exists() {
				value = gjson.Get(line, column)
			}
			if !value.Exists() {
				if other := check.Respelled(line, column); other != "" {
					return check.Fault{At: row.At, Problem: fmt.Sprintf("this row has the key %q, but not %q; spell it as the claim does", other, column), Missing: true}
				}
			}
			// A number is kept as it is written, since a float would round it.
			row.Cells[i], seen[i] = strings.TrimSpace(lo.Ternary(value.Type == gjson.Number, value.Raw, value.String())), seen[i] || value.Exists()
		}
		if !emit(row) {
			return nil
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return check.Fault{At: row.At + 1, Problem: fmt.Sprintf("this line is longer than %d MiB; write one row a line", maxRow>>20)}
	}
	if i := slices.Index(seen, false); i >= 0 && !empty && lines.Err() == nil {
		return check.Fault{Problem: fmt.Sprintf("no row has the key %q; add it, or correct the claim", columns[i]), Missing: true}
	}
	return lines.Err()
}
