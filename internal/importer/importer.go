// Package importer converts the ledgers of other tools to claims. It reads bytes, and writes and runs nothing.
package importer

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/text"
)

// Usual lists where the other tools keep their files.
var Usual = []string{claims.PythonSettingsFile, "recurve.toml", "proofline.json"}

// A Tree is the repository, by paths from its root.
type Tree interface {
	Has(name string) bool
	// Read returns the named file, or the files below the named folder.
	Read(name string) (claims.Files, error)
}

// A Conversion is what a ledger amounts to.
type Conversion struct {
	Claims  []claims.Claim // each with the File of its suite
	Protect []string
	Left    []Left
}

// A Left is something that was not carried over.
type Left struct {
	What string   `json:"what"`
	Of   []string `json:"of"` // the entries or settings that it is true of
}

func (l Left) String() string { return text.List(l.Of, 4) + ": " + l.What }

// Convert reads a recurve.toml or a proofline.json. The claims can be added to the contract as they are.
func Convert(source string, tree Tree, contract *claims.Contract) (*Conversion, error) {
	c := &converter{tree: tree, source: source}
	convert := map[string]func([]byte) error{".toml": c.python, ".json": c.proofline}[path.Ext(source)]
	if convert == nil {
		return nil, fmt.Errorf("%s is neither a recurve.toml nor a proofline.json; name one of those", source)
	}
	data, err := c.read(source)
	if err == nil {
		err = convert(data)
	}
	if err == nil {
		err = c.fit(contract)
	}
	return &c.Conversion, err
}

type converter struct {
	Conversion
	tree   Tree
	source string
}

const maxLedger = 8 << 20

func (c *converter) read(name string) ([]byte, error) {
	files, err := c.tree.Read(name)
	switch data, ok := files[name]; {
	case err != nil:
		return nil, err
	case !ok:
		return nil, fmt.Errorf("the repository has no file %s, or git ignores it; name one from the root", name)
	case len(data) > maxLedger:
		return nil, &claims.Error{File: name, Problem: "the file is larger than 8 MiB", Fix: "split it"}
	default:
		return []byte(text.Decode(data)), nil
	}
}

// leave notes that something was not carried over. Entries with the same note share a line.
func (c *converter) leave(of, format string, args ...any) {
	what := fmt.Sprintf(format, args...)
	i := slices.IndexFunc(c.Left, func(l Left) bool { return l.What == what })
	if i < 0 {
		i, c.Left = len(c.Left), append(c.Left, Left{What: what})
	}
	c.Left[i].Of = lo.Union(c.Left[i].Of, []string{of})
}

// leaveKeys notes each key of an entry that nothing has read.
func (c *converter) leaveKeys(of string, entry record) {
	for _, key := range entry.left() {
		c.leave(of, "the key %s has no counterpart", key)
	}
}

func (c *converter) leaveSettings(settings record) {
	if keys := settings.left(); len(keys) > 0 {
		c.leave(c.source, "these settings have no counterpart: %s", strings.Join(keys, ", "))
	}
}

// from makes a command run in a folder.
func from(dir, command string) string {
	return lo.Ternary(dir == "." || strings.TrimSpace(command) == "", "", "cd "+text.Word("./"+dir)+" || exit 127; ") + command
}
