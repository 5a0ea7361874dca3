package claims

import (
	"maps"
	"slices"
	"strings"
)

// The Ledger is what recurve has established. Only recurve writes it.
type Ledger struct {
	Version int              `yaml:"version"` // 0 when there is no ledger yet
	Claims  map[string]Entry `yaml:"claims,omitempty"`

	// The guards that did not pass when the contract was approved.
	RedGuards     []string `yaml:"red_guards,omitempty"`
	SkippedGuards []string `yaml:"skipped_guards,omitempty"`

	Captured []Capture `yaml:"captured,omitempty"`
}

// An Entry is the record of one goal or counterexample.
type Entry struct {
	Closed  bool   `yaml:"closed,omitempty"`
	SeenRed string `yaml:"seen_red,omitempty"` // how the check was seen to fail
	Check   string `yaml:"check,omitempty"`    // a hash of that check; editing it voids SeenRed
}

// A Capture is a test that an agent wrote and that met the capture rule.
type Capture struct {
	Test    string `yaml:"test"`
	By      string `yaml:"by"`
	SeenRed string `yaml:"seen_red"`
	Trap    string `yaml:"trap,omitempty"` // a patch, from the contract's folder
}

// capturedID is the claim that captured tests are listed under.
const capturedID = "captured"

// Guard returns the claim that keeps a captured test passing.
func (c Capture) Guard() Claim {
	tests, _ := ParseSelector(c.Test) // loadLedger has checked it
	claim := Claim{
		ID: tests.ID(capturedID), Kind: Guard, Test: c.Test, Tests: tests,
		Says: "A test by the " + c.By + " passes.", File: LedgerFile,
	}
	if c.Trap != "" {
		claim.Traps = []string{c.Trap}
	}
	return claim
}

func loadLedger(data []byte) (Ledger, error) {
	var ledger Ledger
	if data == nil {
		return ledger, nil
	}
	doc, err := decode(LedgerFile, data, &ledger)
	if err != nil {
		return ledger, err
	}
	doc.version(ledger.Version)
	for i, capture := range ledger.Captured {
		tests, err := ParseSelector(capture.Test)
		doc.require(err == nil && tests.Single(), at("captured", i), "this entry names no single test", "restore the ledger from git")
	}
	return ledger, doc.err()
}

// Encode writes ledger.yaml.
func (l Ledger) Encode() []byte {
	l.Version = formatVersion
	l.Captured = slices.SortedFunc(slices.Values(l.Captured), func(a, b Capture) int { return strings.Compare(a.Test, b.Test) })
	return encode("Written by recurve. Do not edit.", l)
}

// With returns a copy of the contract that has this ledger and these added files.
func (c *Contract) With(ledger Ledger, added Files) *Contract {
	next := *c
	ledger.Version = formatVersion
	next.Ledger, next.Files = ledger, maps.Clone(c.Files)
	maps.Copy(next.Files, added)
	next.Files[LedgerFile] = ledger.Encode()
	return &next
}
