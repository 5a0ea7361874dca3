package main

import (
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"
	"mvdan.cc/sh/v3/syntax"
)

func TestDocsNameRealCommands(t *testing.T) {
	t.Parallel()
	cli, checked := helps{}, 0
	for _, name := range pageNames() {
		for _, line := range commandLines(t, readPage(name), cli) {
			checked++
			if err := cli.check(strings.Fields(line.text)); err != nil {
				t.Errorf("%s: %v", line.place, err)
			}
		}
	}
	if t.Logf("%d command lines", checked); checked == 0 {
		t.Error("the docs have no command line")
	}
	for _, wrong := range []string{"rnu", "run --agnet claude", "hook instal", "receipt verify --base x", "-C dir sense -y"} {
		if cli.check(strings.Fields(wrong)) == nil {
			t.Errorf("`recurve %s` is not found wrong", wrong)
		}
	}
}

var (
	// Only the fleet's edition has workers.
	invocation = regexp.MustCompile(`^(?:\$ )?recurve(?:-fleet)? (?:worker.*|(.*))`)
	flagWord   = regexp.MustCompile(`^--?[a-zA-Z][\w-]*`)
	bareWord   = regexp.MustCompile(`^[a-z]+$`)
)

// commandLines finds the arguments of each recurve on a page. In a sentence, `run --resume` is one too.
func commandLines(t *testing.T, p page, cli helps) (lines []passage) {
	add := func(line string, from passage) {
		if match := invocation.FindStringSubmatch(line); match != nil {
			lines = append(lines, passage{match[1], from.place})
		}
	}
	for _, b := range p.blocks["sh"] {
		script, err := syntax.NewParser().Parse(strings.NewReader(b.text), b.place)
		if err != nil {
			t.Fatal(err)
		}
		for node := range syntax.Preorder(script) {
			if call, ok := node.(*syntax.CallExpr); ok {
				add(strings.Join(lo.Map(call.Args, func(word *syntax.Word, _ int) string { return lo.CoalesceOrEmpty(word.Lit(), "QUOTED") }), " "), b)
			}
		}
	}
	for _, b := range p.blocks["console"] {
		for line := range strings.Lines(b.text) {
			add(line, b)
		}
	}
	for _, span := range p.spans {
		first, rest, _ := strings.Cut(span.text, " ")
		add(lo.Ternary(cli.has("", first) && strings.Contains(rest, "--"), "recurve ", "")+span.text, span)
	}
	return lines
}

// helps holds what --help prints, by command.
type helps map[string]string

func (h helps) of(command string) string {
	if _, known := h[command]; !known {
		h[command] = string(lo.Must(exec.Command("recurve", append(strings.Fields(command), "--help")...).Output()))
	}
	return h[command]
}

func (h helps) has(command, subcommand string) bool {
	_, listing, _ := strings.Cut(h.of(command), "\nUsage:")
	return bareWord.MatchString(subcommand) && subcommand != "recurve" && strings.Contains(listing, "\n  "+subcommand+" ")
}

// check follows the words down to a command, whose help must list each flag among them.
func (h helps) check(words []string) error {
	command := ""
	for i, word := range words {
		if h.has(command, word) {
			command += " " + word
		} else if bareWord.MatchString(word) && (i == 0 || h.has("", words[0]) && i == 1) && strings.Contains(h.of(command), " [command]\n") {
			return fmt.Errorf("`recurve%s` has no command %s", command, word)
		}
	}
	_, flags, _ := strings.Cut(h.of(command), "\nFlags:")
	for _, word := range words {
		if flag := flagWord.FindString(strings.TrimLeft(word, "[")); flag != "" && !regexp.MustCompile(`(?m)^ +(-\w, )?`+flag+`[ ,]`).MatchString(flags) {
			return fmt.Errorf("`recurve%s` has no flag %s", command, flag)
		}
	}
	return nil
}

var notInAnchor = regexp.MustCompile(`[^\pL\pN_ -]`)

func TestDocsLinks(t *testing.T) {
	t.Parallel()
	pages := lo.SliceToMap(pageNames(), func(name string) (string, page) { return name, readPage(name) })
	for name, p := range pages {
		for _, link := range lo.Reject(p.links, func(link passage, _ int) bool { return strings.Contains(link.text, "://") }) {
			file, anchor, _ := strings.Cut(link.text, "#")
			file = lo.Ternary(file == "", name, path.Join(path.Dir(name), file))
			if _, err := os.Stat(filepath.Join(root, file)); err != nil {
				t.Errorf("%s: there is no %s", link.place, file)
			} else if anchor != "" && !slices.ContainsFunc(pages[file].headings, func(heading passage) bool {
				return strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(heading.text), ""), " ", "-") == anchor
			}) {
				t.Errorf("%s: %s has no heading #%s", link.place, file, anchor)
			}
		}
		if path.Dir(name) == "docs" && !slices.ContainsFunc(pages["README.md"].links, func(link passage) bool { return link.text == name }) {
			t.Errorf("the README does not list %s", name)
		}
	}
}
