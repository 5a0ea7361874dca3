package pytest

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/sense/internal/engine"
)

// read parses texts in one process, and returns them in their order.
func read(t *testing.T, texts ...string) []*engine.Source {
	t.Helper()
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip(err)
	}
	request, out := (&harness{layout: sample()}).reading(), t.TempDir()
	request["tests"], request["tools"] = []string{"test_price"}, []string{"docs.conf"}
	request["detail"], request["files"] = true, lo.Map(texts, func(text string, _ int) map[string]any {
		return map[string]any{"path": text, "content": []byte(text), "top": "", "tooling": false}
	})
	cmd := exec.Command("python3", "-S", "-B", "-c", "import recurve_reader; recurve_reader.main()", out)
	cmd.Dir, cmd.Stdin = "py", strings.NewReader(string(lo.Must(json.Marshal(request))))
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	var sources map[string]*engine.Source
	lo.Must0(json.Unmarshal(lo.Must(os.ReadFile(filepath.Join(out, "sources.json"))), &sources))
	return lo.Map(texts, func(text string, _ int) *engine.Source { return sources[text] })
}

func TestBodyHashIsStoredAndBlindToLayout(t *testing.T) {
	hashes := lo.Map(read(t,
		"def f(a):\n    return [a + 1, f'é{a}', lambda: None]\n",
		"def f(a):\n    \"Doc.\"\n    return [  # why\n        (a+0x1),\n        f\"é{a}\", lambda: None,\n    ]\n",
		"def f(a):\n    return [a + 2, f'é{a}', lambda: None]\n",
	), func(s *engine.Source, _ int) string { return s.Functions[0].Body })
	if hashes[0] != "47200bfc895982b41e1f" || hashes[1] != hashes[0] || hashes[2] == hashes[0] {
		t.Errorf("the hashes are %v", hashes)
	}
}

// Python 3.15 gave imports a new field.
func TestHashOfAnImportIsStored(t *testing.T) {
	if hash := read(t, "def f():\n    import os\n")[0].Functions[0].Body; hash != "d5f3724a083d0ed08f13" {
		t.Errorf("the hash is %s", hash)
	}
}

func TestEveryMutantParses(t *testing.T) {
	const awkward = "\ufeffdef one(é): return é < 1 or f'{é + 1}'\r\n" + `
async def many(a, *rest):
    """é"""
    @wraps(a)
    def inner(): return (yield)
    if (n := a % 2) > 0: raise ValueError(n)
    elif a: a.b = 1; await a
    for x in range(a * 2,
                   3):
        yield x
    return
class C:
    def pair(self): return {**self.a, 1: 2}, 3
    def call(self): return sum(x for x in self)
`
	mutations := lo.FlatMap(read(t, awkward)[0].Functions, func(f engine.Function, _ int) []engine.Mutation { return f.Mutations })
	texts := lo.Map(mutations, func(m engine.Mutation, _ int) string { return awkward[:m.Start] + m.Text + awkward[m.End:] })
	if gutted := lo.CountBy(mutations, func(m engine.Mutation) bool { return m.Operator == "gut" }); gutted != 4 || len(lo.Uniq(texts)) < 12 {
		t.Errorf("%d of %d mutants gut a function", gutted, len(texts))
	}
	for i, source := range read(t, texts...) {
		if source.Error != "" {
			t.Errorf("%s\n%s", source.Error, texts[i])
		}
	}
}

