package claims

import (
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/internal/text"
)

// Coverage is the least share of functions that GREEN claims must run.
type Coverage struct {
	Min   Percent  `yaml:"min"`
	Paths []string `yaml:"paths,omitempty"`
}

// byCoverage checks a claim with the traces of the other checks.
var byCoverage = &checkKind{
	key:     "coverage",
	written: func(c Claim) string { return written(c.Coverage) },
	validate: func(d *declared, _ Files) {
		c, s := d.Coverage, d.section("coverage")
		s.require(c.Min >= 1 && c.Min <= 100, "min", "the minimum is no percentage from 1 to 100", "write it as in 80%")
		s.globs(c.Paths, s.at.then("paths"))
		d.noTraps("coverage")
	},
	weakens: func(was, is Claim) bool {
		return is.Coverage.Min < was.Coverage.Min || !lo.ElementsMatch(was.Coverage.Paths, is.Coverage.Paths)
	},
}

// Wired says that a program uses a function: one that starts at From can reach it, or the claim By runs it.
type Wired struct {
	Function string `yaml:"function"`
	From     string `yaml:"from,omitempty"`
	By       string `yaml:"by,omitempty"`
}

var pointID = lazy.Regexp(`^[^#]+#\S+$`)

// byWired checks that a function is part of the real program.
var byWired = &checkKind{
	key:     "wired",
	written: func(c Claim) string { return written(c.Wired) },
	validate: func(d *declared, _ Files) {
		w, s := d.Wired, d.section("wired")
		file, _, _ := strings.Cut(w.Function, "#")
		s.require(pointID().MatchString(w.Function) && file == path.Clean(file), "function", text.Quote(w.Function)+" names no function",
			"write its id as `recurve frontier --all` does, as in limiter/limiter.go#Limiter.Allow")
		s.require((w.From == "") != (w.By == ""), "by", "this check must have exactly one of from and by", "name a Go entry point, or a claim that runs the program")
		if w.From != "" {
			s.path(w.From, ".", s.at.then("from"))
			s.require(path.Ext(file) == ".go" || w.Function == "", "from", "only a Go function can be followed from an entry point", "name a claim that runs the program under `by`")
		} else if w.By != "" && !slices.Contains(d.Needs, w.By) {
			d.Needs = append(d.Needs, w.By)
		}
		if w.By != "" {
			d.noTraps("wired")
		}
	},
}

// noTraps refuses traps on a check that cannot be measured apart from the rest of the contract.
func (d *declared) noTraps(key string) {
	d.require(len(d.Traps) == 0, "traps", "no trap can be fired at this "+key+" check", "remove them")
}

// checkReferences refuses claims that rest on another of the wrong kind.
func checkReferences(all []declared) error {
	for _, d := range lo.Filter(all, func(d declared, _ int) bool { return d.Wired != nil }) {
		if by, ok := lo.Find(all, func(other declared) bool { return other.ID == d.Wired.By }); ok && by.Run+by.Probe == "" {
			return d.fault("wired", "the claim "+text.Quote(by.ID)+" does not start the real program", "name one that has a run or a probe check")
		}
	}
	for _, d := range lo.Filter(all, func(d declared, _ int) bool { return d.Manual != "" && len(d.Inputs) == 0 }) {
		if other, ok := lo.Find(all, func(other declared) bool {
			return other.Manual == "" && other.Pushed == "" && slices.Contains(other.Needs, d.ID)
		}); ok {
			return d.fault("manual", "any work on "+other.ID+", which needs this claim, would void the owner's word on it", "name the files that the owner judges under `inputs`")
		}
	}
	return nil
}
