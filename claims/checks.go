package claims

import (
	"bytes"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/text"
)

// A checkKind is one way to check a claim. Package sense has a way to run each.
type checkKind struct {
	key    string // in a claim
	owners bool   // see [Claim.ByOwner]; such a check is never seen RED, and never regresses
	builds bool   // see [Claim.Builds]

	// written returns the claim's check of this kind, or "". Ledgers store hashes of it.
	written  func(Claim) string
	validate func(*declared, Files)
	// script returns the shell text that the check runs, if it runs any.
	script func(Claim, Files) string
	// weakens reports whether a tree can fail one check of this kind and pass the other. Unset, any edit can.
	weakens func(was, is Claim) bool
}

// checkKinds lists them all.
var checkKinds = []*checkKind{byTest, byRun, byProbe, byFile, byMetric, byCoverage, byData, byWired, byGenerated, byPush, byHand}

// byTest checks a claim with the project's tests.
var byTest = &checkKind{
	key:     "test",
	written: func(c Claim) string { return c.Test },
	validate: func(d *declared, _ Files) {
		var err error
		if d.Tests, err = ParseSelector(d.Test); d.doc.path(packageOf(d.Test), ".", d.place.then("test")) && err != nil {
			d.require(false, "test", fmt.Sprintf("cannot read the test %s: %v", text.Quote(d.Test), err), "write it as in `./limiter TestOverLimit`, `./...` or `pytest tests/test_a.py::test_b`")
		}
	},
}

// byRun checks a claim with a command's exit code.
var byRun = &checkKind{
	key:      "run",
	written:  func(c Claim) string { return c.Run },
	validate: func(*declared, Files) {},
	script:   func(c Claim, _ Files) string { return c.Run },
}

// byProbe checks a claim with a script of the contract.
var byProbe = &checkKind{
	key:     "probe",
	written: func(c Claim) string { return c.Probe },
	validate: func(d *declared, files Files) {
		if d.contractFile(d.Probe, files, d.place.then("probe")) {
			d.require(!bytes.Contains(files[d.Path(d.Probe)], []byte("\r\n")), "probe",
				d.Path(d.Probe)+" has CRLF line ends, which bash cannot run", "save it with LF line ends")
		}
	},
	script: func(c Claim, files Files) string { return string(files[c.Path(c.Probe)]) },
}

func checkKeys() []string {
	return lo.Map(checkKinds, func(k *checkKind, _ int) string { return k.key })
}

func (c Claim) checks() []*checkKind {
	return lo.Filter(checkKinds, func(k *checkKind, _ int) bool { return k.written(c) != "" })
}

func (c Claim) by() *checkKind {
	return lo.FindOrElse(checkKinds, byProbe, func(k *checkKind) bool { return k.written(c) != "" })
}

// By is the key of the claim's check, such as "test" or "metric".
func (c Claim) By() string { return c.by().key }

// ByOwner reports whether only the owner can meet the claim.
func (c Claim) ByOwner() bool { return c.by().owners }

// Builds reports whether the check's command is the work itself, and so is outside the boundary.
func (c Claim) Builds() bool { return c.by().builds }

// Check describes the check as it is written in the file.
func (c Claim) Check() string { return c.by().key + ": " + c.by().written(c) }

// Script returns the shell text that the check runs, or "", and the folder in which it starts.
func (c Claim) Script(files Files) (dir, text string) {
	if by := c.by(); by.script != nil {
		text = by.script(c, files)
	}
	return lo.Ternary(c.Probe == "", ".", c.Folder()), text
}

func (d *declared) validateCheck(files Files) {
	checks := lo.Filter(d.checks(), func(k *checkKind, _ int) bool { return strings.TrimSpace(k.written(d.Claim)) != "" })
	count := lo.Ternary(len(checks) == 0, 0, len(d.checks()))
	d.require(count == 1, "id", fmt.Sprintf("claim %s has %d checks", text.Quote(d.ID), count), "give it exactly one of "+inWords(checkKeys()))
	for _, kind := range checks {
		kind.validate(d, files)
	}
}

func inWords(words []string) string {
	return strings.Join(words[:len(words)-1], ", ") + " and " + words[len(words)-1]
}

// check compares the checks of two versions of a claim.
func (d *differ) check(was, is Claim) {
	before, by := was.by(), is.by()
	switch {
	case before != by:
		d.add(true, "claim %s: its check changes from `%s` to `%s`", is.ID, was.Check(), is.Check())
	case by.written(was) != by.written(is):
		d.add(by.weakens == nil || by.weakens(was, is), "claim %s: %s changes from %s to %s", is.ID, by.key, by.quoted(was), by.quoted(is))
	}
}

// quoted quotes a check that is text. The texts in a mapping have their own quotes.
func (k *checkKind) quoted(c Claim) string {
	if keysOf(reflect.ValueOf(c))[k.key].Kind() == reflect.String {
		return strconv.Quote(k.written(c))
	}
	return k.written(c)
}
