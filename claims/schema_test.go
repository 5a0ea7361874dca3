package claims_test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/samber/lo"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/editor"
)

func parseJSON(data []byte) any { return lo.Must(jsonschema.UnmarshalJSON(bytes.NewReader(data))) }

// judges returns what a validator and the loader say of a file.
func judges(schema editor.Schema) func(text string) (validated, loaded error) {
	compiler := jsonschema.NewCompiler()
	lo.Must0(compiler.AddResource("schema.json", parseJSON(schema.JSON())))
	validator := compiler.MustCompile("schema.json")
	return func(text string) (validated, loaded error) {
		// The files that the examples name are there.
		files := with(claims.SealedDir+"/unseen.sh", "", lo.Ternary(schema == editor.Suite, suite, settings), text)
		for _, name := range regexp.MustCompile(`[\w/.-]+\.(sh|patch)`).FindAllString(text, -1) {
			files[claims.Claim{File: suite}.Path(name)] = nil
		}
		_, loaded = claims.Load(files)
		return validator.Validate(parseJSON(lo.Must(yaml.YAMLToJSON([]byte(text))))), loaded
	}
}

func TestEveryKeyIsDescribed(t *testing.T) {
	var walk func(path string, node map[string]any)
	walk = func(path string, node map[string]any) {
		properties, _ := node["properties"].(map[string]any)
		for name, property := range properties {
			if property.(map[string]any)["description"] == "" {
				t.Errorf("%s.%s has no description; add a line to `keys` in claims/keys.go", path, name)
			}
			walk(path+"."+name, property.(map[string]any))
		}
		for _, below := range []any{node["items"], node["additionalProperties"]} {
			if below, ok := below.(map[string]any); ok {
				walk(path, below)
			}
		}
	}
	for _, schema := range editor.Schemas {
		walk(string(schema), parseJSON(schema.JSON()).(map[string]any))
	}
}

func TestSchemaAndLoaderAcceptTheDocs(t *testing.T) {
	for schema, start := range map[editor.Schema]string{editor.Suite: "claims:", editor.Settings: "version:"} {
		judge, found := judges(schema), 0
		for _, page := range append(lo.Must(filepath.Glob("../docs/*.md")), "../README.md") {
			for _, block := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(string(lo.Must(os.ReadFile(page))), -1) {
				if !strings.Contains("\n"+block[1], "\n"+start) {
					continue
				}
				found++
				if validated, loaded := judge(block[1]); validated != nil || loaded != nil {
					t.Errorf("%s:\n%s\nschema: %v\nloader: %v", page, block[1], validated, loaded)
				}
			}
		}
		if found == 0 {
			t.Errorf("the docs have no example of %s", schema)
		}
	}
}

func TestSchemaAndLoaderAgree(t *testing.T) {
	const v1 = "version: 1\n"
	one := func(keys string) string { return "claims: [{" + keys + "}]" }
	more := func(keys string) string { return one("id: a, says: s, run: x, " + keys) }
	for schema, cases := range map[editor.Schema]map[bool][]string{
		editor.Suite: {
			true: {
				"claims:", "claims: []",
				one("id: 7, says: 1.20, run: true"), one("id: é.1_x-y, says: s, test: ."), one("id: a, says: s, probe: p.sh, oracle_waiver: w"),
				more("kind: never, weight: -1, optional: true, timeout: 1m30.5s, needs: [], scope: ['**']"),
				more("test: null, timeout: null, sealed: null"), more("sealed: {run: sh unseen.sh}"),
			},
			false: {
				"claim: []", "claims: {}", "claims: [null]", "[]", one("says: s, run: x"), one("id: a, run: x"), one("id: a, says: s"),
				one("id: a b, says: s, run: x"), one("id: _a, says: s, run: x"), one("id: a/b, says: s, run: x"), one("id: a, says: ' ', run: x"),
				one("id: a, says: s, run: null"), one("id: a, says: s, test: pkg/limiter TestX"), one("id: a, says: s, test: . A B"),
				more("test: ."), more("kind: gate"), more("wieght: 1"), more("weight: 1.5"), more("optional: yes"), more("needs: b"),
				more("timeout: 30"), more("timeout: 0s"), more("timeout: -1s"), more("oracle_waiver: w"), more("owner: [a]"),
				more("sealed: {test: ., run: sh unseen.sh}"), more("sealed: {probe: p}"),
			},
		},
		editor.Settings: {
			true: {v1, string(stored()[settings]), v1 + "agents:\nlimits:\n", v1 + "env: {A: 1, _b: true, C: null}", v1 + "limits: {hours: 0.5, pivots: 0, turn: 5m}"},
			false: {
				"# nothing", "setup: x", "version: 2", "version: null", v1 + "agent: x", v1 + "agents: x", v1 + "agents: {biulder: x}",
				v1 + "env: {1A: x}", v1 + "env: {A: [x]}", v1 + "carry: x", v1 + "new_code: all", v1 + "on_partial: maybe", v1 + "limits: {cycles: 0}",
				v1 + "limits: {hours: 0}", v1 + "limits: {hours: 9000}", v1 + "limits: {dollars: -1}", v1 + "limits: {patience: 0}", v1 + "limits: {turn: soon}",
				v1 + "presets: {a: {progam: x}}", v1 + "presets: {a: {program: x, price: {input: -1}}}",
			},
		},
	} {
		judge := judges(schema)
		for valid, texts := range cases {
			for _, text := range texts {
				if validated, loaded := judge(text); (validated == nil) != valid || (loaded == nil) != valid {
					t.Errorf("%s\nschema: %v\nloader: %v", text, validated, loaded)
				}
			}
		}
	}
}

func TestWithModeline(t *testing.T) {
	const line = "# yaml-language-server: $schema=../../schema/claims.json"
	once := editor.WithModeline(suite, []byte("\uFEFFclaims:\r\n"))
	equal(t, string(once), "\uFEFF"+line+"\r\nclaims:\r\n")
	equal(t, editor.WithModeline(suite, once), once)
}
