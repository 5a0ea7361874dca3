package claims

import (
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/internal/text"
)

// A FileCheck says what is true of each file that a glob matches.
type FileCheck struct {
	Path   string `yaml:"path"`
	Exists *bool  `yaml:"exists,omitempty"`
	SHA256 string `yaml:"sha256,omitempty"`
	Has    string `yaml:"has,omitempty"`
	Lacks  string `yaml:"lacks,omitempty"`
}

// Absent reports whether no file may match.
func (f FileCheck) Absent() bool { return !lo.FromPtrOr(f.Exists, true) }

// ReadsContent reports whether the check depends on more than names.
func (f FileCheck) ReadsContent() bool { return f.SHA256+f.Has+f.Lacks != "" }

var sha256Hex = lazy.Regexp(`^[0-9a-fA-F]{64}$`)

// byFile checks a claim with the names and contents of files.
var byFile = &checkKind{
	key:     "file",
	written: func(c Claim) string { return written(c.FileCheck) },
	validate: func(d *declared, _ Files) {
		f, s := d.FileCheck, d.section("file")
		if s.subject(f.Path) {
			s.glob(f.Path, s.at.then("path"))
		}
		s.require(!f.Absent() || !f.ReadsContent(), "exists", "a file that must not exist has no content", "remove sha256, has and lacks")
		s.require(f.SHA256 == "" || sha256Hex().MatchString(f.SHA256), "sha256", "this is no SHA-256 hash", "write the 64 digits that `sha256sum` prints")
		for i, pattern := range []string{f.Has, f.Lacks} {
			if pattern != "" {
				s.pattern(pattern, s.at.then([]string{"has", "lacks"}[i]))
			}
		}
	},
	weakens: func(was, is Claim) bool {
		a, b := was.FileCheck, is.FileCheck
		kept := func(old, now string) bool { return old == "" || old == now }
		return a.Path != b.Path || a.Absent() != b.Absent() || !kept(a.SHA256, b.SHA256) || !kept(a.Has, b.Has) || !kept(a.Lacks, b.Lacks)
	},
}

// subject requires the path of something that work can change.
func (s section) subject(name string) bool {
	s.require(name != "", "path", "this check has no path", "add one, from the repository's root")
	s.require(!InContract(path.Clean(name)), "path", "the contract is no subject of a check", "name a file outside "+Dir)
	return name != ""
}

// A Data check asks one question of a table: how many rows it has, or the sum or the value of a column.
type Data struct {
	Path   string            `yaml:"path"`
	Run    string            `yaml:"run,omitempty"`
	Format string            `yaml:"format,omitempty"`
	Table  string            `yaml:"table,omitempty"`
	Where  map[string]string `yaml:"where,omitempty"`
	Sum    string            `yaml:"sum,omitempty"`
	Value  string            `yaml:"value,omitempty"`
	Exact  bool              `yaml:"exact,omitempty"`
	Equals *string           `yaml:"equals,omitempty"`
	Bounds `yaml:",inline"`
}

// The formats of data.
const (
	CSV       = "csv"
	JSONLines = "jsonl"
	SQLite    = "sqlite"
)

var formats = map[string]string{
	".csv": CSV, ".tsv": CSV, ".jsonl": JSONLines, ".ndjson": JSONLines, ".sqlite": SQLite, ".sqlite3": SQLite, ".db": SQLite,
}

// Is returns the format of the file.
func (d Data) Is() string {
	return lo.CoalesceOrEmpty(strings.ToLower(d.Format), formats[strings.ToLower(path.Ext(d.Path))])
}

// byData checks a claim with a query of a CSV, JSON Lines or SQLite file.
var byData = &checkKind{
	key:     "data",
	builds:  true,
	written: func(c Claim) string { return written(c.Data) },
	validate: func(d *declared, _ Files) {
		q, s := d.Data, d.section("data")
		known := slices.Contains([]string{CSV, JSONLines, SQLite}, q.Is())
		if s.subject(q.Path) && s.path(q.Path, ".", s.at.then("path")) {
			s.require(known, "format", "the format of "+text.Quote(q.Path)+" is not known", "set format to csv, jsonl or sqlite")
		}
		s.require(q.Is() != SQLite || q.Table != "", "table", "this check names no table", "add one under `table`")
		s.require(!known || q.Is() == SQLite || q.Table == "", "table", "only a SQLite file has tables", "remove it")
		s.require(q.Sum == "" || q.Value == "", "value", "this check has both sum and value", "keep one, or neither to count rows")
		s.require((q.Equals != nil) != q.IsSet(), "equals", "this check must have either equals or bounds", "write equals, or else min, max, above or below")
		s.require(q.Equals == nil || q.Value != "" || text.Number().MatchString(*q.Equals), "equals", "a count or a sum equals only a number", "write it as in 1234.5")
		q.validate(s)
	},
	script: func(c Claim, _ Files) string { return c.Data.Run },
	weakens: func(was, is Claim) bool {
		a, b := *was.Data, *is.Data
		wider := b.widerThan(a.Bounds)
		a.Bounds = b.Bounds
		return wider || written(&a) != written(&b)
	},
}

// A Generated check runs a generator, which must change nothing.
type Generated struct {
	Run     string   `yaml:"run"`
	Outputs []string `yaml:"outputs,omitempty"`
}

// byGenerated checks that generated files are up to date.
var byGenerated = &checkKind{
	key:     "generated",
	written: func(c Claim) string { return written(c.Generated) },
	validate: func(d *declared, _ Files) {
		s := d.section("generated")
		s.command(d.Generated.Run)
		s.globs(d.Generated.Outputs, s.at.then("outputs"))
	},
	script: func(c Claim, _ Files) string { return c.Generated.Run },
	weakens: func(was, is Claim) bool {
		return was.Generated.Run != is.Generated.Run || !lo.Every(is.Generated.Outputs, was.Generated.Outputs)
	},
}
