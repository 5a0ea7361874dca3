// Package history reads and keeps progress vectors as JSON Lines.
package history

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2/maybe"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/recurve-go/recurve/controller"
)

// Schema names the format of a line.
const Schema = "recurve.sense/1"

// maxCount is far above any real count, and keeps sums of counts from overflowing.
const maxCount = 100_000_000

// An Error is a line that is no vector.
type Error struct {
	Name    string
	Line    int
	Problem string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d: %s; each line must be what `recurve sense --json` prints", e.Name, e.Line, e.Problem)
}

// Read parses a history. A missing count is an error, since taking it for zero could fake a success.
func Read(name string, r io.Reader) ([]controller.Vector, error) {
	var vectors []controller.Vector
	lines, n := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop))), 1
	for ; lines.Scan(); n++ {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		v, err := parse(lines.Bytes())
		if err != nil {
			return nil, &Error{name, n, strings.TrimPrefix(err.Error(), "json: ")}
		}
		vectors = append(vectors, v)
	}
	if err := lines.Err(); err != nil {
		return nil, &Error{name, n, err.Error()}
	}
	return vectors, nil
}

func parse(line []byte) (v controller.Vector, err error) {
	var fields map[string]json.RawMessage
	if json.Unmarshal(line, &fields) != nil {
		return v, errors.New("this is not one JSON object")
	}
	schema := Schema
	for _, field := range []struct {
		name     string
		into     any
		required bool
	}{
		{"open", &v.Open, true}, {"regressed", &v.Regressed, true}, {"broken", &v.Broken, true}, {"uncovered", &v.Uncovered, true},
		{"divergent", &v.Divergent, true}, {"waived", &v.Waived, false}, {"alternatives", &v.Alternatives, false}, {"schema", &schema, false},
	} {
		raw, ok := fields[field.name]
		delete(fields, field.name)
		switch {
		case !ok && field.required:
			err = errors.Join(err, fmt.Errorf("%q is missing", field.name))
		case ok && (string(raw) == "null" || json.Unmarshal(raw, field.into) != nil):
			return v, fmt.Errorf("%q cannot be %s", field.name, raw)
		}
	}
	if len(fields) > 0 {
		return v, fmt.Errorf("unknown field %q", slices.Min(slices.Collect(maps.Keys(fields))))
	}
	if err != nil {
		return v, errors.New(strings.ReplaceAll(err.Error(), "\n", ", "))
	}
	if schema != Schema {
		return v, fmt.Errorf("the schema is %q, not %s", schema, Schema)
	}
	return v, Check(v)
}

// Check refuses counts that no measurement gives.
func Check(v controller.Vector) error {
	for _, count := range []int{v.Open, v.Regressed, v.Broken, v.Uncovered, v.Waived, v.Alternatives} {
		if count < 0 || count > maxCount {
			return fmt.Errorf("the count %d is not between 0 and %d", count, maxCount)
		}
	}
	return nil
}

// A Keeper asks the controller, and keeps the history if it has a file.
type Keeper struct {
	File   string
	Reset  bool // forget what the file holds first
	Limits controller.Limits
}

// Decide gives the verdict on the history so far and these vectors.
func (k Keeper) Decide(vectors ...controller.Vector) (_ controller.Decision, err error) {
	if k.File != "" && k.Reset {
		err = Reset(k.File)
	}
	if k.File != "" && err == nil {
		vectors, err = Extend(k.File, vectors...)
	}
	return controller.Decide(vectors, k.Limits), err
}

// Extend adds vectors to the history in a file, and returns it all. A file that holds anything else is left alone.
func Extend(name string, more ...controller.Vector) ([]controller.Vector, error) {
	vectors, err := load(name)
	if err != nil {
		return nil, err
	}
	vectors = append(vectors, more...)
	var out bytes.Buffer
	for _, v := range vectors {
		err = errors.Join(err, json.NewEncoder(&out).Encode(v))
	}
	if err = errors.Join(err, os.MkdirAll(filepath.Dir(name), 0o755)); err != nil {
		return nil, err
	}
	return vectors, maybe.WriteFile(name, out.Bytes(), 0o644)
}

// Reset empties the history in a file. A file that holds anything else is left alone.
func Reset(name string) error {
	if vectors, err := load(name); err != nil || len(vectors) == 0 {
		return err
	}
	return os.Truncate(name, 0)
}

func load(name string) ([]controller.Vector, error) {
	if info, err := os.Stat(name); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err == nil && !info.Mode().IsRegular() {
		return nil, &Error{name, 1, "this is not a plain file"}
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return Read(name, bytes.NewReader(data))
}