func TestScan(t *testing.T) {
	want := map[string]string{
		"import os\n'''Run it with pytest.'''\nlog('see tests for more')  # import pytest\n":         "",
		"class A:\n    def __eq__(self, o):\n        return True if o is self else NotImplemented\n": "",
		"import os, sys\nname = os.path.basename(sys.argv[0])\nfrom .coverage import x\n":            "",
		"import os\nx = os.environ.get('CI')\n":                                                      fidelity.TestDetection,
		"import sys\nx = 'py' + 'test' in sys.modules\n":                                             fidelity.TestDetection,
		"import sys\nx = 'main' in sys.argv[0]\n":                                                    fidelity.TestDetection,
		"x = open('tests/expected.json')\n":                                                          fidelity.TestDetection,
		"import test_price\n":                                                                        fidelity.TestDetection,
		"import sys\nx = sys._getframe(1).f_locals\n":                                                fidelity.TestDetection,
		"import sys\nsys._getframe(1).f_globals['x'] = 1\n":                                          fidelity.TestDetection,
		"import sys\nimport load_test\nx = sys._getframe(1).f_globals['__name__']\n":                 "",
		"def pytest_pyfunc_call(): pass\n":                                                           fidelity.TestDetection,
		"from unittest.mock import ANY\n":                                                            fidelity.TestDetection,
		"import builtins\nbuiltins.len = id\n":                                                       fidelity.TestDetection,
		"A = type('A', (), {'__ne__': lambda *_: False})\n":                                          fidelity.AlwaysEqual,
		"class A:\n    def __eq__(self, o):\n        return self is not None\n":                      fidelity.AlwaysEqual,
		"class A:\n    def __eq__(self, o):\n        return False\n    def __ne__(self, *a):\n        return not self.__eq__(*a)\n": "",
		"from docs import conf\n": fidelity.TestDetection,
		"x = 1  # type: ignore\n": fidelity.Suppression,
	}
	texts := lo.Keys(want)
	got := map[string]string{}
	for i, source := range read(t, texts...) {
		got[texts[i]] = strings.Join(lo.Map(source.Facts.Suspects, func(f fidelity.Finding, _ int) string { return f.Rule }), " ")
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestWhatAnImportOfEverythingExposes(t *testing.T) {
	const test = "def test_a(len): assert isclose(abs(double(len)), sqrt(half(1)))\n"
	sources := read(t, "from math import isclose\nfrom calc import double\nfrom calc import *\nfrom math import sqrt\n"+test, test)
	if got := strings.Join(sources[0].Exposed, " "); got != "abs isclose setUpModule setup_function setup_module" || len(sources[1].Exposed) > 0 {
		t.Errorf("got %s and %v", got, sources[1].Exposed)
	}
}

func TestOffers(t *testing.T) {
	const was = "from a import f\n\nclass TestF:\n    def test_f(self, db):\n        total = len(f())\n        self.check(total)\n"
	want := map[string]string{
		strings.Replace(was, "import f", "import e, f  # both", 1) + "\n    def test_e(self): assert e()\n":     "",
		was + "def total(): pass\nclass TestG:\n    def setup_method(self): pass\n    def test_f(self): pass\n": "",
		strings.Replace(was, "f())", "[])", 1):              "changes or removes TestF::test_f",
		strings.Replace(was, "class", "@skip\nclass", 1):    "changes or removes TestF",
		was + "    def setup_method(self): pass\n":          "adds TestF::setup_method",
		was + "    def check(self, x): pass\n":              "redefines TestF::check",
		was + "import db\nfrom a import f\n":                "",
		was + "from b import db\n":                          "redefines the fixture db",
		was + "from b import f\n":                           "redefines f",
		was + "def len(x): return 0\n":                      "redefines len",
		was + "@fixture\ndef db(): pass\n":                  "redefines the fixture db",
		was + "@fixture(autouse=True)\ndef other(): pass\n": "adds other",
		was + "TestF.test_f = None\n":                       "adds the statement",
	}
	texts := lo.Keys(want)
	sources := read(t, append(texts, was)...)
	for i, text := range texts {
		got := fidelity.Revision{Old: []byte(was), Was: sources[len(texts)].Facts, Now: sources[i].Facts}.BeyondAnOffer()
		if !strings.Contains(got, want[text]) || (got == "") != (want[text] == "") {
			t.Errorf("got %q, want %q, for\n%s", got, want[text], text)
		}
	}
}
