// Package ids says which words can be the id of a claim, and makes such words.
package ids

import (
	"fmt"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/lazy"
)

// Valid matches an id.
var Valid = lazy.Regexp(`^[\pL\pN][\pL\pN_.-]*$`)

// A Set makes valid ids that differ, also in a file system that ignores case.
type Set map[string]int

var notInID = lazy.Regexp(`[^\pL\pN_.-]+`)

// Take returns the id nearest to a name that is still free.
func (used Set) Take(name string) string {
	id := name
	if !Valid().MatchString(id) {
		id = lo.CoalesceOrEmpty(strings.TrimRight(strings.TrimLeft(notInID().ReplaceAllString(name, "-"), "_.-"), "-"), "test")
	}
	if used[strings.ToLower(id)]++; used[strings.ToLower(id)] > 1 {
		return used.Take(fmt.Sprint(id, "-", used[strings.ToLower(id)]))
	}
	return id
}
