package claims

import (
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/goccy/go-yaml/ast"
	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/text"
)

// A binder fills a struct from a parsed document. The YAML library's own decoder
// reads the text 1.20 as "1.2" and the count 1.5 as 1, and refuses a key that overrides a merged one.
type binder struct {
	*document
	anchors map[string]ast.Node
	budget  int  // how many more nodes may be read, since aliases can multiply them
	words   bool // the value at hand is not matched or run exactly as it is written
}

func bind(doc *document, v any) {
	b := binder{document: doc, anchors: map[string]ast.Node{}, budget: maxFileSize / 4}
	if doc.root != nil {
		b.value(doc.root, reflect.ValueOf(v).Elem())
	}
}

func (b *binder) refuse(node ast.Node, problem, fix string) {
	b.fault(node.GetToken().Position.Line, problem, fix)
}

// resolve looks through anchors, aliases and tags. It returns nil for no value.
func (b *binder) resolve(node ast.Node) ast.Node {
	if b.budget--; b.budget < 0 {
		if b.budget == -1 {
			b.refuse(node, "the file holds too many values", "use fewer aliases, or split it into several suites")
		}
		return nil
	}
	switch n := node.(type) {
	case *ast.NullNode:
		return nil
	case *ast.TagNode:
		return b.resolve(n.Value)
	case *ast.MappingKeyNode:
		return b.resolve(n.Value)
	case *ast.AnchorNode:
		node = b.resolve(n.Value)
		b.anchors[n.Name.GetToken().Value] = node
	case *ast.AliasNode:
		name := n.Value.GetToken().Value
		target, ok := b.anchors[name]
		if !ok {
			b.refuse(n, "the alias "+text.Quote("*"+name)+" has no anchor before it", "add the anchor, or quote text that starts with *")
		}
		return target
	}
	return node
}

func (b *binder) value(node ast.Node, into reflect.Value) {
	if node = b.resolve(node); node == nil {
		return
	}
	if into.Kind() == reflect.Pointer {
		into.Set(reflect.New(into.Type().Elem()))
		into = into.Elem()
	}
	switch into.Kind() {
	case reflect.Struct, reflect.Map:
		b.mapping(node, into, map[string]bool{}, 0)
	case reflect.Slice:
		b.list(node, into)
	default:
		if want := setScalar(node, into); want != "" {
			b.refuse(node, "this value has the wrong type", "write "+want)
		} else if !b.words && (b.file == SettingsFile || isSuiteFile(b.file)) {
			b.refuseInvisible(node)
		}
	}
}

var wordKeys = []string{"says", "owner", "oracle_waiver", "test", "manual"}

// refuseInvisible finds damage that would make a command fail, or a glob match nothing, and that nobody can see.
func (b *binder) refuseInvisible(node ast.Node) {
	if literal, ok := node.(*ast.LiteralNode); ok {
		node = literal.Value
	}
	switch written := node.GetToken().Origin; {
	case strings.ContainsRune(written, '\u00a0'):
		b.refuse(node, "this value has a no-break space", `replace it with a plain one or, if it is meant, write \u00a0 in double quotes`)
	case strings.ContainsRune(written, '\uFFFD'):
		b.refuse(node, "this value has a character that is not UTF-8", "save the file as UTF-8")
	}
}

func (b *binder) list(node ast.Node, into reflect.Value) {
	list, ok := node.(*ast.SequenceNode)
	if _, single := scalar(node); single && into.Type() == reflect.TypeFor[Globs]() {
		list, ok = &ast.SequenceNode{Values: []ast.Node{node}}, true
	}
	if !ok {
		b.refuse(node, "this value has the wrong shape", "write a list, as in [a, b], or one `- item` a line")
		return
	}
	into.Set(reflect.MakeSlice(into.Type(), len(list.Values), len(list.Values)))
	for i, item := range list.Values {
		if item.Type() == ast.NullType {
			b.refuse(item, "this list item is empty", "fill it in, or remove it")
		}
		b.value(item, into.Index(i))
	}
}

