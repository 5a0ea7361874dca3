package check

import (
	"strings"

	"github.com/tidwall/gjson"
)

// Repeats reports whether a JSON object has a key twice on the way to a path such as user.id. Readers disagree on which counts.
func Repeats(object, path string) bool {
	key, rest, nested := strings.Cut(path, ".")
	if !nested && strings.Count(object, key) < 2 && !strings.Contains(object, `\`) {
		return false
	}
	count, inner := map[string]int{}, ""
	gjson.Parse(object).ForEach(func(name, value gjson.Result) bool {
		if name.Str == key {
			inner = value.Raw
		}
		if name.Str == key || name.Str == path {
			count[name.Str]++
		}
		return true
	})
	return count[key] > 1 || count[path] > 1 || nested && Repeats(inner, rest)
}

// Respelled returns a key on the way to a path that an object has only in another case; or "".
func Respelled(object, path string) (other string) {
	key, rest, nested := strings.Cut(path, ".")
	gjson.Parse(object).ForEach(func(name, value gjson.Result) bool {
		if nested && name.Str == key {
			other = Respelled(value.Raw, rest)
		} else if strings.EqualFold(name.Str, key) || strings.EqualFold(name.Str, path) {
			other = name.Str
		}
		return other == ""
	})
	return other
}
