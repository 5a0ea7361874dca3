package importer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/text"
)

// A plan is what the tasks of a proofline.json share.
type plan struct {
	*converter
	root, remote, branch string
	tolerance            float64
	baselines            record
}

// proofline makes a claim of each criterion of each task.
func (c *converter) proofline(data []byte) error {
	var config record
	if err := json.Unmarshal(data, &config); err != nil {
		fault := &claims.Error{File: c.source, Problem: err.Error(), Fix: "mend the JSON"}
		if located, ok := errors.AsType[*json.SyntaxError](err); ok {
			fault.Line = 1 + bytes.Count(data[:located.Offset], []byte("\n"))
		}
		return fault
	}
	tasks, ok := read(config, "tasks", listOf(mapping))
	if config.text("schema") != "proofline/1" || !ok {
		return &claims.Error{File: c.source, Problem: `it has no list of tasks under the schema "proofline/1"`, Fix: "recurve reads no other format of this name"}
	}
	config.drop("project")
	defaults := config.child("defaults")
	p := plan{
		c, path.Dir(c.source), cmp.Or(defaults.text("remote"), "origin"), cmp.Or(defaults.text("branch"), "main"),
		lo.FromPtrOr(defaults.number("regression_tolerance_pct"), 20), config.child("baseline").child("metrics"),
	}
	parts := map[string][]string{}
	for _, task := range tasks {
		id := task.text("id")
		parts[id] = []string{}
		for _, claim := range p.task(id, task) {
			if c.Claims = append(c.Claims, claim); !claim.Optional && claim.Pushed == "" {
				parts[id] = append(parts[id], claim.ID)
			}
		}
	}
	for i, claim := range c.Claims {
		c.Claims[i].Needs = lo.FlatMap(claim.Needs, func(task string, _ int) []string { return lo.ValueOr(parts, task, []string{task}) })
	}
	c.leaveSettings(config)
	return nil
}

// task returns claims that need other tasks, by their ids.
func (p plan) task(id string, task record) (all []claims.Claim) {
	title, scope := task.text("title"), task.child("scope").texts("allow")
	template := claims.Claim{File: claims.SuiteFile("proofline"), Kind: claims.Guard, Owner: task.text("owner"), Needs: task.texts("depends_on")}
	criteria, _ := read(task, "criteria", listOf(mapping))
	for i, criterion := range criteria {
		claim, verifier := template, criterion.child("verifier")
		claim.ID = cmp.Or(criterion.text("id"), fmt.Sprintf("%s-AC%02d", id, i+1))
		claim.Says = text.Line(strings.Join(lo.Compact([]string{title, criterion.text("statement"), verifier.text("why")}), ": "))
		claim.Optional = criterion.text("mandatory") == "false"
		claim.Timeout = claims.Duration(lo.FromPtr(verifier.number("timeout_s")) * float64(time.Second))
		kind := verifier.text("type")
		if kind == "scope" {
			scope = lo.CoalesceSliceOrEmpty(verifier.texts("allow"), scope)
		} else if why := p.verifier(kind, verifier, &claim); why != "" {
			p.leave(claim.ID, "it is left out, as %s", why)
			continue
		} else {
			all = append(all, claim)
		}
		p.leaveKeys(claim.ID, criterion)
	}
	for i := range all {
		if p.root != "." || !slices.Contains(scope, "**") {
			all[i].Scope = lo.Map(scope, func(glob string, _ int) string { return path.Join(p.root, glob) })
		}
	}
	p.leaveKeys(id, task)
	return all
}
