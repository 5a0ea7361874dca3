package claims

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"
)

// A rule is a part of a JSON Schema.
type rule map[string]any

// SuiteSchema is the JSON Schema of a claims.yaml. What depends on other files, or on other claims, only [Load] can judge.
func SuiteSchema() []byte { return schemaOf(SuiteFile("<suite>"), suiteFile{}, true) }

// SettingsSchema is the JSON Schema of recurve.yaml.
func SettingsSchema() []byte { return schemaOf(SettingsFile, DefaultSettings(), false) }

// schemaOf derives a schema from a type that Load fills.
func schemaOf(file string, value any, mayBeEmpty bool) []byte {
	root := lo.Assign(describe(reflect.ValueOf(value)), rule{"$schema": "http://json-schema.org/draft-07/schema#", "title": file})
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	lo.Must0(encoder.Encode(orEmpty(root, mayBeEmpty)))
	return []byte(out.String())
}

// describe gives the rule for values of v's type; v holds the defaults.
func describe(v reflect.Value) rule {
	element := func() rule { return describe(reflect.Zero(v.Type().Elem())) }
	switch {
	case v.Type() == reflect.TypeFor[Duration]():
		return rule{"type": []string{"string"}, "pattern": `^\+?((\d+\.?\d*|\.\d+)(ns|us|µs|ms|s|m|h))+$`, "not": rule{"type": "string", "pattern": `^[^1-9]*$`}}
	case v.Type() == reflect.TypeFor[Percent]():
		return rule{"type": []string{"number", "string"}, "pattern": `^\d+\.?\d* ?%?$`}
	case v.Type() == reflect.TypeFor[Globs]():
		return rule{"type": []string{"string", "array"}, "items": element()}
	case v.Kind() == reflect.Pointer:
		return element()
	case v.Kind() == reflect.Struct:
		return describeKeys(v)
	case v.Kind() == reflect.Map:
		return rule{"type": []string{"object"}, "additionalProperties": orEmpty(element(), true)}
	case v.Kind() == reflect.Slice:
		return rule{"type": []string{"array"}, "items": element()}
	case v.CanInt():
		return rule{"type": []string{"integer"}}
	case v.CanFloat():
		return rule{"type": []string{"number"}}
	case v.Kind() == reflect.Bool:
		return rule{"type": []string{"boolean"}}
	}
	return rule{"type": []string{"string", "number", "boolean"}} // text is read as it is written
}

func describeKeys(v reflect.Value) rule {
	shape, properties := shapes()[v.Type()], rule{}
	required, _ := shape["required"].([]string)
	for name, value := range keysOf(v) {
		key := keys()[v.Type().Name()+"."+name]
		r := lo.Assign(orEmpty(describe(value), !slices.Contains(required, name)), key.rule, rule{"description": key.description})
		if d, ok := value.Interface().(Duration); ok && d > 0 {
			r["default"] = time.Duration(d).String()
		} else if !value.IsZero() && value.Kind() != reflect.Struct {
			r["default"] = value.Interface()
		}
		properties[name] = r
	}
	return lo.Assign(rule{"type": []string{"object"}, "properties": properties, "additionalProperties": false}, shape)
}

// orEmpty lets a key have no value, which is read as its absence.
func orEmpty(r rule, allowed bool) rule {
	if r = maps.Clone(r); allowed {
		r["type"] = append(slices.Clone(r["type"].([]string)), "null")
	}
	return r
}
