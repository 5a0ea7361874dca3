package table_test

import (
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"
	"github.com/samber/lo"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/seeded"
	"github.com/recurve-go/recurve/sense/internal/check"
	"github.com/recurve-go/recurve/sense/internal/table"
)

const orders = "id,city,day,total\n1,Zürich,2024-02-03,0.1\n2,Oslo,2024-02-03,7\n3,Zürich,2024-02-03,0.20\n"

var zurich = claims.Data{Path: "f", Where: map[string]string{"city": "Zürich", "day": "2024-02-03"}, Sum: "total", Equals: new("0.3")}

func swap(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(orders) }

func expect(t *testing.T, name string, v check.Verdict, state check.State, words string) {
	t.Helper()
	if v.State != state || !strings.Contains(v.Reason, words) {
		t.Errorf("%s: got state %d, %q; want %d, %q", name, v.State, v.Reason, state, words)
	}
}

func TestCSVAsPeopleSaveIt(t *testing.T) {
	for name, text := range map[string]string{
		"clean": orders, "no last line end": strings.TrimSpace(orders), "BOM": "\uFEFF" + orders,
		"CRLF": swap("\n", "\r\n"), "CR": swap("\n", "\r"), "blank rows": swap("\n", "\n,,,\n\n"),
		"semicolons": swap(",", ";"), "tabs": swap(",", "\t"), "hint": "sep=|\n" + swap(",", "|"),
		"spaces": swap(",", " , "), "trailing commas": swap("\n", ",,\n"), "capitals": swap("total", "Total"),
		"quotes": swap("Oslo", `"Os,""lo""`+"\n"+`"`), "decomposed": swap("ü", "u\u0308"), "index": swap("id,", ","),
		"UTF-16": lo.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(orders)),
	} {
		expect(t, name, check.Data(zurich, table.CSV(strings.NewReader(text))), check.Met, "is 0.3")
	}
}

func TestDoubtfulCSVIsNoAnswer(t *testing.T) {
	for words, text := range map[string]string{
		`f:2: city is "ZÜRICH", which may`:      swap("1,Zürich", "1,ZÜRICH"),
		"f:2: city is \"Z\uFFFDrich\"":          lo.Must(charmap.Windows1252.NewEncoder().String(orders)),
		`f:2: day is "03/02/2024"`:              swap("2024-02-03", "03/02/2024"),
		`f:2: total is "0,1", which is no`:      swap(",", ";", ".", ","),
		`f:4: total is "NaN"`:                   swap("0.20", "NaN"),
		`f:4: total is "1e999999999"`:           swap("0.20", "1e999999999"),
		"f:3: this row has 5 fields":            swap("Oslo", "Oslo,Norway"),
		"f:3: extraneous or missing":            swap("Oslo", `"Oslo`),
		`f:1: 2 columns are named "total"`:      swap("id", "total"),
		"f: it is not text":                     "\x1f\x8b\x08\x00",
		"f: it is kept in Git LFS":              check.PointerStart + "v1\n",
		"f:5: this looks like a row of totals,": orders + "Total,Zürich,2024-02-03,0.3\n",
	} {
		expect(t, text, check.Data(zurich, table.CSV(strings.NewReader(text))), check.Unknown, words)
	}
	count := claims.Data{Path: "f", Equals: new("4")}
	expect(t, "title", check.Data(count, table.CSV(strings.NewReader("Report,,,\n"+orders))), check.Unknown, "f:2: this row has a value in column 2")
	expect(t, "units", check.Data(count, table.CSV(strings.NewReader(swap("total\n", "total\n,,(ISO),$\n")))), check.Unknown, "f:2: this looks like a row of units")
	expect(t, "empty", check.Data(count, table.CSV(strings.NewReader(""))), check.Missing, "it is empty")
	exact := zurich
	exact.Exact = true
	expect(t, "exact", check.Data(exact, table.CSV(strings.NewReader(swap("1,Zürich", "1,ZÜRICH")))), check.Unmet, "is 0.2; it must be 0.3")
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, strings.Repeat("x", len(p))), nil }

func TestARowHasALimit(t *testing.T) {
	count := claims.Data{Path: "f", Equals: new("1")}
	expect(t, "CSV", check.Data(count, table.CSV(io.MultiReader(strings.NewReader("a\n\""), endless{}))), check.Unknown, "longer than 16 MiB")
	expect(t, "JSON", check.Data(count, table.JSONLines(endless{})), check.Unknown, "f:1: this line is longer than 16 MiB")
}

func TestJSONLines(t *testing.T) {
	const rows = `{"id": 9007199254740993, "user": {"name": "Al"}, "a.b": true, "zip": "007"}` + "\r\n\n" + `{"id": 9007199254740992, "user": null}`
	for _, c := range []struct {
		data  claims.Data
		text  string
		state check.State
		words string
	}{
		{claims.Data{Where: map[string]string{"id": "9007199254740993"}, Value: "user.name", Equals: new("Al")}, rows, check.Met, ""},
		{claims.Data{Where: map[string]string{"a.b": "true"}, Equals: new("1")}, rows, check.Met, ""},
		{claims.Data{Where: map[string]string{"user": ""}, Equals: new("1")}, rows, check.Met, ""},
		{claims.Data{Where: map[string]string{"zip": "7"}, Equals: new("0")}, rows, check.Met, ""},
		{claims.Data{Where: map[string]string{"name": "x"}, Equals: new("0")}, rows, check.Missing, `no row has the key "name"`},
		{claims.Data{Value: "id", Equals: new("1")}, rows, check.Unmet, "a value needs exactly one"},
		{claims.Data{Where: map[string]string{"id": "1"}, Sum: "id", Equals: new("0")}, rows, check.Unmet, "has no row where id is 1"},
		{claims.Data{Equals: new("2")}, rows[:len(rows)-1], check.Unknown, ":3: this line is not one JSON object"},
	} {
		expect(t, fmt.Sprint(c.data), check.Data(c.data, table.JSONLines(strings.NewReader(c.text))), c.state, c.words)
	}
}

