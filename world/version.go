package world

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strings"

	"golang.org/x/mod/semver"
)

// oldestGit is the first with `rev-parse --path-format`.
const oldestGit = "2.31"

// GitVersion returns the version of the git program, and an error if that is missing or too old.
func GitVersion(ctx context.Context) (string, error) {
	if err := checkGit(); err != nil {
		return "", err
	}
	said, err := newGit("").line(ctx, nil, "version")
	if err != nil {
		return "", fmt.Errorf("%w; install git %s or later", err, oldestGit)
	}
	version := strings.TrimPrefix(said, "git version ")
	if semver.Compare("v"+regexp.MustCompile(`^\d+\.\d+`).FindString(version), "v"+oldestGit) < 0 {
		return version, fmt.Errorf("git %s is too old; install git %s or later", version, oldestGit)
	}
	return version, nil
}

func checkGit() error {
	if _, err := exec.LookPath("git"); err != nil {
		return errors.New("git is not installed, or not on PATH; install git " + oldestGit + " or later")
	}
	return nil
}
