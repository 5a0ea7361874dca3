package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/samber/lo"
)

// TestExploreExample types the commands of the page's worked example, and expects the output that the page shows.
func TestExploreExample(t *testing.T) {
	_, example, _ := strings.Cut(string(lo.Must(os.ReadFile("../../docs/explore.md"))), "\n## A worked example\n")
	blocks := map[string]string{}
	for _, block := range regexp.MustCompile("(?s)```(\\w+)\n(.*?)```").FindAllStringSubmatch(example, -1) {
		blocks[block[1]] += block[2]
	}
	script := filepath.Join(t.TempDir(), "example.txtar")
	lo.Must0(os.WriteFile(script, []byte(`exec bash -e $WORK/commands
recurve explore
cmp stdout $WORK/output
exit 1 recurve explore --strict --json
stdout '"id":"BETWEEN",.*"standing":"SURVIVING","count":1,"strength":2,"by_kind":{"fuzz":1}'
recurve sense
stdout '^open=0 regressed=0 broken=0 uncovered=0 '
-- commands --
`+blocks["sh"]+"-- output --\n"+blocks["text"]), 0o644))
	params := scriptParams(t)
	params.Files = []string{script}
	testscript.Run(t, params)
}
