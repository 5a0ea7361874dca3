package pytest

import (
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/lazy"
)

// Files that pytest or coverage.py has to itself, and those that it shares with other tools. pytest prefers them in this order.
var (
	ownFiles    = []string{"pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini", ".coveragerc", ".coveragerc.toml"}
	sharedFiles = []string{"pyproject.toml", "tox.ini", "setup.cfg"}
)

// sections holds the parts of one file that bear on a test run, by their dotted names.
type sections map[string]any

var tomlSections = []string{
	"pytest", "tool.pytest", "tool.coverage", "project.entry-points.pytest11", "tool.poetry.plugins.pytest11", "tool.flit.entrypoints.pytest11",
}

func readSections(name string, content []byte) (sections, error) {
	found := sections{}
	if path.Ext(name) == ".toml" {
		var document any
		if err := toml.Unmarshal(content, &document); err != nil {
			return nil, err
		}
		for _, section := range tomlSections {
			if value := dig(document, strings.Split(section, ".")...); value != nil {
				found[section] = value
			}
		}
		return found, nil
	}
	for name, values := range readINI(string(content)) {
		if name == "pytest" || name == "tool:pytest" || strings.HasPrefix(name, "coverage:") {
			found[name] = values
		} else if plugins := values["pytest11"]; plugins != nil {
			found[name+".pytest11"] = plugins
		}
	}
	return found, nil
}

var (
	lineBreak = lazy.Regexp("[\n\r\v\f\x1c-\x1e\u0085\u2028\u2029\ufeff]")
	iniHeader = lazy.Regexp(`^\[([^#;]*)\][\s\pZ\x1f]*([#;].*)?$`)
	iniKey    = lazy.Regexp(`^([^\s\[][^=:]*?)\s*[=:](.*)$`)
)

// readINI follows pytest's own parser, in which a value goes on past blank lines and comments. Go's libraries end it there.
func readINI(text string) map[string]map[string]any {
	all, values, key := map[string]map[string]any{}, map[string]any{}, ""
	for _, line := range lineBreak().Split(text, -1) {
		if words := strings.TrimSpace(line); words == "" || words[0] == '#' || words[0] == ';' {
			continue
		}
		if header := iniHeader().FindStringSubmatch(line); header != nil {
			values, key = lo.CoalesceMapOrEmpty(all[header[1]]), ""
			all[header[1]] = values
			continue
		}
		if pair := iniKey().FindStringSubmatch(line); pair != nil {
			key, line = pair[1], pair[2]
		}
		before, _ := values[key].(string)
		values[key] = before + "\n" + strings.TrimSpace(line)
	}
	return all
}

func dig(value any, keys ...string) any {
	for _, key := range keys {
		table, _ := value.(map[string]any)
		value = table[key]
	}
	return value
}

// changed names a section that differs, or is "".
func (s sections) changed(other sections) string {
	name, _ := lo.Find(slices.Sorted(maps.Keys(lo.Assign(s, other))), func(name string) bool { return !reflect.DeepEqual(s[name], other[name]) })
	return name
}

// settings is what a project's configuration says of its tests.
type settings struct {
	options map[string]any // pytest's
	plugin  bool           // the project is itself a plugin of pytest
}

func (s *settings) take(from sections) {
	for _, options := range []any{dig(from["tool.pytest"], "ini_options"), from["tool.pytest"], from["pytest"], from["tool:pytest"]} {
		if table, ok := options.(map[string]any); ok && s.options == nil {
			s.options = table
		}
	}
	s.plugin = s.plugin || lo.SomeBy(lo.Keys(from), func(name string) bool { return strings.HasSuffix(name, "pytest11") })
}

// words reads an option that is a list, or words in a string. It accepts nil settings.
func (s *settings) words(option string) []string {
	switch value := lo.FromPtr(s).options[option].(type) {
	case string:
		return strings.Fields(value)
	case []any:
		return lo.FilterMap(value, func(item any, _ int) (string, bool) { word, ok := item.(string); return word, ok })
	}
	return nil
}
