package evidence

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strconv"
	"time"
)

// Every line starts and ends with the same fields, so that it can be picked and verified without being decoded:
//
//	{"seq":7,"run":2,"event":"check.ran","time":"…", … ,"hash":"…"}
const (
	hashField = `,"hash":"`
	hashSize  = 2 * sha256.Size
	sealSize  = len(hashField) + hashSize + len(`"}`)
)

// A Record is one line of the log.
type Record struct {
	Seq   int    // its line number
	Run   int    // its run's id: the Seq of that run's first record; 0 outside a run
	Event string // its name

	line []byte
}

// Decode fills v with the record's fields.
func (r Record) Decode(v any) error {
	if err := json.Unmarshal(r.line, v); err != nil {
		return fmt.Errorf("record %d of the evidence log cannot be read (%w); upgrade recurve", r.Seq, err)
	}
	return nil
}

// Time is when the record was written.
func (r Record) Time() time.Time {
	_, rest, _ := bytes.Cut(r.line, []byte(`,"time":"`))
	stamp, _, _ := bytes.Cut(rest, []byte(`"`))
	t, _ := time.Parse(time.RFC3339, string(stamp))
	return t
}

// Hash vouches for the record and all before it.
func (r Record) Hash() string { return string(r.hash()) }

func (r Record) hash() []byte { return r.line[len(r.line)-hashSize-len(`"}`):][:hashSize] }

// follows reports whether the record's hash is that of the previous hash and its own content. It may use scratch.
func (r Record) follows(previous []byte, scratch *[]byte) bool {
	*scratch = append(append((*scratch)[:0], previous...), r.line[:len(r.line)-sealSize]...)
	sum := sha256.Sum256(*scratch)
	return bytes.Equal(hex.AppendEncode((*scratch)[:0], sum[:]), r.hash())
}

// seal makes the record that follows the previous hash. fields is a JSON object.
func seal(previous string, seq, run int, event string, at time.Time, fields []byte) Record {
	line := fmt.Appendf(nil, `{"seq":%d,"run":%d,"event":%q,"time":%q`, seq, run, event, at.UTC().Format("2006-01-02T15:04:05.000Z"))
	if inner := fields[1 : len(fields)-1]; len(inner) > 0 {
		line = append(append(line, ','), inner...)
	}
	sum := sha256.Sum256(append([]byte(previous), line...))
	return Record{seq, run, event, fmt.Appendf(line, `%s%x"}`, hashField, sum)}
}

// parse reads the fixed fields of a line. names holds one copy of each event's name.
func parse(line []byte, names map[string]string) (r Record, ok bool) {
	if len(line) < sealSize || !bytes.HasPrefix(line[len(line)-sealSize:], []byte(hashField)) || !bytes.HasSuffix(line, []byte(`"}`)) {
		return r, false
	}
	rest, ok := line, true
	field := func(prefix string, end byte) []byte {
		after, found := bytes.CutPrefix(rest, []byte(prefix))
		at := bytes.IndexByte(after, end)
		if ok = ok && found && at >= 0; !ok {
			return nil
		}
		rest = after[at:]
		return after[:at]
	}
	r.Seq, _ = strconv.Atoi(string(field(`{"seq":`, ',')))
	r.Run, _ = strconv.Atoi(string(field(`,"run":`, ',')))
	name := field(`,"event":"`, '"')
	if r.Event = names[string(name)]; r.Event == "" {
		r.Event = string(name)
		names[r.Event] = r.Event
	}
	r.line = line
	return r, ok
}
