package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/samber/lo"
	"golang.org/x/tools/txtar"
)

const docScripts = "testdata/docs"

// TestDocs runs testdata/docs: scripts that set a scene, and then type the blocks of a page as they stand in it.
// Only the address of a webhook is changed, to that which `webhook` serves.
func TestDocs(t *testing.T) {
	params := scriptParams(t)
	params.Dir = docScripts
	setUp := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("SOURCE", lo.Must(filepath.Abs(root)))
		return setUp(env)
	}
	block := func(ts *testscript.TestScript, name, language, text string) string {
		found, err := findBlock(name, language, text)
		ts.Check(err)
		return strings.ReplaceAll(found.text, "https://hooks.example.com", ts.Getenv("WEBHOOK"))
	}
	params.Cmds["type"] = command(3, "type CODE PAGE TEXT...", func(ts *testscript.TestScript, args []string) {
		commands := lo.Map(args[2:], func(text string, _ int) string { return block(ts, args[1], "sh", text) })
		exit(ts, []string{args[0], "bash", "-e", "-o", "pipefail", "-c", strings.Join(commands, "")})
	})
	params.Cmds["quote"] = command(4, "quote FILE PAGE LANGUAGE TEXT", func(ts *testscript.TestScript, args []string) {
		writeFile(ts, args[0], block(ts, args[1], args[2], args[3]))
	})
	params.Cmds["webhook"] = command(1, "webhook FILE", webhook)
	testscript.Run(t, params)
}

// webhook keeps in a file what was last posted to $WEBHOOK.
func webhook(ts *testscript.TestScript, args []string) {
	file := ts.MkAbs(args[0])
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		lo.Must0(os.WriteFile(file, lo.Must(io.ReadAll(r.Body)), 0o644))
	}))
	ts.Defer(server.Close)
	ts.Setenv("WEBHOOK", server.URL)
}

// findBlock finds the one block of a page that holds the text.
func findBlock(name, language, text string) (passage, error) {
	found := lo.Filter(readPage(name).blocks[language], func(b passage, _ int) bool { return strings.Contains(b.text, text) })
	if len(found) != 1 {
		return passage{}, fmt.Errorf("%s has %d %s blocks that hold %q, want one", name, len(found), language, text)
	}
	return found[0], nil
}

// untyped lists the shell blocks that no script here types.
var untyped = []struct{ page, text, why string }{
	{"docs/agents.md", "./internal/trial", "it downloads a real agent and starts it, which no test may"},
	{"docs/fleet.md", "start-dev", "cmd/recurve-fleet/testdata/script/docs.txtar types it, where there is a recurve-fleet"},
	{"docs/install.md", "goreleaser release", "it compiles for four platforms; .ci/install runs it for one"},
	{"docs/performance.md", "bench speed", "it times a repository of the reader's, for minutes"},
	{"docs/performance.md", "pip install", "it times a repository of the reader's, and needs the network"},
	{"docs/performance.md", "npm install", "it times a repository of the reader's, and needs the network"},
}

var scriptWord = regexp.MustCompile(`(?:'[^']*')+|\S+`)

func TestEveryShellBlockIsTyped(t *testing.T) {
	t.Parallel()
	uses := map[string][]string{} // by place
	note := func(name, text, use string) {
		found, err := findBlock(name, "sh", text)
		if err != nil {
			t.Error(err)
		}
		uses[found.place] = append(uses[found.place], use)
	}
	for _, script := range lo.Must(filepath.Glob(docScripts + "/*.txtar")) {
		for line := range strings.Lines(string(lo.Must(txtar.ParseFile(script)).Comment)) {
			words := scriptWord.FindAllString(line, -1)
			for _, text := range lo.Ternary(lo.FirstOrEmpty(words) == "type", lo.Drop(words, 3), nil) {
				note(words[2], strings.ReplaceAll(strings.TrimPrefix(strings.TrimSuffix(text, "'"), "'"), "''", "'"), "typed")
			}
		}
	}
	for _, u := range untyped {
		note(u.page, u.text, u.why)
	}
	for _, name := range pageNames() {
		for language, blocks := range readPage(name).blocks {
			for _, b := range blocks {
				if lo.Contains([]string{"bash", "shell", "zsh"}, language) {
					t.Errorf("%s: mark it as sh, or no test will see it", b.place)
				} else if use := lo.Uniq(uses[b.place]); language == "sh" && len(use) != 1 {
					t.Errorf("%s: either type it in a script of %s, or list it as untyped with the reason; it has %q", b.place, docScripts, use)
				}
			}
		}
	}
}
