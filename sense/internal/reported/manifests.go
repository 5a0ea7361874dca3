package reported

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/samber/lo"

	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/internal/lazy"
)

// manifests are files that honest work edits, for a dependency, and that also say which tests run. Each gives that part, by its keys.
var manifests = map[string]func([]byte) map[string]string{"Cargo.toml": cargo, "pom.xml": maven, "package.json": npm}

// redirects says how a revision of an existing manifest changes which tests run, or "".
func redirects(r fidelity.Revision) string {
	read := manifests[path.Base(r.Path)]
	if read == nil || r.Old == nil || r.New == nil {
		return ""
	}
	was, now := read(r.Old), read(r.New)
	if key, ok := lo.Find(slices.Sorted(maps.Keys(lo.Assign(was, now))), func(key string) bool { return was[key] != now[key] }); ok {
		return "it changes how the tests are run: " + key
	}
	return ""
}

func spelled(settings map[string]any, keys ...string) map[string]string {
	return lo.MapValues(lo.PickByKeys(settings, keys), func(value any, _ string) string { return fmt.Sprint(value) })
}

func cargo(content []byte) map[string]string {
	var all map[string]any
	if toml.Unmarshal(content, &all) != nil {
		return map[string]string{"it does not parse": "yes"}
	}
	found := spelled(all, "test")
	bins, _ := all["bin"].([]any)
	for _, table := range append(bins, all["lib"], all["package"]) {
		settings, _ := table.(map[string]any)
		for key, value := range spelled(settings, "test", "doctest", "harness", "autotests") {
			found[key] += value
		}
	}
	return found
}

func npm(content []byte) map[string]string {
	var all map[string]any
	if json.Unmarshal([]byte(strings.TrimPrefix(string(content), "\uFEFF")), &all) != nil {
		return map[string]string{"it does not parse": "yes"}
	}
	return spelled(all, "mocha", "ava", "tap", "jest", "nyc", "c8")
}

var (
	pomNoise   = lazy.Regexp(`(?s)<!--.*?-->|<version>[^<]*</version>|\s+`)
	pomPlugin  = lazy.Regexp(`<plugin>.*?</plugin>`)
	pomRunner  = lazy.Regexp(`surefire|failsafe|add-test-source`)
	pomSetting = lazy.Regexp(`<(test|test(?:Source|Output)Directory|skipTests|skipITs|argLine|maven\.test\.[\w.]+|(?:surefire|failsafe)\.[\w.]+)>([^<]*)`)
)

func maven(content []byte) map[string]string {
	pom, found := pomNoise().ReplaceAllString(string(content), ""), map[string]string{}
	for _, plugin := range pomPlugin().FindAllString(pom, -1) {
		if name := pomRunner().FindString(plugin); name != "" {
			found[name] += plugin
		}
	}
	for _, match := range pomSetting().FindAllStringSubmatch(pom, -1) {
		if !strings.HasSuffix(match[1], ".version") {
			found[match[1]] += match[2]
		}
	}
	return found
}
