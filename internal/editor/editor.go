// Package editor gives editors the contract's schemas, and leads them there.
package editor

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/internal/splice"
	"github.com/recurve-go/recurve/internal/text"
)

// A Schema names the JSON Schema of a file that the owner writes.
type Schema string

// The schemas.
const (
	Suite    Schema = "claims"
	Settings Schema = "settings"
)

// Schemas lists them.
var Schemas = []Schema{Suite, Settings}

// Dir holds the schemas. It tells git to ignore it, so it is in no tree
// and no digest, and a release that rewrites it changes no contract.
const Dir = claims.Dir + "/schema"

// File is where editors find the schema.
func (s Schema) File() string { return path.Join(Dir, string(s)+".json") }

// JSON is the schema itself.
func (s Schema) JSON() []byte {
	return lo.Ternary(s == Settings, claims.SettingsSchema, claims.SuiteSchema)()
}

// Files returns all that belongs in [Dir].
func Files() claims.Files {
	files := claims.Files{Dir + "/.gitignore": []byte("# For editors; `recurve schema --write` makes these again.\n*\n")}
	for _, s := range Schemas {
		files[s.File()] = s.JSON()
	}
	return files
}

var modeline = lazy.Regexp(`(?m)^\s*#\s*yaml-language-server\s*:`)

// WithModeline returns the settings or a suite with a first line that leads editors to its schema, unless it has such a line.
func WithModeline(file string, data []byte) []byte {
	if modeline().MatchString(text.Decode(data)) {
		return data
	}
	schema, s := lo.Ternary(file == claims.SettingsFile, Settings, Suite), splice.Read(data)
	from := filepath.ToSlash(lo.Must(filepath.Rel(path.Dir(file), schema.File())))
	return s.Bytes(slices.Insert(s.Lines, 0, "# yaml-language-server: $schema="+from+s.EOL))
}
