package check

import (
	"fmt"
	"iter"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/text"
)

// A Row holds the cells of the columns that were asked for. It is valid until the next is read.
type Row struct {
	At     int // its line or, in a database, its number
	Cells  []string
	Totals bool // it is labelled as a spreadsheet's row of totals is
	Units  bool // it comes first, and holds only what may be units
}

// A Table yields the named columns of each row, and stops at the first error.
type Table func(columns []string) iter.Seq2[Row, error]

// A Fault is why a table cannot be read, and what to do about it.
type Fault struct {
	At      int
	Problem string
	Missing bool // the file lacks a column or a table
}

func (f Fault) Error() string { return f.Problem }

// A tally sums up the rows that count.
type tally struct {
	rows, empty int
	sum         big.Rat
	value       string // of the last, with its place
	at          int
}

// Data answers a check's question from a table, and judges the answer.
func Data(c claims.Data, table Table) Verdict {
	filters := slices.Sorted(maps.Keys(c.Where))
	t, fault := scan(c, filters, table)
	switch rows := conditions(c, filters); {
	case t == nil:
		return fault
	case c.Sum == "" && c.Value == "":
		return answer(c, "the count of rows"+rows, fmt.Sprint(t.rows), t.at)
	case t.rows == 0:
		return Unmet.Saying("%s has no row%s; add what it lacks", source(c), rows)
	case c.Sum != "" && t.empty == t.rows:
		return Unmet.Saying("%s has no value of %s%s; fill that column in", source(c), c.Sum, rows)
	case c.Sum != "":
		return answer(c, "the sum of "+c.Sum+rows+lo.Ternary(t.empty == 0, "", ", over "+text.Count(t.empty, "empty cell")+","), show(&t.sum), t.at)
	case t.rows > 1:
		return Unmet.Saying("%s has %d rows%s, the last at %s; a value needs exactly one", source(c), t.rows, rows, place(c, t.at))
	default:
		return answer(c, c.Value+rows, t.value, t.at)
	}
}

// scan reads the whole table, or else says why it cannot be trusted.
func scan(c claims.Data, filters []string, table Table) (*tally, Verdict) {
	const unless = "or set `exact: true` if it is right as it is"
	wanted := lo.Map(filters, func(column string, _ int) cell { return newCell(c.Where[column]) })
	t, totals := &tally{}, false
	for row, err := range table(slices.Concat(filters, lo.Compact([]string{c.Sum, c.Value}))) {
		if err != nil {
			return nil, unreadable(c, err)
		}
		counts, doubt := match(wanted, row.Cells)
		if doubt >= 0 && !c.Exact {
			return nil, Unknown.Saying("%s: %s is %s, which may or may not mean %s; spell it as the claim does, in UTF-8, %s",
				place(c, row.At), filters[doubt], text.Quote(row.Cells[doubt]), literal(wanted[doubt].text), unless)
		}
		if totals = counts && row.Totals; !counts {
			continue
		}
		if row.Units && !c.Exact {
			return nil, Unknown.Saying("%s: this looks like a row of units, which would count as data; remove it, %s", place(c, row.At), unless)
		}
		if t.rows, t.value, t.at = t.rows+1, lo.LastOrEmpty(row.Cells), row.At; c.Sum == "" {
			continue
		}
		if n, ok := number(t.value); ok {
			t.sum.Add(&t.sum, n)
		} else if t.empty++; t.value != "" {
			return nil, noNumber(c, t.at, t.value)
		}
	}
	if totals && t.rows > 1 && !c.Exact {
		return nil, Unknown.Saying("%s: this looks like a row of totals, which would count as data; remove it, %s", place(c, t.at), unless)
	}
	return t, Verdict{}
}

func answer(c claims.Data, what, got string, at int) Verdict {
	var want string
	n, isNumber := number(got)
	switch {
	case c.Equals != nil && !newCell(*c.Equals).equals(got):
		want = literal(*c.Equals)
	case c.Equals == nil && !isNumber:
		return noNumber(c, at, got)
	case c.Equals == nil:
		want = outside(c.Bounds, n)
	}
	found := fmt.Sprintf("in %s, %s is %s", lo.Ternary(c.Value == "", source(c), place(c, at)), what, literal(got))
	if want != "" {
		return Unmet.Saying("%s; it must be %s", found, want)
	}
	return Met.Saying("%s", found)
}

func literal(s string) string { return lo.Ternary(text.Number().MatchString(s), s, text.Quote(s)) }

func conditions(c claims.Data, filters []string) string {
	if len(filters) == 0 {
		return ""
	}
	return " where " + strings.Join(lo.Map(filters, func(column string, _ int) string { return column + " is " + literal(c.Where[column]) }), " and ")
}

func source(c claims.Data) string {
	return lo.Ternary(c.Table == "", c.Path, "the table "+c.Table+" of "+c.Path)
}

func place(c claims.Data, at int) string {
	switch {
	case at == 0:
		return c.Path
	case c.Table != "":
		return fmt.Sprintf("row %d of %s", at, source(c))
	}
	return fmt.Sprintf("%s:%d", c.Path, at)
}

func noNumber(c claims.Data, at int, value string) Verdict {
	return Unknown.Saying("%s: %s is %s, which is no plain number; write it as in -1234.5, with no unit and no separator of thousands",
		place(c, at), c.Sum+c.Value, text.Quote(value))
}

func unreadable(c claims.Data, err error) Verdict {
	fault, _ := lo.ErrorsAs[Fault](err)
	return lo.Ternary(fault.Missing, Missing, Unknown).Saying("%s: %v", place(c, fault.At), err)
}

// Pick finds columns in a header. One that has no exact match may differ in case.
func Pick(columns, header []string, at int) ([]int, error) {
	picked := make([]int, len(columns))
	for i, column := range columns {
		matching := func(same func(a, b string) bool) []int {
			return lo.Filter(lo.Range(len(header)), func(j, _ int) bool { return same(header[j], column) })
		}
		found := lo.CoalesceSliceOrEmpty(matching(func(a, b string) bool { return a == b }), matching(strings.EqualFold))
		switch len(found) {
		case 0:
			return nil, Fault{at, fmt.Sprintf("the header has no column %s, only %s; add it, remove any title above the header, or correct the claim", text.Quote(column), lo.Ellipsis(text.List(lo.Compact(header), 12), 200)), true}
		case 1:
			picked[i] = found[0]
		default:
			return nil, Fault{At: at, Problem: fmt.Sprintf("%d columns are named %s; rename all but one", len(found), text.Quote(column))}
		}
	}
	return picked, nil
}
