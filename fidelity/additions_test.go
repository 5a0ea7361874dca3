package fidelity_test

import (
	"strings"
	"testing"

	"github.com/recurve-go/recurve/fidelity"
)

func TestSnapshotsMayOnlyBeAdded(t *testing.T) {
	const head, old = "// Snapshot v1\n\n", "exports['b 1'] = '1';\n"
	for text, want := range map[string]bool{
		head + "exports['a 1'] = '\n\\' $5 \\${x}$';\n\n" + old: true,
		head + "exports['b 1'] = '2';\n":                        false,
		head + old + "exports['b 1'] = '2';\n":                  false,
		head + old + "exports['c 1'] = '${run()}';":             false,
		head + old + "exports['${run()}'] = '';":                false,
		head + old + "run();\n":                                 false,
		head:                                                    false,
	} {
		ticked := func(text string) []byte { return []byte(strings.ReplaceAll(text, "'", "`")) }
		if got := (fidelity.Revision{Path: "a.test.js.snap", Old: ticked(head + old), New: ticked(text)}).OnlyAdds(); got != want {
			t.Errorf("got %t for\n%s", got, text)
		}
	}
}
