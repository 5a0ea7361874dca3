package importer

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/pelletier/go-toml/v2"
	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/ids"
	"github.com/recurve-go/recurve/internal/text"
)

// A suite is one of the Python recurve's.
type suite struct {
	name, dir  string
	root       string   // of its project
	severities []string // the gravest first
}

// python converts the suites that a recurve.toml lists.
func (c *converter) python(data []byte) error {
	var config record
	if err := toml.Unmarshal(data, (*map[string]any)(&config)); err != nil {
		fault := &claims.Error{File: c.source, Problem: err.Error(), Fix: "mend the TOML"}
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			fault.Line, _ = located.Position()
		}
		return fault
	}
	suites := config.child("suites")
	if len(suites) == 0 {
		return &claims.Error{File: c.source, Problem: "it lists no [suites.NAME]", Fix: "name the recurve.toml of the Python recurve"}
	}
	root := path.Dir(c.source)
	if path.Base(root) == claims.Dir {
		root = path.Dir(root)
	}
	target := config.child("target")
	tree := path.Join(root, target.text("tree"))
	if !isLocal(tree) {
		c.leave("target.tree", "the target %s lies outside this repository, where no agent works and no change is seen", tree)
	}
	c.protect(tree, target.texts("sacred"))
	config.child("project").drop("name", "label", "schema")
	severities := lo.CoalesceSliceOrEmpty(config.child("triage").texts("severity_order"), []string{"headline", "feature", "friction", "cosmetic"})
	for _, name := range suites.keys() {
		settings := suites.child(name)
		s := suite{name, path.Join(root, lo.CoalesceOrEmpty(settings.text("dir"), name)), root, severities}
		if rebuild := settings.text("rebuild"); rebuild != "" {
			c.leave(name, "nothing runs `%s` first; a probe that reads what it builds must run it", text.Line(rebuild))
		}
		if err := c.suite(s, settings.texts("harness")); err != nil {
			return err
		}
	}
	c.leaveSettings(config)
	return nil
}

func (c *converter) protect(tree string, sacred []string) {
	for _, name := range sacred {
		if joined := path.Join(tree, name); isLocal(joined) && !path.IsAbs(name) && !strings.HasPrefix(name, "~") {
			c.Protect = append(c.Protect, joined)
		} else {
			c.leave(name, "it is sacred, but lies outside the repository, where only the sandbox protects it")
		}
	}
}

func isLocal(name string) bool { return name != ".." && !strings.HasPrefix(name, "../") }

func (c *converter) suite(s suite, harness []string) error {
	file := path.Join(s.dir, "gaps.yaml")
	if !c.tree.Has(file) {
		c.leave(s.name, "the repository has no gaps.yaml in its folder")
		return nil
	}
	gaps, err := c.gaps(file)
	if err != nil {
		return err
	}
	// A suite that is where recurve keeps its own gets its claims.yaml there.
	template := claims.Claim{File: path.Join(s.dir, "claims.yaml")}
	if path.Dir(s.dir) != claims.SuitesDir {
		template = claims.Claim{File: claims.SuiteFile(ids.Set{}.Take(s.name)), Dir: s.dir}
	}
	for i, gap := range gaps {
		claim := template
		if claim.ID = lo.CoalesceOrEmpty(gap.text("id"), fmt.Sprint(s.name, "-", i+1)); c.gap(s, gap, &claim) {
			c.Claims = append(c.Claims, claim)
		}
	}
	for i, command := range harness {
		claim := template
		claim.ID, claim.Kind, claim.Run = fmt.Sprint(s.name, "-harness-", i+1), claims.Guard, from(s.root, command)
		claim.Says = "The harness of " + s.name + " passes."
		c.Claims = append(c.Claims, claim)
	}
	return nil
}

func (c *converter) gaps(file string) ([]record, error) {
	data, err := c.read(file)
	if err != nil {
		return nil, err
	}
	var gaps []record
	// Python's reader lets the last of two keys win.
	if err := yaml.UnmarshalWithOptions(data, &gaps, yaml.AllowDuplicateMapKey()); err != nil {
		fault := &claims.Error{File: file, Problem: err.Error(), Fix: "make it a YAML list of gaps"}
		if located, ok := errors.AsType[yaml.Error](err); ok && located.GetToken() != nil {
			fault.Line, fault.Problem = located.GetToken().Position.Line, located.GetMessage()
		}
		return nil, fault
	}
	return gaps, nil
}

// gap fills a claim in, and reports whether there is one.
func (c *converter) gap(s suite, gap record, claim *claims.Claim) bool {
	claim.Says, claim.Probe = text.Line(gap.text("title")), gap.text("probe")
	claim.Needs, claim.OracleWaiver = gap.texts("depends_on"), text.Line(gap.text("oracle_waiver"))
	switch status := gap.text("status"); status {
	case "closed":
		claim.Kind = claims.Guard
	case "open", "sculpting":
		if claim.Optional = claim.Probe != "" && c.tree.Has(claim.BatteryDir()); claim.Optional {
			c.leave(claim.ID, "it has falsifiers, so it is an optional claim: a conjecture for `recurve explore`, and no work for a run")
		}
	default:
		c.leave(claim.ID, "it is left out, as its status is %q", status)
		return false
	}
	// A guard needs no trap, and a goal is seen RED when it fails on the base.
	if waiver := text.Line(gap.text("trap_waiver")); waiver != "" {
		claim.Says += " (It has no trap: " + waiver + ")"
	}
	if i := slices.Index(s.severities, gap.text("severity")); i >= 0 {
		claim.Weight = len(s.severities) - 1 - i
	}
	for _, evidence := range gap.texts("evidence") {
		name, _, _ := strings.Cut(evidence, ":")
		if found, ok := lo.Find([]string{path.Join(s.dir, name), path.Join(s.root, name)}, c.tree.Has); ok && name != "" {
			claim.See = lo.Union(claim.See, []string{found})
		} else {
			c.leave(claim.ID, "evidence that is no path of the repository is left out")
		}
	}
	c.leaveKeys(claim.ID, gap)
	return true
}
