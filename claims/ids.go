package claims

import (
	"fmt"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/lazy"
)

// IDs makes valid ids that differ, also in a file system that ignores case.
type IDs map[string]int

var notInID = lazy.Regexp(`[^\pL\pN_.-]+`)

// Take returns the id nearest to a name that is still free.
func (used IDs) Take(name string) string {
	id := name
	if !validID().MatchString(id) {
		id = lo.CoalesceOrEmpty(strings.TrimRight(strings.TrimLeft(notInID().ReplaceAllString(name, "-"), "_.-"), "-"), "test")
	}
	if used[strings.ToLower(id)]++; used[strings.ToLower(id)] > 1 {
		return used.Take(fmt.Sprint(id, "-", used[strings.ToLower(id)]))
	}
	return id
}
