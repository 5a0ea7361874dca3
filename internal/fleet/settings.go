// Package fleet runs jobs on other machines. Temporal queues them, retries them and cancels them,
// and is told only their names. All else goes, encrypted, through a blob store.
package fleet

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
	"gocloud.dev/blob"
	"gocloud.dev/blob/fileblob"
	_ "gocloud.dev/blob/s3blob" // for s3:// addresses

	"github.com/recurve-go/recurve/internal/fleet/store"
)

// The variables that set a fleet up, beside Temporal's own.
const (
	KeyVariable      = "RECURVE_FLEET_KEY"
	StoreVariable    = "RECURVE_FLEET_STORE"
	PatienceVariable = "RECURVE_FLEET_PATIENCE"
)

// A Site is what a fleet's clients and workers share.
type Site struct {
	Temporal client.Options
	Store    *store.Store
	Name     string
	// Patience is how long jobs wait for the server, the store or a worker.
	Patience time.Duration
	// Hide lists what no job on this machine may see.
	Hide []string
}

// Open reads the environment, and then takes the fleet's secrets out of it, since agents inherit it.
// cache and config are recurve's own folders. It connects to nothing.
func Open(ctx context.Context, cache, config string) (_ *Site, err error) {
	s := &Site{Hide: []string{cache, config, envconfig.DefaultConfigFilePath()}}
	if s.Patience, err = time.ParseDuration(cmp.Or(os.Getenv(PatienceVariable), "30s")); err != nil || s.Patience < 3*time.Second {
		return nil, fmt.Errorf("%s must be a time of at least 3s, such as 2m", PatienceVariable)
	}
	profile, err := envconfig.LoadClientConfigProfile(envconfig.LoadClientConfigProfileOptions{})
	if err == nil {
		s.Temporal, err = profile.ToClientOptions(envconfig.ToClientOptionsRequest{})
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read Temporal's settings: %w", err)
	}
	s.Temporal.HostPort = cmp.Or(s.Temporal.HostPort, client.DefaultHostPort)
	s.hide(lo.FromPtr(profile.TLS).ClientKeyPath, os.Getenv("TEMPORAL_CONFIG_FILE"))
	key, err := findKey(filepath.Join(config, "fleet.key"))
	if err != nil {
		return nil, err
	}
	s.Name = key.Name()
	bucket, err := s.openBucket(ctx, cmp.Or(os.Getenv(StoreVariable), filepath.Join(cache, "fleet", "store")))
	if err != nil {
		return nil, fmt.Errorf("cannot open the fleet's store: %w; set %s to a folder or to s3://BUCKET", err, StoreVariable)
	}
	s.Store = store.New(bucket, key, s.Patience)
	unset("TEMPORAL_", "RECURVE_FLEET_")
	return s, nil
}

func (s *Site) openBucket(ctx context.Context, address string) (*blob.Bucket, error) {
	if strings.HasPrefix(address, "s3://") {
		s.hide(os.Getenv("AWS_SHARED_CREDENTIALS_FILE"), os.Getenv("AWS_CONFIG_FILE"), os.Getenv("AWS_WEB_IDENTITY_TOKEN_FILE"))
		defer unset("AWS_ACCESS_KEY", "AWS_SECRET_", "AWS_SESSION_TOKEN")
		return blob.OpenBucket(ctx, address)
	}
	if !filepath.IsAbs(address) {
		return nil, fmt.Errorf("%q is not an absolute path", address)
	}
	own := filepath.Join(address, s.Name)
	s.hide(own)
	if err := os.MkdirAll(own, 0o777); err != nil {
		return nil, err
	}
	return fileblob.OpenBucket(address, &fileblob.Options{NoTempDir: true, Metadata: fileblob.MetadataDontWrite})
}

func (s *Site) hide(names ...string) {
	for _, name := range lo.Compact(names) {
		name, _ = filepath.Abs(name)
		s.Hide = append(s.Hide, name)
	}
}

func unset(prefixes ...string) {
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			_ = os.Unsetenv(name)
		}
	}
}

// findKey takes the key from the environment, or else from a file that it makes on first use.
func findKey(file string) (store.Key, error) {
	const shortest = 26
	key, source := os.Getenv(KeyVariable), KeyVariable
	if key == "" {
		content, err := os.ReadFile(file)
		if errors.Is(err, fs.ErrNotExist) {
			// Of several processes that start at once, the first to link its file wins.
			own := file + "." + rand.Text()
			err = errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(own, []byte(rand.Text()+rand.Text()+"\n"), 0o600))
			if _, _ = os.Link(own, file), os.Remove(own); err == nil {
				content, err = os.ReadFile(file)
			}
		}
		if key, source = string(content), file; err != nil {
			return "", fmt.Errorf("cannot read the fleet's key: %w", err)
		}
	}
	if key = strings.TrimSpace(key); len(key) < shortest {
		return "", fmt.Errorf("the key in %s is shorter than %d characters; make one with `openssl rand -hex 32`", source, shortest)
	}
	return store.Key(key), nil
}
