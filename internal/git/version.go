package git

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strings"

	"golang.org/x/mod/semver"
)

// Oldest is the first with `rev-parse --path-format`.
const Oldest = "2.31"

// Version returns the version of the git program, and an error if that is missing or too old.
func Version(ctx context.Context) (string, error) {
	if err := Check(); err != nil {
		return "", err
	}
	said, err := At("").Line(ctx, nil, "version")
	if err != nil {
		return "", fmt.Errorf("%w; install git %s or later", err, Oldest)
	}
	version := strings.TrimPrefix(said, "git version ")
	if semver.Compare("v"+regexp.MustCompile(`^\d+\.\d+`).FindString(version), "v"+Oldest) < 0 {
		return version, fmt.Errorf("git %s is too old; install git %s or later", version, Oldest)
	}
	return version, nil
}

// Check fails if there is no git program.
func Check() error {
	if _, err := exec.LookPath("git"); err != nil {
		return errors.New("git is not installed, or not on PATH; install git " + Oldest + " or later")
	}
	return nil
}
