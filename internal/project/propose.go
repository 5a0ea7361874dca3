package project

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

func (p *Project) suggestionFile(id string) string {
	return filepath.Join(p.Repo.CommonDir, "recurve", "proposed", id+".json")
}

// Suggest keeps a valid claim for the owner, in the place of an earlier one with its id.
func (p *Project) Suggest(ctx context.Context, s Suggestion) error {
	const mostWaiting, longest, longestID = 50, 2000, 100
	contract, err := p.Contract(ctx)
	if err != nil {
		return err
	}
	// What the owner reads must be all that would run.
	if slices.ContainsFunc([]string{s.Says, s.Test, s.Run}, func(value string) bool { return text.Line(value) != value || len(value) > longest }) || len(s.ID) > longestID {
		return Usagef("write each part on one line of at most %d bytes, with single spaces; a longer check belongs in a test", longest)
	}
	suite := claims.EncodeSuite("", []claims.Claim{{ID: s.ID, Says: s.Says, Kind: claims.Kind(s.Kind), Test: s.Test, Run: s.Run}})
	_, err = sense.Load(lo.Assign(contract.Files, claims.Files{claims.SuiteFile("(proposed)"): suite}))
	if fault, ok := errors.AsType[*claims.Error](err); ok {
		return Usagef("nothing was proposed, as %s; %s", fault.Problem, fault.Fix)
	}
	if waiting := p.Suggestions(contract); len(waiting) >= mostWaiting {
		return Usagef("%d proposals wait already; the owner must take or drop some first", len(waiting))
	}
	name := p.suggestionFile(s.ID)
	return errors.Join(err, os.MkdirAll(filepath.Dir(name), 0o755), maybe.WriteFile(name, lo.Must(json.Marshal(s)), 0o644))
}

// Suggestions lists those whose ids the contract lacks.
func (p *Project) Suggestions(contract *claims.Contract) []Suggestion {
	dir := filepath.Dir(p.suggestionFile(""))
	entries, _ := os.ReadDir(dir)
	return lo.FilterMap(entries, func(entry fs.DirEntry, _ int) (s Suggestion, _ bool) {
		data, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
		return s, json.Unmarshal(data, &s) == nil && !slices.ContainsFunc(contract.Claims, func(c claims.Claim) bool { return c.ID == s.ID })
	})
}

// DropSuggestion forgets one.
func (p *Project) DropSuggestion(id string) error {
	if filepath.Base(id) != id || os.Remove(p.suggestionFile(id)) != nil {
		return Usagef("no proposal has the id %s; `recurve status` lists them", id)
	}
	return nil
}
