// Package document writes the JSON with which recurve answers.
package document

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// Encode returns the fields of the parts as one object on one line, after the schema that kind names.
func Encode(kind string, parts ...any) []byte {
	out := fmt.Appendf(nil, `{"schema":"recurve.%s/1"`, kind)
	for _, part := range parts {
		var object bytes.Buffer
		encoder := json.NewEncoder(&object)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(part); err != nil {
			panic(err) // every part is plain data
		}
		if fields := object.Bytes()[1 : object.Len()-len("}\n")]; len(fields) > 0 {
			out = append(append(out, ','), fields...)
		}
	}
	return append(out, "}\n"...)
}
