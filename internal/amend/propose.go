package amend

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2/maybe"
	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
)

// A Suggestion is a claim that an agent proposes. It is outside the contract, and is never run, until the owner adds it.
type Suggestion struct {
	ID   string `json:"id"`
	Says string `json:"says"`
	Kind string `json:"kind,omitempty"`
	Test string `json:"test,omitempty"`
	Run  string `json:"run,omitempty"`
}

// Claim is what it would add.
func (s Suggestion) Claim() claims.Claim {
	return claims.Claim{ID: s.ID, Says: s.Says, Kind: claims.Kind(s.Kind), Test: s.Test, Run: s.Run}
}

// Command is how the owner takes it.
func (s Suggestion) Command() string {
	words := []string{"recurve", "add"}
	for _, flag := range [][2]string{{"--kind", s.Kind}, {"--test", s.Test}, {"--run", s.Run}} {
		if flag[1] != "" {
			words = append(words, flag[:]...)
		}
	}
	return strings.Join(lo.Map(append(words, "--", s.ID, s.Says), func(word string, _ int) string { return text.Word(word) }), " ")
}

func suggestionFile(p *project.Project, id string) string {
	return filepath.Join(p.Repo.CommonDir, "recurve", "proposed", id+".json")
}

// Suggest keeps a valid claim for the owner, in the place of an earlier one with its id.
func Suggest(ctx context.Context, p *project.Project, s Suggestion) error {
	const mostWaiting, longest, longestID = 50, 2000, 100
	contract, err := p.Contract(ctx)
	if err != nil {
		return err
	}
	// What the owner reads must be all that would run.
	if slices.ContainsFunc([]string{s.Says, s.Test, s.Run}, func(value string) bool { return text.Line(value) != value || len(value) > longest }) || len(s.ID) > longestID {
		return project.Usagef("write each part on one line of at most %d bytes, with single spaces; a longer check belongs in a test", longest)
	}
	suite := claims.EncodeSuite("", []claims.Claim{s.Claim()})
	_, err = sense.Load(lo.Assign(contract.Files, claims.Files{claims.SuiteFile("(proposed)"): suite}))
	if fault, ok := errors.AsType[*claims.Error](err); ok {
		return project.Usagef("nothing was proposed, as %s; %s", fault.Problem, fault.Fix)
	}
	if waiting := Suggestions(p, contract); len(waiting) >= mostWaiting {
		return project.Usagef("%d proposals wait already; the owner must take or drop some first", len(waiting))
	}
	name := suggestionFile(p, s.ID)
	return errors.Join(err, os.MkdirAll(filepath.Dir(name), 0o755), maybe.WriteFile(name, lo.Must(json.Marshal(s)), 0o644))
}

// Suggestions lists those whose ids the contract lacks.
func Suggestions(p *project.Project, contract *claims.Contract) []Suggestion {
	dir := filepath.Dir(suggestionFile(p, ""))
	entries, _ := os.ReadDir(dir)
	return lo.FilterMap(entries, func(entry fs.DirEntry, _ int) (s Suggestion, _ bool) {
		data, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
		return s, json.Unmarshal(data, &s) == nil && !slices.ContainsFunc(contract.Claims, func(c claims.Claim) bool { return c.ID == s.ID })
	})
}

// DropSuggestion forgets one.
func DropSuggestion(p *project.Project, id string) error {
	if filepath.Base(id) != id || os.Remove(suggestionFile(p, id)) != nil {
		return project.Usagef("no proposal has the id %s; `recurve status` lists them", id)
	}
	return nil
}
