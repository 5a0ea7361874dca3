// Package rails keeps production hosts and secrets from agents and checks, and finds the secrets that a project has.
package rails

import (
	"os"
	"path/filepath"
	"regexp"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/world"
)

// ForAgents refuses to let agents have a production host or a secret that the contract names.
func ForAgents(repo *world.Repo, settings claims.Settings) error {
	return lo.CoalesceOrEmpty(check(settings.Rails, environment()), ForChecks(repo, settings))
}

// ForChecks does the same for checks, which do not get the user's environment.
func ForChecks(repo *world.Repo, settings claims.Settings) error {
	return check(settings.Rails, append(carried(repo, settings), lo.MapToSlice(settings.Env, func(name, value string) setting {
		return setting{where: claims.SettingsFile, text: name + "=" + value}
	})...))
}

// Secrets matches the secrets that this project has, beside those of a well-known form.
func Secrets(repo *world.Repo, settings claims.Settings) []*regexp.Regexp {
	return append(patterns(settings.Rails.Secrets), values(append(environment(), carried(repo, settings)...))...)
}

func environment() []setting {
	return lo.Map(os.Environ(), func(pair string, _ int) setting {
		return setting{where: "the environment", text: pair}
	})
}

var envFile = lazy.Regexp(`(?i)^\.env(rc|\..*)?$|\.env$`)

// carried lists the settings of the env files that checkouts borrow.
func carried(repo *world.Repo, settings claims.Settings) (all []setting) {
	for _, path := range settings.Carry {
		names := []string{path}
		entries, _ := os.ReadDir(filepath.Join(repo.Root, path))
		for _, entry := range entries {
			names = append(names, filepath.Join(path, entry.Name()))
		}
		for _, name := range lo.Filter(names, func(name string, _ int) bool { return envFile().MatchString(filepath.Base(name)) }) {
			content, _ := os.ReadFile(filepath.Join(repo.Root, name))
			all = append(all, readEnvFile(name, content)...)
		}
	}
	return all
}
