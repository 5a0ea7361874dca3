package sense

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"
	"mvdan.cc/sh/v3/syntax"

	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/world"
)

var (
	interpreter  = lazy.Regexp(`^(\.|source|(ba|da|z)?sh|python[\d.]*|node|perl|ruby|awk)$`)
	wrapper      = lazy.Regexp(`^(env|exec|command|time|timeout|nice|xargs|npx|-.*|\d+[smh]?|\w+=.*)$`)
	inlineScript = lazy.Regexp(`^-[a-z]*c$`)
	expectation  = lazy.Regexp(`(?i)(^|[/._-])(expect(ed)?|want(ed)?|golden|baseline)([/._-]|$)`)
	recipe       = lazy.Regexp(`(?m)^(?:\t[@+-]*(.*)|-?include (.*))$`)
)

// The files from which a tool reads what to do. One that does not exist yet is protected too.
var toolFiles = map[string][]string{
	"make":          {"GNUmakefile", "makefile", "Makefile"},
	"just":          {"justfile", "Justfile"},
	"task":          {"Taskfile.yml", "Taskfile.yaml"},
	"golangci-lint": {".golangci.yml", ".golangci.yaml", ".golangci.toml", ".golangci.json"},
	"tsc":           {"tsconfig.json"},
	"eslint": {
		"eslint.config.js", "eslint.config.mjs", "eslint.config.cjs", "eslint.config.ts", "eslint.config.mts", "eslint.config.cts",
		".eslintrc", ".eslintrc.js", ".eslintrc.cjs", ".eslintrc.json", ".eslintrc.yml", ".eslintrc.yaml", ".eslintignore", "eslint-suppressions.json",
	},
	"biome":       {"biome.json", "biome.jsonc"},
	"staticcheck": {"staticcheck.conf"},
}

// A script is shell text, and the folder in which it starts.
type script struct{ dir, text string }

// scripts finds the scripts and make files that the shell checks run, and those that they run.
func (m *Measurement) scripts(ctx context.Context) (found []string, run recipes, err error) {
	queue, generates := []script{{".", m.Contract.Settings.Setup}}, false
	for _, c := range m.Contract.Claims {
		if dir, text := c.Script(m.Contract.Files); text != "" && !c.Builds() {
			queue = append(queue, script{dir, text})
		}
		generates = generates || c.Generated != nil
	}
	for run.packages = map[string][]string{}; len(queue) > 0; queue = queue[1:] {
		run.text += queue[0].text + "\n"
		more, err := m.followPackages(ctx, queue[0].text, &run)
		if queue = append(queue, more...); err == nil && generates && goGenerate().MatchString(queue[0].text) {
			more, err = m.followDirectives(ctx, &run)
			queue, generates = append(queue, more...), false
		}
		if err != nil {
			return nil, recipes{}, err
		}
		fresh := lo.Without(m.invoked(queue[0].dir, queue[0].text), found...)
		found = append(found, fresh...)
		files := lo.Map(fresh, func(name string, _ int) world.File { return m.bench.Files.Find(name) })
		texts, err := m.bench.Repo.Read(ctx, lo.Filter(files, func(f world.File, _ int) bool { return f.Exists() })...)
		if err != nil {
			return nil, recipes{}, err
		}
		for name, text := range texts {
			if !slices.Contains(toolFiles["make"], path.Base(name)) && path.Ext(name) != ".mk" {
				queue = append(queue, script{path.Dir(name), string(text)})
				continue
			}
			for _, line := range recipe().FindAllStringSubmatch(string(text), -1) {
				queue = append(queue, script{path.Dir(name), lo.Ternary(line[2] == "", line[1], ". "+line[2])})
			}
		}
	}
	return found, run, nil
}

// invoked lists the files of the tree that a shell script starts. Not knowing
// the values of variables, it tries each path from every folder that it could be meant from.
func (m *Measurement) invoked(dir, text string) []string {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return nil
	}
	dirs, found := []string{".", dir}, []string{}
	add := func(name string, evenIfAbsent bool) {
		for _, dir := range dirs {
			if name := path.Join(dir, name); evenIfAbsent || m.bench.Files.Find(name).Exists() {
				found = append(found, name)
			}
		}
	}
	for node := range syntax.Preorder(file) {
		if word, ok := node.(*syntax.Word); ok && expectation().MatchString(literalEnd(word.Parts)) {
			add(literalEnd(word.Parts), false)
		}
		call, ok := node.(*syntax.CallExpr)
		if !ok {
			continue
		}
		words := lo.DropWhile(lo.Map(call.Args, func(w *syntax.Word, _ int) string { return literalEnd(w.Parts) }), wrapper().MatchString)
		if len(words) == 0 {
			continue
		}
		program, args := path.Base(words[0]), words[1:]
		operand, _ := lo.Find(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") })
		if i := slices.Index(args, "-C"); program == "make" && i >= 0 && i+1 < len(args) {
			dirs = append(dirs, path.Clean(args[i+1]))
		}
		switch {
		case program == "cd":
			dirs = lo.Uniq(append(dirs, path.Join(".", operand), path.Join(dir, operand)))
		case interpreter().MatchString(program) && slices.ContainsFunc(args, inlineScript().MatchString):
			for _, arg := range args {
				found = append(found, m.invoked(dir, arg)...)
			}
		case interpreter().MatchString(program) || program == "make" && slices.Contains(args, "-f"):
			// The script is the first argument that is a file; those before it are options and their values.
			for n := len(found); len(args) > 0 && len(found) == n; args = args[1:] {
				add(args[0], false)
			}
		case program == "go" && operand == "run":
			for _, arg := range args {
				// A program that is no package of the product is a script.
				if lo.SomeBy(dirs, func(dir string) bool {
					source := m.project.Source[path.Join(dir, arg)]
					return source != nil && m.project.Unmeasurable(source) != ""
				}) {
					add(arg, false)
				}
			}
		case strings.Contains(words[0], "/"):
			add(words[0], false)
		}
		for _, name := range toolFiles[program] {
			add(name, true)
		}
	}
	return lo.Uniq(found)
}

// literalEnd returns what follows a word's last expansion.
func literalEnd(parts []syntax.WordPart) string {
	var text string
	for _, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			text += p.Value
		case *syntax.SglQuoted:
			text += p.Value
		case *syntax.DblQuoted:
			text += literalEnd(p.Parts)
		default:
			text = ""
		}
	}
	return text
}
