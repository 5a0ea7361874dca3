package table

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/url"
	"strconv"
	"strings"

	"github.com/ncruces/go-sqlite3"
	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense/internal/check"
)

// Journals are the endings of the files that may hold a database's latest changes.
var Journals = []string{"-wal", "-journal"}

const maxMemory = 256 << 20

// SQLite reads a table or a view. Give it a copy of the database, since opening one applies its journals.
func SQLite(ctx context.Context, file, name string) check.Table {
	return func(columns []string) iter.Seq2[check.Row, error] {
		return rows(func(emit func(check.Row) bool) (err error) {
			defer func() { // the library panics when its memory is spent
				if cause := recover(); cause != nil {
					err = fmt.Errorf("SQLite gave up, with %d MiB of memory: %v", maxMemory>>20, cause)
				}
				if _, explained := errors.AsType[check.Fault](err); err != nil && !explained {
					err = fmt.Errorf("%w; see that the sqlite3 program can read that table", err)
				}
			}()
			address := url.URL{Scheme: "file", Path: file, RawQuery: "mode=rw&_pragma=trusted_schema(off)&_pragma=query_only(on)"}
			db, err := sqlite3.OpenContext(sqlite3.WithMaxMemory(ctx, maxMemory), address.String())
			if err != nil {
				return err
			}
			defer db.Close()
			db.SetInterrupt(ctx)
			db.Limit(sqlite3.LIMIT_LENGTH, maxRow)
			return readTable(db, name, columns, emit)
		})
	}
}

func readTable(db *sqlite3.Conn, name string, columns []string, emit func(check.Row) bool) error {
	tables, err := names(db, "SELECT name FROM sqlite_schema WHERE type IN ('table', 'view')")
	if err != nil {
		return err
	}
	name, found := lo.Find(tables, func(table string) bool { return strings.EqualFold(table, name) })
	if !found {
		return check.Fault{Problem: "it has no such table, only " + lo.CoalesceOrEmpty(text.List(tables, 12), "an empty schema") + "; add it, or correct the claim", Missing: true}
	}
	header, err := names(db, "SELECT name FROM pragma_table_xinfo("+sqlite3.Quote(name)+")")
	if err != nil {
		return err
	}
	picked, err := check.Pick(columns, header, 0)
	if err != nil {
		return err
	}
	// Only names that the database itself has given reach the query.
	selected := append(lo.Map(picked, func(i, _ int) string { return sqlite3.QuoteIdentifier(header[i]) }), "1")
	row := check.Row{Cells: make([]string, len(columns))}
	return each(db, "SELECT "+strings.Join(selected, ", ")+" FROM "+sqlite3.QuoteIdentifier(name), func(s *sqlite3.Stmt) bool {
		for i := range row.Cells {
			if s.ColumnType(i) == sqlite3.FLOAT {
				row.Cells[i] = strconv.FormatFloat(s.ColumnFloat(i), 'f', -1, 64)
			} else {
				row.Cells[i] = strings.TrimSpace(s.ColumnText(i))
			}
		}
		row.At++
		return emit(row)
	})
}

func names(db *sqlite3.Conn, query string) (all []string, err error) {
	err = each(db, query, func(s *sqlite3.Stmt) bool { all = append(all, s.ColumnText(0)); return true })
	return all, err
}

func each(db *sqlite3.Conn, query string, use func(*sqlite3.Stmt) bool) error {
	statement, _, err := db.Prepare(query)
	if err != nil {
		return err
	}
	defer statement.Close()
	for statement.Step() {
		if !use(statement) {
			break
		}
	}
	return statement.Err()
}
