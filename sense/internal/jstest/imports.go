package jstest

import (
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/frontier/javascript"
	"github.com/recurve-go/recurve/sense/internal/runner"
)

// resolve finds the files of the tree that a relative name can stand for.
func (p *project) resolve(dir, name string) []string {
	name = path.Join(dir, name)
	stems := []string{name, name + "/index", strings.TrimSuffix(name, path.Ext(name))}
	for _, stem := range stems[:lo.Ternary(javascript.IsSource(name), 3, 2)] {
		found := lo.FilterMap(extensions, func(ext string, _ int) (string, bool) { return stem + ext, p.files.Find(stem + ext).Exists() })
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

var extensions = []string{"", ".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".json"}

// An alias is an entry of `paths` in a tsconfig.json, or of `imports` in a package.json.
type alias struct{ pattern, dir, target string }

func (p *project) declaredAliases() (all []alias) {
	for name, d := range p.digests {
		base, _ := lo.Find(d.Settings, func(l javascript.Leaf) bool { return l.Under("compilerOptions", "baseUrl") })
		for _, l := range d.Settings {
			if l.Under("compilerOptions", "paths") && len(l.Keys) > 2 {
				all = append(all, alias{l.Keys[2], path.Join(path.Dir(name), base.Value), l.Value})
			} else if l.Under("imports") && len(l.Keys) > 1 {
				all = append(all, alias{l.Keys[1], path.Dir(name), l.Value})
			}
		}
	}
	return all
}

// aliasMatches returns what the pattern's star stands for.
func aliasMatches(pattern, name string) (string, bool) {
	prefix, suffix, wild := strings.Cut(pattern, "*")
	rest, starts := strings.CutPrefix(name, prefix)
	star, ends := strings.CutSuffix(rest, suffix)
	return star, pattern == name || wild && starts && ends
}

// imports lists, for each file, the files of the tree that it imports. It needs the roles that files have by themselves.
func (p *project) imports() map[string][]string {
	aliases, byEnd := p.declaredAliases(), map[string][]string{}
	stem := func(name string) string {
		return strings.TrimSuffix(lo.Ternary(javascript.IsSource(name), strings.TrimSuffix(name, path.Ext(name)), name), "/index")
	}
	for _, f := range p.files {
		for end, more := stem(f.Path), javascript.IsSource(f.Path) || path.Ext(f.Path) == ".json"; more; _, end, more = strings.Cut(end, "/") {
			byEnd[end] = append(byEnd[end], f.Path)
		}
	}
	find := func(from string) []string {
		found := lo.FlatMap(aliases, func(a alias, _ int) []string {
			if star, ok := aliasMatches(a.pattern, from); ok {
				return p.resolve(a.dir, strings.Replace(a.target, "*", star, 1))
			}
			return nil
		})
		_, end, _ := strings.Cut(from, "/")
		if len(found) > 0 || len(byEnd[stem(end)]) == 0 || p.isDependency(from) {
			return found
		}
		// A bundler's aliases are code, so the end of the path has to do. Of namesakes, the product's is the likelier.
		found = byEnd[stem(end)]
		return lo.CoalesceSliceOrEmpty(lo.Filter(found, func(name string, _ int) bool { return p.Role(name) == runner.Source }), found)
	}
	known := map[string][]string{}
	return lo.MapValues(p.digests, func(d *digest, name string) (files []string) {
		for _, from := range d.Imports {
			if strings.HasPrefix(from, ".") {
				files = append(files, p.resolve(path.Dir(name), from)...)
				continue
			}
			if !lo.HasKey(known, from) {
				known[from] = find(from)
			}
			files = append(files, known[from]...)
		}
		return slices.Clip(files)
	})
}
