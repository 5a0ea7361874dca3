package sense

import (
	"context"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/world"
)

// Recipes are the commands that checks run from files which honest work edits too, so that only those lines are closed.
type recipes struct {
	text       string              // all that the shell checks run
	packages   map[string][]string // for each package.json, the scripts that checks run
	generators []string            // what the go:generate directives start, if a `generated` check runs those
}

var (
	packageScript = lazy.Regexp(`\b(?:npm(?: +-\S+)* +(?:run(?:-script)?(?: +-\S+)* +([\w:.-]+)|(t|test)\b)|(?:pnpm|yarn|bun)(?: +(?:-\S+|run))* +([\w:.-]+))`)
	// These start the product, which is the work.
	productScripts = []string{"start", "dev", "serve"}
	scriptSettings = lazy.Regexp(`(?mi)^\s*(script[-_]shell|node[-_]options|if[-_]present)\b.*`)
	goGenerate     = lazy.Regexp(`\bgo +generate\b`)
	directive      = lazy.Regexp(`(?m)^//go:generate[ \t]+(.*)`)
)

// withHooks adds the scripts that a package manager runs around one.
func withHooks(name string) []string { return []string{"pre" + name, name, "post" + name} }

// packageScripts reads them as npm does, for which the last of two keys wins.
func packageScripts(manifest []byte) map[string]string {
	var top map[string]json.RawMessage
	var scripts map[string]string
	_ = json.Unmarshal([]byte(text.Decode(manifest)), &top) // what does not parse has no script
	_ = json.Unmarshal(top["scripts"], &scripts)
	return scripts
}

// followPackages notes the scripts that a text has a package manager run, and returns those that are new.
// Not knowing the folder or the workspaces that are meant, it takes them from every package that has one.
func (m *Measurement) followPackages(ctx context.Context, text string, r *recipes) (more []script, _ error) {
	names := lo.Without(lo.Map(packageScript().FindAllStringSubmatch(text, -1), func(match []string, _ int) string {
		return lo.Ternary(match[2] != "", "test", match[1]+match[3])
	}), productScripts...)
	if len(names) == 0 {
		return nil, nil
	}
	manifests, err := m.bench.Repo.Read(ctx, lo.Filter(m.bench.Seen(), func(f world.File, _ int) bool { return path.Base(f.Path) == "package.json" })...)
	for file, content := range manifests {
		scripts := packageScripts(content)
		for _, name := range lo.Without(lo.Intersect(names, lo.Keys(scripts)), r.packages[file]...) {
			r.packages[file] = append(r.packages[file], name)
			more = append(more, lo.Map(withHooks(name), func(name string, _ int) script { return script{path.Dir(file), scripts[name]} })...)
		}
	}
	return more, err
}

// followDirectives notes the generators that `go generate` starts, and returns their commands.
func (m *Measurement) followDirectives(ctx context.Context, r *recipes) (more []script, _ error) {
	sources, err := m.bench.Repo.Read(ctx, lo.Filter(m.bench.Files, func(f world.File, _ int) bool { return path.Ext(f.Path) == ".go" })...)
	for file, content := range sources {
		for _, command := range directives(content) {
			r.generators, more = append(r.generators, generator(path.Dir(file), command)), append(more, script{path.Dir(file), command})
		}
	}
	return more, err
}

func directives(source []byte) []string {
	return lo.Map(directive().FindAllSubmatch(source, -1), func(match [][]byte, _ int) string { return strings.TrimSpace(string(match[1])) })
}

// generator names the program of a directive, without its version and what it is given.
func generator(dir, command string) string {
	words := lo.DropWhile(strings.Fields(command), wrapper().MatchString)
	if len(words) > 1 && interpreter().MatchString(words[0]) && inlineScript().MatchString(words[1]) {
		return command
	}
	if len(words) > 1 && (words[0] == "go" || interpreter().MatchString(words[0])) {
		words = lo.DropWhile(words[1:], func(word string) bool { return word == "run" || word == "tool" || word[0] == '-' })
	}
	name, _, _ := strings.Cut(lo.FirstOrEmpty(words), "@")
	return lo.Ternary(strings.HasPrefix(name, ".") || path.Ext(name) != "" && !strings.Contains(name, "/"), path.Join(dir, name), name)
}

// refuses says how a revision changes what the checks run, or "".
func (r recipes) refuses(text fidelity.Revision) string {
	if names, run := r.packages[text.Path]; run && text.New != nil {
		was, now := packageScripts(text.Old), packageScripts(text.New)
		for _, name := range lo.FlatMap(names, func(name string, _ int) []string { return withHooks(name) }) {
			if was[name] != now[name] {
				return "it changes the script " + name + ", which a check runs"
			}
		}
	}
	if len(r.packages) > 0 && path.Base(text.Path) == ".npmrc" &&
		!slices.Equal(scriptSettings().FindAllString(string(text.Old), -1), scriptSettings().FindAllString(string(text.New), -1)) {
		return "it changes how the scripts of a check are run"
	}
	for _, command := range lo.Ternary(len(r.generators) > 0 && path.Ext(text.Path) == ".go", directives(text.New), nil) {
		if name := generator(path.Dir(text.Path), command); !slices.Contains(r.generators, name) {
			return "it has a check run a new generator, " + name
		}
	}
	return ""
}
