package claims

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/ids"
	"github.com/recurve-go/recurve/internal/text"
)

// Load parses and validates the files of a .recurve folder. Its errors are
// [ErrNoContract], or one or more of [*Error].
func Load(files Files) (*Contract, error) {
	if err := misplaced(files); err != nil {
		return nil, err
	}
	if _, ok := files[SettingsFile]; !ok {
		return nil, ErrNoContract
	}
	c := &Contract{Files: files}
	var settingsErr, deferralsErr, ledgerErr error
	c.Settings, settingsErr = loadSettings(files[SettingsFile])
	c.Deferrals, deferralsErr = loadDeferrals(files[DeferredFile])
	c.Ledger, ledgerErr = loadLedger(files[LedgerFile])
	faults := []error{settingsErr, deferralsErr, ledgerErr}

	var all []declared
	for _, name := range files.Under(SuitesDir) {
		if isSuiteFile(name) {
			suite, err := loadSuite(name, files)
			all, faults = append(all, suite...), append(faults, err)
		}
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	err := checkReferences(all)
	if err != nil {
		return nil, err
	}
	if c.Claims, err = order(all); err != nil {
		return nil, err
	}
	return c, nil
}

// SuiteFile is the path of the claims of a suite.
func SuiteFile(suite string) string { return path.Join(SuitesDir, suite, "claims.yaml") }

// GoalFile is the path of the goal of a suite.
func GoalFile(suite string) string { return path.Join(SuitesDir, suite, "goal.md") }

func isSuiteFile(name string) bool { return name == SuiteFile(path.Base(path.Dir(name))) }

// misplaced refuses YAML files that would go unread, and so silently weaken the contract.
func misplaced(files Files) error {
	for _, name := range files.Under(Dir) {
		ext, depth := strings.ToLower(path.Ext(name)), strings.Count(name, "/")
		if ext != ".yaml" && ext != ".yml" || isSuiteFile(name) || strings.HasPrefix(name, SealedDir+"/") {
			continue
		}
		known := []string{SettingsFile, DeferredFile, LedgerFile}
		if lo.HasKey(files, PythonSettingsFile) { // an imported project keeps the other tool's state
			known = append(known, Dir+"/parked.yaml")
		}
		inSuites := strings.HasPrefix(strings.ToLower(name), SuitesDir+"/")
		namedClaims := strings.HasPrefix(strings.ToLower(path.Base(name)), "claim")
		fixture := lo.SomeBy([]string{"/probes/", trapSuffix + "/", batterySuffix + "/"}, func(dir string) bool { return strings.Contains(name, dir) })
		switch {
		case depth == 1 && !namedClaims && !slices.Contains(known, name):
			return &Error{name, 1, "recurve does not read this file", suggest(name, known, "move it out of "+Dir)}
		case namedClaims && (depth <= 3 || inSuites && !fixture), inSuites && depth == 2:
			return &Error{name, 1, "recurve does not read this file", "claims belong in " + SuiteFile("<suite>")}
		}
	}
	return nil
}

type suiteFile struct {
	Dir    string  `yaml:"dir,omitempty"`
	Claims []Claim `yaml:"claims"`
}

// EncodeSuite writes a claims.yaml. Its claims share one Dir.
func EncodeSuite(header string, claims []Claim) []byte {
	return encode(header, suiteFile{lo.FirstOrEmpty(claims).Dir, claims})
}

// A declared claim remembers its place, for errors.
type declared struct {
	Claim
	doc   *document
	place place
}

func loadSuite(name string, files Files) ([]declared, error) {
	var suite suiteFile
	doc, err := decode(name, files[name], &suite)
	if err != nil {
		return nil, err
	}
	all, dir := make([]declared, len(suite.Claims)), suite.folder(doc)
	for i, claim := range suite.Claims {
		d := declared{claim, doc, at("claims", i)}
		d.File, d.Dir, d.Line = name, dir, doc.line(d.place)
		d.validate(files)
		all[i] = d
	}
	return all, doc.err()
}

func (d *declared) require(ok bool, key, problem, fix string) {
	d.doc.require(ok, d.place.then(key), problem, fix)
}

func (d *declared) validate(files Files) {
	d.require(d.ID != "", "id", "this claim has no id", "add one, as in `id: LIM-1`")
	d.require(d.ID == "" || ids.Valid().MatchString(d.ID), "id", "the id "+text.Quote(d.ID)+" is not valid", "use letters, digits, -, _ and .")
	d.require(strings.TrimSpace(d.Says) != "", "says", "claim "+text.Quote(d.ID)+" does not say what it claims", "add a sentence under `says`")

	kinds := []string{string(Goal), string(Guard), string(Never)}
	d.Kind = lo.CoalesceOrEmpty(Kind(strings.ToLower(string(d.Kind))), Goal)
	if !slices.Contains(kinds, string(d.Kind)) {
		d.require(false, "kind", "unknown kind "+text.Quote(string(d.Kind)), suggest(string(d.Kind), kinds, "write goal, guard or never"))
	}

	d.validateCheck(files)
	d.validateReports()
	d.require(d.OracleWaiver == "" || d.Probe != "", "oracle_waiver", "only a probe can have an oracle_waiver", "remove it")
	if sealed := d.Sealed; sealed != (Sealed{}) {
		_, err := ParseSelector(sealed.Test)
		d.require(sealed.Test == "" || sealed.Run == "", "sealed", "a sealed check has both test and run", "keep one")
		d.require(sealed.Test == "" || err == nil, "sealed", "cannot read the sealed test "+text.Quote(sealed.Test), "write it as in `./limiter TestUnseen`")
		d.require(d.Kind != Guard || d.Test == "" || d.Tests.Single(), "sealed", "a guard with a pattern cannot have a sealed check", "give it a claim of its own")
		d.require(len(files.Under(SealedDir)) > 0, "sealed", "no file is sealed", "move the check's files to "+SealedDir+"/<their path in the repository>")
		d.require(sealed.Run == "" || slices.ContainsFunc(files.Under(SealedDir), func(name string) bool { return strings.Contains(sealed.Run, path.Base(name)) }),
			"sealed", "agents can read this command, and it names no sealed file", "move what must stay unseen into a script under "+SealedDir)
		d.doc.path(packageOf(sealed.Test), ".", d.place.then("sealed"))
	}
	for i, trap := range d.Traps {
		d.contractFile(trap, files, d.place.then("traps").then(i))
	}
	d.doc.globs(d.Scope, d.place.then("scope"))
	d.doc.globs(d.Inputs, d.place.then("inputs"))
	d.doc.paths(d.See, ".", d.place.then("see"))
}

func packageOf(test string) string {
	if s, _ := ParseSelector(test); s.Runner != "" {
		return s.Dir
	}
	return lo.FirstOr(strings.Fields(test), ".")
}

// contractFile requires a file inside the contract, where the digest covers it.
func (d *declared) contractFile(name string, files Files, p place) bool {
	if !d.doc.path(name, d.Folder(), p) {
		return false
	}
	if IsRecorded(d.Path(name)) {
		d.doc.require(false, p, text.Quote(d.Path(name))+" is written by recurve, outside the approval", "copy it into the suite's folder")
		return false
	}
	if BatteryOf(d.Path(name)) != "" {
		d.doc.require(false, p, text.Quote(d.Path(name))+" is among falsifiers, which no check sees", "copy it into the suite's folder")
		return false
	}
	_, ok := files[d.Path(name)]
	if !ok {
		d.doc.require(false, p, "the contract has no file "+text.Quote(d.Path(name)),
			suggest(d.Path(name), files.Under("."), "name a file under "+Dir+", from the suite's folder"))
	}
	return ok
}