// mapping sets the keys that are not yet set: first its own, then those that it merges.
func (b *binder) mapping(node ast.Node, into reflect.Value, set map[string]bool, depth int) {
	mapping, ok := node.(*ast.MappingNode)
	if !ok {
		b.refuse(node, "this value has the wrong shape", "write keys with values, as in `key: value`")
		return
	}
	var merged []ast.Node
	for _, pair := range mapping.Values {
		key, _ := scalar(b.resolve(pair.Key))
		switch list, several := pair.Value.(*ast.SequenceNode); {
		case pair.Key.IsMergeKey() && several:
			merged = append(merged, list.Values...)
		case pair.Key.IsMergeKey():
			merged = append(merged, pair.Value)
		case !set[key] && b.budget >= 0:
			set[key] = true
			b.entry(key, pair, into)
		}
	}
	for _, node := range merged {
		if depth > maxNesting {
			b.refuse(node, "merges are nested too deeply", "do not merge a mapping into itself")
		} else if node = b.resolve(node); node != nil {
			b.mapping(node, into, set, depth+1)
		}
	}
}

func (b *binder) entry(key string, pair *ast.MappingValueNode, into reflect.Value) {
	if into.Kind() == reflect.Map {
		if into.IsNil() {
			into.Set(reflect.MakeMap(into.Type()))
		}
		value := reflect.New(into.Type().Elem()).Elem()
		b.words = false
		b.value(pair.Value, value)
		into.SetMapIndex(reflect.ValueOf(key), value)
		return
	}
	fields := keysOf(into)
	if field, ok := fields[key]; ok {
		b.words = slices.Contains(wordKeys, key)
		b.value(pair.Value, field)
		return
	}
	known := slices.Sorted(maps.Keys(fields))
	b.refuse(pair.Key, "unknown key "+text.Quote(key), suggest(key, known, "check its indentation; the keys at this level are "+strings.Join(known, ", ")))
}

// keysOf returns the fields of a struct by their YAML keys.
func keysOf(v reflect.Value) map[string]reflect.Value {
	return lo.MapValues(keyIndexes(v.Type()), func(index []int, _ string) reflect.Value { return v.FieldByIndex(index) })
}

func yamlKey(field reflect.StructField) string {
	key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
	return key
}

// indexes holds each type's answer, since reading its tags for every claim would be a third of a load.
var indexes sync.Map

func keyIndexes(t reflect.Type) map[string][]int {
	if known, ok := indexes.Load(t); ok {
		return known.(map[string][]int)
	}
	keys := map[string][]int{}
	for _, field := range reflect.VisibleFields(t) {
		if name := yamlKey(field); !field.Anonymous && name != "-" {
			keys[name] = field.Index
		}
	}
	indexes.Store(t, keys)
	return keys
}

// scalar returns the text of a plain value, as it is written.
func scalar(node ast.Node) (text string, ok bool) {
	switch n := node.(type) {
	case *ast.LiteralNode:
		return n.Value.Value, true
	case ast.ScalarNode:
		return n.GetToken().Value, true
	}
	return "", false
}

// setScalar returns what the value should have been, or "" if it fits.
func setScalar(node ast.Node, into reflect.Value) (want string) {
	text, ok := scalar(node)
	switch {
	case into.Type() == reflect.TypeFor[Duration]():
		d, err := time.ParseDuration(text)
		into.SetInt(int64(d))
		ok, want = err == nil && d > 0, "a duration, such as 30s or 5m"
	case into.CanInt():
		n, err := strconv.Atoi(text)
		into.SetInt(int64(n))
		ok, want = err == nil, "a whole number"
	case into.CanFloat():
		if into.Type() == reflect.TypeFor[Percent]() {
			text = strings.TrimSpace(strings.TrimSuffix(text, "%"))
		}
		n, err := strconv.ParseFloat(text, 64)
		into.SetFloat(n)
		ok, want = err == nil && !math.IsInf(n, 0) && !math.IsNaN(n), "a number"
	case into.Kind() == reflect.Bool:
		into.SetBool(strings.EqualFold(text, "true"))
		ok, want = into.Bool() || strings.EqualFold(text, "false"), "true or false"
	default:
		into.SetString(text)
		want = "text, in quotes if it starts with [ or {"
	}
	if ok {
		return ""
	}
	return want
}
