// Package claims holds the contract: what must be true of a repository, and how
// each statement is checked. It reads and writes bytes, and runs nothing.
package claims

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/paths"
)

// Where the contract lives, from the repository's root.
const (
	Dir           = ".recurve"
	SettingsFile  = Dir + "/recurve.yaml"
	DeferredFile  = Dir + "/deferred.yaml"
	LedgerFile    = Dir + "/ledger.yaml"
	SuitesDir     = Dir + "/claims"
	SealedDir     = Dir + "/sealed" // files that only sealed checks see, by their paths in the repository
	SignatureFile = Dir + "/contract.sig"
	CapturedDir   = Dir + "/captured" // traps that an adversary found
)

// formatVersion is the format of the settings and of the ledger.
const formatVersion = 1

// Files maps slash-separated paths from the repository's root to their contents.
type Files map[string][]byte

// A Contract is a loaded, valid .recurve folder.
type Contract struct {
	Settings  Settings
	Claims    []Claim // each comes after the claims that it needs
	Deferrals Deferrals
	Ledger    Ledger
	Files     Files
}

// Has reports whether a file is part of the contract, also in a suite's `dir`.
func (c *Contract) Has(name string) bool {
	_, ok := c.Files[name]
	return ok || InContract(name)
}

// IDs lists the ids of the claims.
func (c *Contract) IDs() []string {
	return lo.Map(c.Claims, func(claim Claim, _ int) string { return claim.ID })
}

// A Kind says what a claim is for.
type Kind string

// The kinds of claim.
const (
	Goal  Kind = "goal"  // behaviour to build
	Guard Kind = "guard" // behaviour that already holds
	Never Kind = "never" // behaviour that must be refused
)

// A Claim is one statement with one check.
type Claim struct {
	ID    string `yaml:"id"`
	Kind  Kind   `yaml:"kind,omitempty"`
	Says  string `yaml:"says"`
	Test  string `yaml:"test,omitempty"`
	Run   string `yaml:"run,omitempty"`
	Probe string `yaml:"probe,omitempty"`

	FileCheck *FileCheck `yaml:"file,omitempty"`
	Metric    *Metric    `yaml:"metric,omitempty"`
	Coverage  *Coverage  `yaml:"coverage,omitempty"`
	Data      *Data      `yaml:"data,omitempty"`
	Wired     *Wired     `yaml:"wired,omitempty"`
	Generated *Generated `yaml:"generated,omitempty"`
	Pushed    string     `yaml:"pushed,omitempty"`
	Manual    string     `yaml:"manual,omitempty"`

	// What a Run command writes, beside its exit code.
	Report         Globs `yaml:"report,omitempty"`
	MinTests       int   `yaml:"min_tests,omitempty"`
	MaxSkipped     *int  `yaml:"max_skipped,omitempty"`
	CoverageReport Globs `yaml:"coverage_report,omitempty"`

	Sealed Sealed `yaml:"sealed,omitempty"`

	Needs        []string `yaml:"needs,omitempty"`
	Weight       int      `yaml:"weight,omitempty"`
	Optional     bool     `yaml:"optional,omitempty"`
	Timeout      Duration `yaml:"timeout,omitempty"`
	Scope        []string `yaml:"scope,omitempty"`
	See          []string `yaml:"see,omitempty"`
	Asserts      []string `yaml:"asserts,omitempty"`
	Owner        string   `yaml:"owner,omitempty"`
	Inputs       []string `yaml:"inputs,omitempty"`
	Network      bool     `yaml:"network,omitempty"`
	Traps        []string `yaml:"traps,omitempty"`
	OracleWaiver string   `yaml:"oracle_waiver,omitempty"`

	File  string   `yaml:"-"` // where it is declared
	Dir   string   `yaml:"-"` // its suite's folder, if that is not the one of File
	Line  int      `yaml:"-"`
	Tests Selector `yaml:"-"` // Test, parsed
}

// Sealed is a second check of a claim, which no agent sees: Test or Run.
type Sealed struct {
	Test string `yaml:"test,omitempty"`
	Run  string `yaml:"run,omitempty"`
}

// Unseen returns the claim with its sealed check in place of its own, if it has one.
func (c Claim) Unseen() (Claim, bool) {
	unseen := Claim{ID: c.ID, Kind: Goal, Test: c.Sealed.Test, Run: c.Sealed.Run, Timeout: c.Timeout, Network: c.Network, File: c.File}
	unseen.Tests, _ = ParseSelector(unseen.Test) // Load has checked it
	return unseen, c.Sealed != Sealed{}
}

// Expands reports whether the claim stands for one guard for each test that it reaches.
func (c Claim) Expands() bool { return c.Kind == Guard && c.Test != "" && !c.Tests.Single() }

// defaultTimeout is the go command's own limit for a test binary.
const defaultTimeout = 10 * time.Minute

// Limit is how long the check, or each of its tests, may run.
func (c Claim) Limit() time.Duration {
	if c.Timeout > 0 {
		return time.Duration(c.Timeout)
	}
	return defaultTimeout
}

// Path resolves a probe or a trap, which are named from the suite's folder.
func (c Claim) Path(name string) string { return path.Join(c.Folder(), name) }

// TrapDir is the folder that holds the fixtures of the claim's probe.
func (c Claim) TrapDir() string {
	return strings.TrimSuffix(c.Path(c.Probe), path.Ext(c.Probe)) + trapSuffix
}

// Under lists the files below dir, in order.
func (f Files) Under(dir string) []string {
	var names []string
	for name := range f {
		if dir == "." || strings.HasPrefix(name, dir+"/") {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Owned returns the files that the owner approves: all but those that recurve writes.
func (f Files) Owned() Files {
	owned := maps.Clone(f)
	maps.DeleteFunc(owned, func(name string, _ []byte) bool { return IsRecorded(name) })
	return owned
}

// InContract reports whether a path is the contract's folder, or lies in it.
func InContract(name string) bool { return paths.Within(name, Dir) }

// IsRecorded reports whether recurve writes the file, which is then outside the approval.
func IsRecorded(name string) bool {
	return name == LedgerFile || name == SignatureFile || strings.HasPrefix(name, CapturedDir+"/")
}

// Digest identifies the exact bytes of the owned files.
func (f Files) Digest() string {
	sum := sha256.New()
	for _, name := range f.Owned().Under(".") {
		_, _ = fmt.Fprintf(sum, "%d:%s%d:%s", len(name), name, len(f[name]), f[name])
	}
	return hex.EncodeToString(sum.Sum(nil))
}
