package importer

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/internal/text"
)

var online = lazy.Regexp(`\b(curl|wget|gh) |\bnpm (view|info|i|install|ci|audit)\b|\bpip3? (install|download)\b|\bgit (fetch|clone|pull|ls-remote)\b`)

// verifier gives a claim the check that a Proofline verifier amounts to, or says why there is none.
func (p plan) verifier(kind string, v record, claim *claims.Claim) (whyNot string) {
	switch kind {
	case "command":
		claim.Run = p.command(v, v.text("cmd"))
		if lo.CoalesceOrEmpty(v.number("min_tests"), v.number("max_skipped")) != nil {
			p.leave(claim.ID, "its tests are not counted; name the `report` that its command writes, and add min_tests or max_skipped again")
		}
		if online().MatchString(claim.Run) {
			p.leave(claim.ID, "its command seems to need the network, which a check does not have; add `network: true` if it does")
		}
		if exit := lo.FromPtr(v.number("expect_exit")); exit != 0 && claim.Run != "" {
			claim.Run = fmt.Sprintf("sh -c %s; test $? -eq %v", text.Word(claim.Run), exit)
		}
	case "test_red_green":
		p.redGreen(v, claim)
	case "test_exists":
		claim.FileCheck = &claims.FileCheck{Path: p.path(v, "test_file"), Has: regexp.QuoteMeta(v.text("test_name"))}
	case "file_exists":
		claim.FileCheck = &claims.FileCheck{Path: p.path(v, "path")}
	case "grep":
		claim.FileCheck = p.grep(v)
	case "metric":
		return p.metric(v, claim)
	case "docs":
		claim.Generated = &claims.Generated{Run: p.command(v, v.text("cmd"))}
		v.drop("paths") // no path may change
	case "pushed":
		claim.Pushed, claim.Needs = cmp.Or(v.text("remote"), p.remote)+"/"+cmp.Or(v.text("branch"), p.branch), nil
		if slices.ContainsFunc(p.Claims, func(other claims.Claim) bool {
			return other.Pushed == claim.Pushed && (!other.Optional || claim.Optional)
		}) {
			return "another claim already asks that the work be on " + claim.Pushed
		}
	case "wiring":
		return "recurve follows no imports; write a `wired` check, with a claim that runs the program"
	default:
		return fmt.Sprintf("recurve knows no verifier %q", kind)
	}
	return ""
}

func (p plan) path(v record, key string) string {
	name := v.text(key)
	return lo.Ternary(name == "" || path.IsAbs(name), name, path.Join(p.root, name))
}

// command runs where Proofline ran it, with the verifier's variables.
func (p plan) command(v record, command string) string {
	env := v.child("env")
	pairs := lo.Map(env.keys(), func(name string, _ int) string { return text.Word(name + "=" + env.text(name)) })
	if len(pairs) > 0 && command != "" {
		command = "export " + strings.Join(pairs, " ") + "; " + command
	}
	return from(p.root, command)
}

// redGreen protects the test, since here no builder may write the check that it is judged by.
func (p plan) redGreen(v record, claim *claims.Claim) {
	file, name := v.text("test_file"), v.text("test_name")
	claim.Run = p.command(v, strings.NewReplacer("{test}", file, "{name}", name).Replace(v.text("cmd")))
	for _, name := range lo.Compact(append([]string{file}, v.texts("support_files")...)) {
		p.Protect = lo.Union(p.Protect, []string{path.Join(p.root, name)})
	}
	if !p.tree.Has(path.Join(p.root, file)) {
		claim.Kind = claims.Goal
		p.leave(claim.ID, "its test does not exist yet, and no builder may write it; write it before you approve")
	} else {
		p.leave(claim.ID, "its test exists, so it is a guard, which need not be seen to fail")
	}
	if name != "" {
		p.leave(claim.ID, "only the exit code counts, not that the test's name is printed")
	}
}

func (p plan) grep(v record) *claims.FileCheck {
	check, pattern := &claims.FileCheck{Path: p.path(v, "file")}, v.text("pattern")
	flags := cmp.Or(v.text("flags"), "m")
	on := strings.Join(lo.Intersect([]string{"i", "s"}, strings.Split(flags, "")), "")
	if modes := on + lo.Ternary(strings.Contains(flags, "m"), "", "-m"); modes != "" {
		pattern = "(?" + modes + ")" + pattern
	}
	*lo.Ternary(cmp.Or(v.text("must"), "present") == "present", &check.Has, &check.Lacks) = pattern
	return check
}

func (p plan) metric(v record, claim *claims.Claim) (whyNot string) {
	command, op, value := v.text("cmd"), v.text("op"), v.number("value")
	if file := v.text("output_file"); strings.Contains(file, "{") {
		return "its output_file depends on the environment"
	} else if file != "" && command != "" {
		command = fmt.Sprintf("sh -c %s >&2 && cat <%s", text.Word(command), text.Word(file))
	}
	m := &claims.Metric{Run: p.command(v, command), JSON: v.text("key")}
	m.Bounds = map[string]claims.Bounds{"<": {Below: value}, "<=": {Max: value}, ">": {Above: value}, ">=": {Min: value}, "==": {Min: value, Max: value}}[op]
	if !m.IsSet() {
		return "it has no bound"
	}
	if lo.HasKey(p.baselines, cmp.Or(v.text("name"), m.JSON)) && op != "==" {
		m.Tolerance = new(claims.Percent(p.tolerance))
	}
	claim.Metric = m
	p.leave(claim.ID, "it is not known to be a timing; if it is one, add `timed: true`")
	return ""
}
