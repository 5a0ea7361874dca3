package formats_test

import (
	"bytes"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/samber/lo"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/tools/txtar"

	"github.com/recurve-go/recurve/sense/internal/formats"
)

func showTests(data []byte) (string, error) {
	tests, err := formats.ReadTests(data)
	var out strings.Builder
	for _, test := range tests.All {
		fmt.Fprintf(&out, "%s %q%s\n", test.Verdict, test.Name, lo.Ternary(test.Message == "", "", fmt.Sprintf(" %q", test.Message)))
	}
	return out.String(), err
}

func showCoverage(data []byte) (string, error) {
	coverage, err := formats.ReadCoverage(data)
	var out strings.Builder
	for _, root := range coverage.Roots {
		fmt.Fprintln(&out, "from", root)
	}
	for _, file := range coverage.Files {
		out.WriteString(file.Path + ":")
		for _, line := range file.Lines {
			fmt.Fprint(&out, " ", line.Number, lo.Ternary(line.Ran, "+", ""))
		}
		for _, f := range file.Functions {
			fmt.Fprintf(&out, "\n  %s %d-%d%s", f.Name, f.Start, f.End, lo.Ternary(f.Ran, "+", ""))
		}
		out.WriteString("\n")
	}
	return out.String(), err
}

type sample struct {
	txtar.File
	want string
	show func([]byte) (string, error)
}

func samples(archives ...string) (all []sample) {
	for _, name := range archives {
		for pair := range slices.Chunk(lo.Must(txtar.ParseFile("testdata/"+name+".txtar")).Files, 2) {
			all = append(all, sample{pair[0], string(pair[1].Data), lo.Ternary(name == "coverage", showCoverage, showTests)})
		}
	}
	return all
}

func TestSamplesHoweverSaved(t *testing.T) {
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	for _, s := range samples("junit", "tap", "coverage") {
		for how, data := range map[string][]byte{
			"as it is": s.Data,
			"CRLF":     bytes.ReplaceAll(s.Data, []byte("\n"), []byte("\r\n")),
			"BOM":      append([]byte("\uFEFF"), s.Data...),
			"UTF-16":   lo.Must(utf16.NewEncoder().Bytes(bytes.Replace(s.Data, []byte("UTF-8"), []byte("UTF-16"), 1))),
		} {
			got, err := s.show(data)
			if err != nil {
				got = err.Error() + "\n"
			}
			if got != s.want {
				t.Errorf("%s, %s:\n%swant:\n%s", s.Name, how, got, s.want)
			}
		}
	}
}

func TestDeclaredEncodings(t *testing.T) {
	for label, name := range map[string]string{"ISO-8859-1": "caf\xe9", "windows-1252": "caf\xe9", "utf-16": "café", "utf8": "caf\x1bé"} {
		got, err := showTests([]byte(`<?xml version="1.1" encoding='` + label + `'?><testsuite><testcase name="` + name + `"/></testsuite>`))
		if got != "passed \"café\"\n" {
			t.Errorf("%s: got %q, %v", label, got, err)
		}
	}
}

// Only LCOV has no mark at its end, and each sample has one record.
func TestNoCutReportLosesAnything(t *testing.T) {
	verdicts := func(shown string) int { return strings.Count(shown, "\n") + strings.Count(shown, "failed ") }
	for _, s := range samples("junit", "tap", "coverage") {
		if _, err := s.show(s.Data); err != nil {
			continue
		}
		for n := range s.Data {
			if got, err := s.show(s.Data[:n]); err == nil && got != "" && verdicts(got) != verdicts(s.want) {
				t.Errorf("%s, cut at byte %d, is read as:\n%s", s.Name, n, got)
			}
		}
	}
}

func TestLimits(t *testing.T) {
	if _, err := showTests([]byte(strings.Repeat("<testsuite>", formats.MaxDepth+1))); err == nil || !strings.Contains(err.Error(), "nested") {
		t.Errorf("deep XML gives %v", err)
	}
	long := strings.Repeat("é", formats.MaxMessage)
	tests, err := formats.ReadTests([]byte("1..1\nnot ok 1 " + long + "\n# " + long))
	if err != nil || len(tests.All[0].Name) > formats.MaxName+6 || len(tests.All[0].Message) > formats.MaxMessage+6 {
		t.Errorf("long text is not cut: %v", err)
	}
}

