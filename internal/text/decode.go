package text

import (
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/recurve-go/recurve/internal/lazy"
)

// Decode reads a file as its owner may have saved it: as UTF-8, or as its byte order mark says.
func Decode(data []byte) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data) // these decoders replace what they cannot read
	return string(text)
}

// Number matches a decimal number as programs write it.
var Number = lazy.Regexp(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?$`)
