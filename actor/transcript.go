package actor

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"time"

	"github.com/samber/lo"
	"github.com/tidwall/gjson"

	"github.com/recurve-go/recurve/internal/preset"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/world/job"
)

// How much of an error, and of the lines that no rule reads, is kept.
const maxError = 8 << 10

// A transcript is what a preset's rules have made of an agent's output so far. It has no clock, and its size is bounded.
type transcript struct {
	rules []rule

	meter   meter
	doing   string
	text    text.Excerpt
	trouble string // the last error that no work has followed
	reset   time.Time
	ended   bool
	stray   text.Excerpt // lines that are neither JSON nor any rule's: the program's own complaints
}

type rule struct {
	preset.Rule
	line *regexp.Regexp // nil in a rule for JSON
}

func newTranscript(p preset.Preset) (*transcript, error) {
	t := &transcript{meter: meter{price: p.Price}, text: text.Excerpt{Max: job.MaxOutput}, stray: text.Excerpt{Max: maxError}}
	for _, r := range p.Events {
		line, err := regexp.Compile(r.Line)
		if err != nil {
			return nil, err
		}
		t.rules = append(t.rules, rule{r, lo.Ternary(r.Line == "", nil, line)})
	}
	return t, nil
}

func (t *transcript) read(line []byte) {
	// A line that was too long to keep whole is no valid JSON, and still no complaint: it may quote anything.
	isEvent := bytes.HasPrefix(line, []byte(`{"`))
	raw := string(line)
	var event gjson.Result
	if isEvent && json.Valid(line) {
		event = gjson.Parse(raw)
	}
	known := isEvent
	for _, r := range t.rules {
		if fields, ok := r.match(event, raw); ok {
			known = true
			t.apply(r, fields)
		}
	}
	if !known {
		_, _ = t.stray.Write([]byte(raw + "\n"))
	}
}

// match returns the JSON that the rule's paths lead into.
func (r rule) match(event gjson.Result, line string) (gjson.Result, bool) {
	if r.line == nil {
		for path, want := range r.When {
			if got := event.Get(path); !got.Exists() || want != "*" && got.String() != want {
				return event, false
			}
		}
		return event, event.Exists()
	}
	groups := namedGroups(r.line, line)
	if groups == nil {
		return event, false
	}
	return gjson.ParseBytes(lo.Must(json.Marshal(groups))), true
}

func namedGroups(pattern *regexp.Regexp, text string) map[string]string {
	match := pattern.FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	groups := map[string]string{}
	for i, name := range pattern.SubexpNames() {
		if name != "" && match[i] != "" {
			groups[name] = match[i]
		}
	}
	return groups
}

func (t *transcript) apply(r rule, fields gjson.Result) {
	if r.OK {
		t.trouble, t.ended = "", false
	}
	t.ended = t.ended || r.End
	t.doing = lo.CoalesceOrEmpty(oneLine(words(fields, r.Doing...)), t.doing)
	if r.Text != "" {
		if !r.Append {
			t.text = text.Excerpt{Max: job.MaxOutput}
		}
		_, _ = t.text.Write([]byte(fields.Get(r.Text).String() + lo.Ternary(r.line != nil, "\n", "")))
	}
	if len(r.Error) > 0 {
		trouble := strings.TrimSpace(words(fields, r.Error...) + lo.Ternary(r.Append, "\n"+t.trouble, ""))
		t.trouble = lo.CoalesceOrEmpty(text.Shorten(trouble, maxError), t.trouble, "an error with no text")
	}
	if r.Reset != "" && fields.Get(r.Reset).Int() > 0 {
		t.reset = time.Unix(fields.Get(r.Reset).Int(), 0)
	}
	t.meter.count(r.Count, fields)
}

// words joins what is at the paths.
func words(fields gjson.Result, paths ...string) string {
	var all []string
	for _, path := range paths {
		for _, value := range fields.Get(path).Array() {
			all = append(all, value.String())
		}
	}
	return strings.Join(lo.Compact(all), " ")
}

// expectsEnd reports whether the agent marks the end of a turn.
func (t *transcript) expectsEnd() bool {
	return lo.SomeBy(t.rules, func(r rule) bool { return r.End })
}
