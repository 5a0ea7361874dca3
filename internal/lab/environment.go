package lab

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/recurve-go/recurve/internal/cache"
	"github.com/recurve-go/recurve/internal/system"
)

// Tools is what a language's toolchain adds to every job.
type Tools struct {
	ID     string // changes when the toolchain or its settings do
	Env    []string
	Read   []string
	Caches []string // a job's writes to these are thrown away, unless it lists them in Write
}

// What checks inherit from the user's environment; and what they inherit only with the network.
var (
	passed        = []string{"PATH", "HOME", "USER", "LOGNAME", "LANG", "LC_ALL", "TZ", "TMPDIR"}
	passedNetwork = []string{
		"HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy",
		"SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "GIT_SSL_CAINFO",
	}
)

// Inherit returns those of the named variables that are set.
func Inherit(names ...string) []string {
	var env []string
	for _, name := range names {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	return env
}

func pairs(env map[string]string) []string {
	var all []string
	for _, name := range slices.Sorted(maps.Keys(env)) {
		all = append(all, name+"="+env[name])
	}
	return all
}

// environment lists a check's variables. Of two with one name, the later counts.
func (b *Bench) environment(network bool) []string {
	env := slices.Concat(Inherit(passed...), pairs(b.Settings.Env), b.Tools.Env)
	if network {
		env = slices.Concat(Inherit(passedNetwork...), env)
	}
	return env
}

// Getenv returns a variable as a check gets it.
func (b *Bench) Getenv(name string) string { return system.Getenv(b.environment(false), name) }

// resultsVersion changes whenever cached results of another recurve would be misread.
const resultsVersion = "2"

func (b *Bench) settingKey() string {
	h := cache.NewHasher(resultsVersion, b.Tools.ID, b.Root(), b.setupKey())
	h.Add(b.environment(false)...)
	for _, name := range b.Settings.Carry {
		h.Add(name, glance(filepath.Join(b.Repo.Root, name)))
	}
	return h.Key()
}
