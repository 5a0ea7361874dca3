package sense

import (
	"os"
	"path/filepath"
	"regexp"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/world"
)

// CheckRails refuses to let agents and checks have a production host or a secret that the contract names.
func CheckRails(repo *world.Repo, settings claims.Settings) error {
	return fidelity.CheckRails(settings.Rails, append(inherited(repo, settings), lo.MapToSlice(settings.Env, func(name, value string) fidelity.Setting {
		return fidelity.Setting{Where: claims.SettingsFile, Text: name + "=" + value}
	})...))
}

var envFile = regexp.MustCompile(`(?i)^\.env(rc|\..*)?$|\.env$`)

// inherited lists the user's own settings that a run hands on: the environment, and carried env files.
func inherited(repo *world.Repo, settings claims.Settings) []fidelity.Setting {
	all := lo.Map(os.Environ(), func(pair string, _ int) fidelity.Setting {
		return fidelity.Setting{Where: "the environment", Text: pair}
	})
	for _, carried := range settings.Carry {
		names := []string{carried}
		entries, _ := os.ReadDir(filepath.Join(repo.Root, carried))
		for _, entry := range entries {
			names = append(names, filepath.Join(carried, entry.Name()))
		}
		for _, name := range lo.Filter(names, func(name string, _ int) bool { return envFile.MatchString(filepath.Base(name)) }) {
			content, _ := os.ReadFile(filepath.Join(repo.Root, name))
			all = append(all, fidelity.EnvFile(name, content)...)
		}
	}
	return all
}
