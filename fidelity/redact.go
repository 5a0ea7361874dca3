package fidelity

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Redacted stands in for a secret.
const Redacted = "[redacted]"

// likely holds forms that are too common in honest code to fail a scan, and cost nothing to hide. Groups are kept.
var likely = sync.OnceValue(func() []*regexp.Regexp {
	return compile([]string{
		`(?s)()-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*PRIVATE KEY-----|$)`,
		`(://[^\s/:@]*:)[^\s/@]+(@)`,
		`(Bearer )[\w.~+/=-]{12,}`,
		`((?:SECRET|TOKEN|PASSWORD|_KEY)=["']?)[^\s"'$][^\s"']{7,}`,
	})
})

// Redact hides every secret of a well-known form, and every match of the given ones.
func Redact(text string, secrets []*regexp.Regexp) string {
	for _, pattern := range likely() {
		if pattern.MatchString(text) {
			text = pattern.ReplaceAllString(text, "${1}"+Redacted+"${2}")
		}
	}
	for _, pattern := range slices.Concat(secrets, wellKnown()) {
		if prefix, _ := pattern.LiteralPrefix(); strings.Contains(text, prefix) {
			text = pattern.ReplaceAllLiteralString(text, Redacted)
		}
	}
	return text
}