func TestAnotherSpellingHidesNoRow(t *testing.T) {
	for _, c := range [][2]string{{"false", "0"}, {"1", "true"}, {"500", `"+500"`}, {"failed", `"fai\u200bled"`}, {"", `"NaN"`}, {"", `"NULL"`}} {
		none := claims.Data{Where: map[string]string{"a": c[0]}, Equals: new("0")}
		expect(t, c[1], check.Data(none, table.JSONLines(strings.NewReader(`{"a": `+c[1]+`}`))), check.Unknown, "may or may not mean")
	}
	none := claims.Data{Where: map[string]string{"a.b": "x"}, Equals: new("0")}
	for _, row := range []string{`{"A": {"b": "x"}}`, `{"a": {"B": "x"}}`, `{"A.b": "x"}`} {
		expect(t, row, check.Data(none, table.JSONLines(strings.NewReader(`{"a": {"b": "y"}}`+"\n"+row))), check.Missing, `:2: this row has the key`)
	}
}

func open(t *testing.T, statements string) (string, *sqlite3.Conn) {
	file := filepath.Join(t.TempDir(), "a ?#%.db")
	db := lo.Must(sqlite3.Open(file))
	t.Cleanup(func() { _ = db.Close() })
	lo.Must0(db.Exec(statements))
	return file, db
}

func TestSQLite(t *testing.T) {
	file, _ := open(t, `PRAGMA journal_mode = WAL; CREATE TABLE "a""; DROP TABLE t; --"("x"" FROM t; --"); CREATE TABLE t(x);
		INSERT INTO "a""; DROP TABLE t; --" VALUES (1.5), (NULL), ('2');
		CREATE VIEW forever AS WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n) SELECT x FROM n;
		CREATE VIEW huge AS SELECT zeroblob(1000000000) AS x`)
	// The rows are still in the journal of this copy.
	copied := filepath.Join(t.TempDir(), "copy ?#%")
	for _, ending := range []string{"", "-wal"} {
		lo.Must0(os.WriteFile(copied+ending, lo.Must(os.ReadFile(file+ending)), 0o600))
	}
	sum := func(ctx context.Context, name, column string) check.Verdict {
		return check.Data(claims.Data{Table: name, Sum: column, Equals: new("3.5")}, table.SQLite(ctx, copied, name))
	}
	ctx := t.Context()
	expect(t, "names", sum(ctx, `a"; DROP TABLE t; --`, `x" FROM t; --`), check.Met, "over 1 empty cell, is 3.5")
	expect(t, "column", sum(ctx, "T", "y"), check.Missing, `no column "y", only x`)
	expect(t, "table", sum(ctx, "u", "x"), check.Missing, "no such table")
	expect(t, "huge", sum(ctx, "huge", "x"), check.Unknown, "too big")

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var last error
	for _, last = range table.SQLite(ctx, copied, "forever")(nil) {
		stop()
	}
	if last == nil {
		t.Error("a view that is cut short looks whole")
	}
}

func TestFormatsAgree(t *testing.T) {
	file, db := open(t, "PRAGMA synchronous = OFF; CREATE TABLE t(kind, amount)")
	kinds := rapid.SampledFrom([]string{"a", "b, c", `d"e`, "f;g", "é"})
	seeded.Check(t, func(rt *rapid.T) {
		var asCSV, asJSON strings.Builder
		records, cents, count := [][]string{{"kind", "amount"}}, 0, 0
		wanted := kinds.Draw(rt, "wanted")
		lo.Must0(db.Exec("DELETE FROM t"))
		for _, n := range rapid.SliceOfN(rapid.IntRange(-1e9, 1e9), 1, 8).Draw(rt, "cents") {
			kind, amount := kinds.Draw(rt, "kind"), fmt.Sprint(n, "e-2")
			records = append(records, []string{kind, amount})
			fmt.Fprintf(&asJSON, "{\"kind\": %q, \"amount\": %s}\n", kind, amount)
			lo.Must0(db.Exec(fmt.Sprintf("INSERT INTO t VALUES (%s, %s)", sqlite3.Quote(kind), amount)))
			if kind == wanted {
				cents, count = cents+n, count+1
			}
		}
		lo.Must0(csv.NewWriter(&asCSV).WriteAll(records))
		c := claims.Data{Where: map[string]string{"kind": wanted}, Sum: "amount", Equals: new(fmt.Sprint(cents, "e-2"))}
		for i, rows := range []check.Table{table.CSV(strings.NewReader(asCSV.String())), table.JSONLines(strings.NewReader(asJSON.String())), table.SQLite(t.Context(), file, "t")} {
			if v := check.Data(c, rows); (v.State == check.Met) != (count > 0) {
				rt.Errorf("format %d: %s", i, v.Reason)
			}
		}
	})
}
