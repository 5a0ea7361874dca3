package sense

import (
	"os"
	"path/filepath"
	"regexp"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/world"
)

// CheckRails refuses to let agents have a production host or a secret that the contract names.
func CheckRails(repo *world.Repo, settings claims.Settings) error {
	return lo.CoalesceOrEmpty(fidelity.CheckRails(settings.Rails, environment()), checkRails(repo, settings))
}

// checkRails does the same for checks, which do not get the user's environment.
func checkRails(repo *world.Repo, settings claims.Settings) error {
	return fidelity.CheckRails(settings.Rails, append(carried(repo, settings), lo.MapToSlice(settings.Env, func(name, value string) fidelity.Setting {
		return fidelity.Setting{Where: claims.SettingsFile, Text: name + "=" + value}
	})...))
}

// Secrets matches the secrets that this project has, beside those of a well-known form.
func Secrets(repo *world.Repo, settings claims.Settings) []*regexp.Regexp {
	return append(fidelity.Patterns(settings.Rails.Secrets), fidelity.Values(append(environment(), carried(repo, settings)...))...)
}

func environment() []fidelity.Setting {
	return lo.Map(os.Environ(), func(pair string, _ int) fidelity.Setting {
		return fidelity.Setting{Where: "the environment", Text: pair}
	})
}

var envFile = lazy.Regexp(`(?i)^\.env(rc|\..*)?$|\.env$`)

// carried lists the settings of the env files that checkouts borrow.
func carried(repo *world.Repo, settings claims.Settings) (all []fidelity.Setting) {
	for _, path := range settings.Carry {
		names := []string{path}
		entries, _ := os.ReadDir(filepath.Join(repo.Root, path))
		for _, entry := range entries {
			names = append(names, filepath.Join(path, entry.Name()))
		}
		for _, name := range lo.Filter(names, func(name string, _ int) bool { return envFile().MatchString(filepath.Base(name)) }) {
			content, _ := os.ReadFile(filepath.Join(repo.Root, name))
			all = append(all, fidelity.EnvFile(name, content)...)
		}
	}
	return all
}
