package ci

import (
	"encoding/json"
	"net/url"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/verify"
)

type object = map[string]any

// In a SARIF message, brackets make links and braces are placeholders.
var sarifText = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

// SARIF is a log of version 2.1.0, with a result for each problem.
func (o Outcome) SARIF() []byte {
	problems := o.problems()
	rules := lo.Map(lo.UniqBy(problems, func(f verify.Fix) string { return f.Rule }), func(f verify.Fix, _ int) object {
		return object{"id": f.Rule, "shortDescription": object{"text": "recurve: " + f.Rule}}
	})
	results := lo.Map(problems, func(f verify.Fix, _ int) object {
		return object{"ruleId": f.Rule, "level": "error", "message": object{"text": sarifText.Replace(f.What)},
			"locations": []object{{"physicalLocation": object{
				"artifactLocation": object{"uri": (&url.URL{Path: f.File}).String(), "uriBaseId": "%SRCROOT%"},
				"region":           object{"startLine": max(f.Line, 1)},
			}}}}
	})
	return append(lo.Must(json.MarshalIndent(object{
		"$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":        object{"driver": object{"name": "recurve", "informationUri": "https://github.com/recurve-go/recurve", "rules": rules}},
			"invocations": []object{{"executionSuccessful": o.Err == nil}},
			"results":     results,
		}},
	}, "", "  ")), '\n')
}
