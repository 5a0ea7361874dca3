// Package ci writes a verification in the forms that CI services show: JUnit, SARIF and Markdown.
package ci

import (
	"errors"
	"os"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/internal/report"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/internal/verify"
)

// An Outcome is a verification, or why there is none.
type Outcome struct {
	verify.Verification
	Err error
}

// Files names where to write each form. An empty name is left out.
type Files struct{ JUnit, SARIF, Summary string }

// Write writes the files also when nothing could be verified, so that none from an earlier run passes for this one's.
func (f Files) Write(o Outcome) (err error) {
	for name, form := range map[*string]func() []byte{&f.JUnit: o.JUnit, &f.SARIF: o.SARIF, &f.Summary: o.Summary} {
		if *name != "" {
			err = errors.Join(err, os.WriteFile(*name, form(), 0o644))
		}
	}
	return err
}

// Void marks the files of an earlier verification, so that none outlasts a process that is killed.
func (f Files) Void() error {
	for _, name := range []*string{&f.JUnit, &f.SARIF, &f.Summary} {
		if info, err := os.Lstat(*name); err != nil || !info.Mode().IsRegular() {
			*name = ""
		}
	}
	return f.Write(Outcome{Err: errors.New("verify did not finish")})
}

// The rules of what is no [verify.Fix] of the tree.
const (
	unverified  = "unverified"
	unsupported = "unsupported-statement"
)

// problems lists every reason why the verification did not pass, in words that are safe to publish.
func (o Outcome) problems() []verify.Fix {
	const mostOutput = 4000
	all := append([]verify.Fix{}, o.Fixes...)
	for _, s := range o.Report {
		if !s.Supported {
			all = append(all, verify.Fix{File: claims.SettingsFile, Rule: unsupported, What: "the report says that " + s.Says + ", but " + s.Evidence})
		}
	}
	if o.Err != nil {
		all = []verify.Fix{{File: claims.SettingsFile, Rule: unverified, What: o.Err.Error()}}
	}
	return lo.Map(all, func(f verify.Fix, _ int) verify.Fix {
		f.What, f.Output = fidelity.Redact(text.Line(f.What), nil), text.Shorten(fidelity.Redact(text.Clean(f.Output), nil), mostOutput)
		return f
	})
}

// Summary is Markdown in which text from checks stays text.
func (o Outcome) Summary() []byte {
	const most = 50
	title, _ := o.Headline()
	switch {
	case o.Err != nil:
		title = "could not verify"
	case o.Settled() && !o.Passed():
		title = "the agent's report is not supported"
	case o.Settled() && !o.Done:
		title += ", and the whole is not"
	}
	var entries []report.Entry
	if o.Base != "" {
		entries = append(entries, report.Entry{Label: "Base", Command: o.Base.Short()})
	}
	if o.Vector != nil {
		entries = append(entries, report.Entry{Label: text.Count(o.Claims, "claim"), Command: o.Vector.String()})
	}
	problems := o.problems()
	for _, f := range lo.Slice(problems, 0, most) {
		entries = append(entries, report.Entry{Label: f.Rule, Text: lo.Ternary(o.Err != nil, f.What, f.String()), Output: f.Output})
	}
	if left := len(problems) - most; left > 0 {
		entries = append(entries, report.Entry{Text: "and " + text.Count(left, "more problem")})
	}
	return []byte(report.Outline{{Title: "recurve: " + title, Entries: entries}}.Markdown())
}
