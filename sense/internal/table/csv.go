package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/samber/lo"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/sense/internal/check"
)

// CSV reads a header and rows with as many fields. Blank rows, and the space around a field, are left out.
func CSV(r io.Reader) check.Table {
	return func(columns []string) iter.Seq2[check.Row, error] {
		return rows(func(emit func(check.Row) bool) error { return readCSV(r, columns, emit) })
	}
}

// rows makes a sequence of a reader that stops when emit says so.
func rows(read func(emit func(check.Row) bool) error) iter.Seq2[check.Row, error] {
	return func(yield func(check.Row, error) bool) {
		if err := read(func(row check.Row) bool { return yield(row, nil) }); err != nil {
			yield(check.Row{}, err)
		}
	}
}

func readCSV(r io.Reader, columns []string, emit func(check.Row) bool) error {
	text, start, err := openText(r)
	if err != nil {
		return err
	}
	source := io.Reader(text)
	if bytes.IndexByte(start, '\n') < 0 { // Excel for Mac ends lines with CR alone
		start = bytes.ReplaceAll(start, []byte("\r"), []byte("\n"))
		source = transform.NewReader(text, runes.Map(func(r rune) rune { return lo.Ternary(r == '\r', '\n', r) }))
	}
	records, hinted := newRecords(source, separator(start)), hint().Match(start)
	header, at, err := records.next()
	if err == nil && hinted {
		header, at, err = records.next()
	}
	if header = slices.Clone(header); errors.Is(err, io.EOF) {
		return check.Fault{Problem: "it is empty; give it a header line", Missing: true}
	} else if err != nil {
		return err
	}
	picked, err := check.Pick(columns, header, at)
	if err != nil {
		return err
	}
	row := check.Row{Cells: make([]string, len(columns))}
	for first := true; ; first = false {
		var fields []string
		if fields, row.At, err = records.next(); err != nil {
			return lo.Ternary(errors.Is(err, io.EOF), nil, err)
		}
		if problem := misfit(header, fields, at); problem != "" {
			return check.Fault{At: row.At, Problem: "this row has " + problem + "; leave only a header and its rows in the file"}
		}
		row.Totals, row.Units = isTotals(fields), first && len(fields) > 1 && lo.EveryBy(fields, unit().MatchString)
		for i, j := range picked {
			row.Cells[i] = lo.NthOrEmpty(fields, j)
		}
		if !emit(row) {
			return nil
		}
	}
}

// misfit says how a row does not fit the header on a line; or "".
// The first column may have no name, as an index has none.
func misfit(header, fields []string, line int) string {
	for i := 1; i < max(len(header), len(fields)); i++ {
		switch named := i < len(header) && header[i] != ""; {
		case named && i >= len(fields), i >= len(header) && fields[i] != "":
			return fmt.Sprintf("%d fields, and the header on line %d has %d", len(fields), line, len(header))
		case !named && i < len(fields) && fields[i] != "":
			return fmt.Sprintf("a value in column %d, which the header on line %d does not name", i+1, line)
		}
	}
	return ""
}

func isTotals(fields []string) bool {
	label, _ := lo.Find(fields, lo.IsNotEmpty)
	label = strings.TrimSuffix(label, ":")
	return slices.ContainsFunc([]string{"total", "totals", "grand total", "sum"}, func(word string) bool { return strings.EqualFold(word, label) })
}

// unit matches a field of a second header row, such as $ or (kg).
var unit = lazy.Regexp(`^([\p{Sc}%]|°[CF]?|\([^\d()]+\)|\[[^\d"\[\]]+\])?$`)

// hint is the first line with which Excel is told the separator.
var hint = lazy.Regexp(`^sep=([,;|\t])\r?\n`)

// separator picks the one that splits the header into the most fields.
func separator(start []byte) rune {
	if match := hint().FindSubmatch(start); match != nil {
		return rune(match[1][0])
	}
	width := func(comma rune) int {
		header, _, _ := newRecords(bytes.NewReader(start), comma).next()
		return len(header)
	}
	return lo.MaxBy([]rune{',', '\t', ';', '|'}, func(a, b rune) bool { return width(a) > width(b) })
}

type records struct {
	*csv.Reader
	input *rationed
}

func newRecords(r io.Reader, comma rune) records {
	input := &rationed{Reader: r}
	reader := csv.NewReader(input)
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord, reader.TrimLeadingSpace = comma, -1, true, comma != '\t'
	return records{reader, input}
}

// next returns the next record that is not blank, and its line.
func (r records) next() ([]string, int, error) {
	for {
		r.input.spent = 0
		fields, err := r.Read()
		if fault, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, 0, check.Fault{At: fault.StartLine, Problem: fault.Err.Error() + "; put the whole field in quotes, and double each quote inside it"}
		} else if err != nil {
			return nil, 0, err
		}
		for i, field := range fields {
			fields[i] = strings.TrimSpace(field)
		}
		if slices.ContainsFunc(fields, lo.IsNotEmpty) {
			line, _ := r.FieldPos(0)
			return fields, line, nil
		}
	}
}
