package evidence

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"

	"github.com/recurve-go/recurve/fidelity"
)

// names are the keys whose values recurve makes itself, and needs back unchanged.
var names = []string{
	"base", "branch", "check", "choice", "claim", "content", "commit", "contract", "head", "id", "inputs", "item", "kind", "outcome", "output_sha256",
	"parks", "path", "points", "process", "ref", "refs", "role", "saved", "status", "tree", "verdict", "work_tree",
}

// encode writes fields as a JSON object, with secrets redacted from all its text.
func encode(fields any, secrets []*regexp.Regexp) ([]byte, error) {
	data, err := json.Marshal(fields)
	if err != nil {
		return nil, err
	}
	object, decoder := map[string]any{}, json.NewDecoder(bytes.NewReader(data))
	if decoder.UseNumber(); fields != nil {
		if err := decoder.Decode(&object); err != nil {
			return nil, err
		}
	}
	delete(object, "event")
	for _, key := range []string{"seq", "run", "time", "hash"} {
		if _, taken := object[key]; taken {
			return nil, fmt.Errorf("%T has the field %q, which is the log's own", fields, key)
		}
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err = encoder.Encode(redact(object, secrets))
	return bytes.TrimSpace(out.Bytes()), err
}

func redact(value any, secrets []*regexp.Regexp) any {
	switch v := value.(type) {
	case string:
		return fidelity.Redact(v, secrets)
	case []any:
		for i := range v {
			v[i] = redact(v[i], secrets)
		}
	case map[string]any:
		for key := range v {
			if !slices.Contains(names, key) {
				v[key] = redact(v[key], secrets)
			}
		}
	}
	return value
}