// large writes a report of n tests, or of n functions with three lines each.
var large = map[string]func(n int) string{
	"junit": func(n int) string {
		return "<testsuite>" + repeat(n, `<testcase classname="shop.Cart" name="adds an item %d" time="0.01"/>`, "\n") + "</testsuite>"
	},
	"tap": func(n int) string { return repeat(n, "ok %[1]d - adds an item %[1]d", "\n") + fmt.Sprint("\n1..", n) },
	"lcov": func(n int) string {
		return "SF:a.c\n" + repeat(n, "FN:%[1]d0,f%[1]d\nFNDA:1,f%[1]d\nDA:%[1]d1,1\nDA:%[1]d2,1\nDA:%[1]d3,0", "\n") + "\nend_of_record"
	},
	"cobertura": func(n int) string {
		const method = `<method name="f%[1]d"><line number="%[1]d1" hits="1"/><line number="%[1]d2" hits="1"/><line number="%[1]d3" hits="0"/></method>`
		return `<coverage><class filename="a.c">` + repeat(n, method, "\n") + "</class></coverage>"
	},
	"istanbul": func(n int) string {
		const statements = `"%[1]d1":{"start":{"line":%[1]d1}},"%[1]d2":{"start":{"line":%[1]d2}},"%[1]d3":{"start":{"line":%[1]d3}}`
		return `{"a.js":{"statementMap":{` + repeat(n, statements, ",") + `},"fnMap":{` + repeat(n, `"%[1]d":{"name":"f","loc":{"start":{"line":%[1]d0}}}`, ",") + `}}}`
	},
	"coverage.py": func(n int) string {
		return `{"meta":{},"files":{"a.py":{"functions":{` + repeat(n, `"f%[1]d":{"executed_lines":[%[1]d1,%[1]d2],"missing_lines":[%[1]d3]}`, ",") + `}}}}`
	},
}

func repeat(n int, format, between string) string {
	return strings.Join(lo.Times(n, func(i int) string { return fmt.Sprintf(format, i+1) }), between)
}

func count(format string, data []byte) int {
	if format == "junit" || format == "tap" {
		return len(lo.Must(formats.ReadTests(data)).All)
	}
	return len(lo.Must(formats.ReadCoverage(data)).Files[0].Functions)
}

func TestMemoryGrowsInStep(t *testing.T) {
	for format, write := range large {
		allocated := func(n int) uint64 {
			data := []byte(write(n))
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			if got := count(format, data); got != n {
				t.Errorf("%s: read %d of %d", format, got, n)
			}
			runtime.ReadMemStats(&after)
			return after.TotalAlloc - before.TotalAlloc
		}
		if small, big := allocated(500), allocated(5000); big > 25*small {
			t.Errorf("%s: ten times the report takes %d times the memory", format, big/small)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	for _, format := range slices.Sorted(slices.Values(lo.Keys(large))) {
		for _, n := range []int{10_000, 100_000} {
			b.Run(fmt.Sprint(format, "/", n), func(b *testing.B) {
				data := []byte(large[format](n))
				b.SetBytes(int64(len(data)))
				b.ReportAllocs()
				for b.Loop() {
					count(format, data)
				}
			})
		}
	}
}

func fuzz(f *testing.F, archive string, suffix string) {
	all := samples(archive)
	for _, s := range all {
		if strings.HasSuffix(s.Name, suffix) {
			f.Add(s.Data)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		first, err := all[0].show(data)
		if again, _ := all[0].show(data); again != first {
			t.Errorf("two readings differ:\n%s\n%s", first, again)
		}
		fault, located := errors.AsType[*formats.Error](err)
		if err != nil && (!located || first != "" || fault.Line < 1 || fault.Line > len(data)+1 || !utf8.ValidString(fault.Problem)) {
			t.Errorf("the error %q has no line, or comes with a result: %q", err, first)
		}
	})
}

func FuzzJUnit(f *testing.F)     { fuzz(f, "junit", ".xml") }
func FuzzTAP(f *testing.F)       { fuzz(f, "tap", ".tap") }
func FuzzLCOV(f *testing.F)      { fuzz(f, "coverage", ".info") }
func FuzzCobertura(f *testing.F) { fuzz(f, "coverage", ".xml") }
func FuzzJSON(f *testing.F)      { fuzz(f, "coverage", ".json") }
