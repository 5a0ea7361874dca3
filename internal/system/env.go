package system

import (
	"slices"
	"strings"
)

// Getenv looks a variable up in a list of pairs. Of two with one name, the later counts.
func Getenv(env []string, name string) string {
	for _, pair := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(pair, name+"="); ok {
			return value
		}
	}
	return ""
}
