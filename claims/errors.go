package claims

import (
	"errors"
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/recurve-go/recurve/internal/text"
)

// ErrNoContract means that the repository has no .recurve/recurve.yaml.
var ErrNoContract = errors.New("this repository has no contract (" + SettingsFile + "); run `recurve init` to make one")

// An Error is one fault in a contract file.
type Error struct {
	File    string
	Line    int
	Problem string
	Fix     string
}

// Error gives the file and line, the problem and the fix.
func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d: %s; %s", e.File, max(e.Line, 1), e.Problem, e.Fix)
}

// suggest proposes the known word nearest to a mistyped one, or else the fallback.
func suggest(word string, known []string, fallback string) string {
	best, nearest := "", min(len(word)/2, 2)+1
	for _, candidate := range known {
		if d := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(candidate)); d < nearest {
			best, nearest = candidate, d
		}
	}
	if best == "" {
		return fallback
	}
	return "did you mean " + text.Quote(best) + "?"
}
