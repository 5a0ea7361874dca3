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

// A CheckKind is one way to check a claim. Package sense has a way to run each.
type CheckKind struct {
	Key string // in a claim
	// Owners is set if only the owner can meet such a check. It is never seen RED, and never regresses.
	Owners bool
	// Builds is set if the command that it runs is the work itself, and so is outside the boundary.
	Builds bool

	// written returns the claim's check of this kind, or "". Ledgers store hashes of it.
	written  func(Claim) string
	validate func(*declared, Files)
	// script returns the shell text that the check runs, if it runs any.
	script func(Claim, Files) string
	// weakens reports whether a tree can fail one check of this kind and pass the other. Unset, any edit can.
	weakens func(was, is Claim) bool
}

// checkKinds lists them all.
var checkKinds = []*CheckKind{ByTest, ByRun, ByProbe, ByFile, ByMetric, ByCoverage, ByData, ByWired, ByGenerated, ByPush, ByHand}

// ByTest checks a claim with the project's tests.
var ByTest = &CheckKind{
	Key:     "test",
	written: func(c Claim) string { return c.Test },
	validate: func(d *declared, _ Files) {
		var err error
		if d.Tests, err = ParseSelector(d.Test); d.doc.path(packageOf(d.Test), ".", d.place.then("test")) && err != nil {
			d.require(false, "test", fmt.Sprintf("cannot read the test %s: %v", text.Quote(d.Test), err), "write it as in `./limiter TestOverLimit`, `./...` or `pytest tests/test_a.py::test_b`")
		}
	},
}

// ByRun checks a claim with a command's exit code.
var ByRun = &CheckKind{
	Key:      "run",
	written:  func(c Claim) string { return c.Run },
	validate: func(*declared, Files) {},
	script:   func(c Claim, _ Files) string { return c.Run },
}

// ByProbe checks a claim with a script of the contract.
var ByProbe = &CheckKind{
	Key:     "probe",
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
	return lo.Map(checkKinds, func(k *CheckKind, _ int) string { return k.Key })
}

func (c Claim) checks() []*CheckKind {
	return lo.Filter(checkKinds, func(k *CheckKind, _ int) bool { return k.written(c) != "" })
}

// By returns the kind of the claim's check.
func (c Claim) By() *CheckKind {
	return lo.FindOrElse(checkKinds, ByProbe, func(k *CheckKind) bool { return k.written(c) != "" })
}

// Check describes the check as it is written in the file.
func (c Claim) Check() string { return c.By().Key + ": " + c.By().written(c) }

// Script returns the shell text that the check runs, or "", and the folder in which it starts.
func (c Claim) Script(files Files) (dir, text string) {
	if by := c.By(); by.script != nil {
		text = by.script(c, files)
	}
	return lo.Ternary(c.Probe == "", ".", c.Folder()), text
}

func (d *declared) validateCheck(files Files) {
	checks := lo.Filter(d.checks(), func(k *CheckKind, _ int) bool { return strings.TrimSpace(k.written(d.Claim)) != "" })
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
	before, by := was.By(), is.By()
	switch {
	case before != by:
		d.add(true, "claim %s: its check changes from `%s` to `%s`", is.ID, was.Check(), is.Check())
	case by.written(was) != by.written(is):
		d.add(by.weakens == nil || by.weakens(was, is), "claim %s: %s changes from %s to %s", is.ID, by.Key, by.quoted(was), by.quoted(is))
	}
}

// quoted quotes a check that is text. The texts in a mapping have their own quotes.
func (k *CheckKind) quoted(c Claim) string {
	if keysOf(reflect.ValueOf(c))[k.Key].Kind() == reflect.String {
		return strconv.Quote(k.written(c))
	}
	return k.written(c)
}
