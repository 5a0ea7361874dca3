package sense

import (
	"errors"
	"strings"
	"testing"

	"github.com/recurve-go/recurve/claims"
)

func TestLoadRefusesATestThatNoRunnerCanRun(t *testing.T) {
	for keys, want := range map[string]string{
		"test: pytset tests":                      `"pytset" is no test runner; did you mean "pytest"?`,
		"test: limiter TestA":                     "start with a Go package, as in `./limiter TestOverLimit`, or with one of jest, node, pytest, vitest",
		"test: pytest a.py -k b":                  "write it as in `pytest FILE::NAME`",
		"test: 'jest a.js::b'":                    "write it as in `jest FILE NAME`",
		"run: x, sealed: {test: mocha unseen.js}": `"mocha" is no test runner`,
	} {
		files := claims.Files{
			claims.SettingsFile: []byte("version: 1"), claims.SealedDir + "/unseen.js": nil,
			claims.SuiteFile("s"): []byte("claims:\n  - {id: a, says: s, " + keys + "}"),
		}
		_, err := Load(files)
		if e, ok := errors.AsType[*claims.Error](err); !ok || e.File != claims.SuiteFile("s") || e.Line != 2 || !strings.Contains(e.Error(), want) {
			t.Errorf("%s: %v", keys, err)
		}
	}
}
