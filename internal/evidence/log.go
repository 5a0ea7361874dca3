// Package evidence keeps the log of what was measured and decided: append-only,
// hash-chained JSON Lines. docs/evidence.md describes the format.
package evidence

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/gofrs/flock"
)

// Format is the version of the log that this recurve writes. It opens all up to it.
const Format = 1

// A Log is the evidence of one repository. Any number of processes may use it at once.
type Log struct {
	dir string
	// Secrets are redacted from what is appended, as are those of a well-known form.
	Secrets []*regexp.Regexp
}

// Open returns the log in a repository's common git folder. It touches no file.
func Open(commonDir string) Log { return Log{dir: filepath.Join(commonDir, "recurve", "evidence")} }

// Path names the log's file.
func (l Log) Path() string { return filepath.Join(l.dir, "log.jsonl") }

// A Position is the end of a record. The log's last is kept beside it, since a chain does not show that it was cut.
type Position struct {
	Format int    `json:"format"`
	Seq    int    `json:"seq"`
	Size   int64  `json:"size"`
	Hash   string `json:"hash"`
}

func (p Position) after(r Record) Position {
	return Position{Format, r.Seq, p.Size + int64(len(r.line)) + 1, r.Hash()}
}

func (l Log) headPath() string { return filepath.Join(l.dir, "head") }

// head returns the zero Position if there is none that can be read.
func (l Log) head() (p Position, err error) {
	data, err := os.ReadFile(l.headPath())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return p, err
	}
	if json.Unmarshal(data, &p) != nil {
		return Position{}, nil
	}
	return p, l.requireKnown(p.Format)
}

func (l Log) requireKnown(format int) error {
	if format > Format {
		return fmt.Errorf("%s has format %d, and this recurve reads up to %d; upgrade recurve", l.Path(), format, Format)
	}
	return nil
}

// setHead overwrites in place and at a fixed size, which a full disk allows.
func (l Log) setHead(p Position) error {
	data, _ := json.Marshal(p)
	file, err := os.OpenFile(l.headPath(), os.O_WRONLY|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	if _, err = file.Write(fmt.Appendf(nil, "%-159s\n", data)); err == nil && p.Seq == 0 {
		err = file.Sync() // later it may lag behind the log, but it must exist
	}
	return errors.Join(err, file.Close())
}

func (l Log) locked(take func(*flock.Flock) error, do func() error) error {
	lock := flock.New(l.dir+".lock", flock.SetPermissions(0o644))
	if err := take(lock); err != nil {
		return err
	}
	return errors.Join(do(), lock.Unlock())
}

// An Entry is a record to be. Fields is a struct or a map with none of the keys seq, run, time and hash.
type Entry struct {
	Event  string
	Fields any
}

// Append adds records to a run, or to none with 0, and returns once they are on disk.
// A [RunStarted] begins a new run, whose id is the Seq of that record. A damaged log takes nothing.
func (l Log) Append(run int, entries ...Entry) (end Position, err error) {
	err = os.MkdirAll(filepath.Dir(l.dir), 0o755)
	if err == nil {
		err = l.locked((*flock.Flock).Lock, func() (err error) { end, err = l.append(run, entries); return err })
	}
	if _, damaged := errors.AsType[*Damage](err); err != nil && !damaged {
		err = fmt.Errorf("cannot write the evidence log: %w", err)
	}
	return end, err
}

func (l Log) append(run int, entries []Entry) (Position, error) {
	if err := os.MkdirAll(l.dir, 0o755); err != nil {
		return Position{}, err
	}
	file, err := os.OpenFile(l.Path(), os.O_RDWR|os.O_CREATE, 0o644)
	if err != nil {
		return Position{}, err
	}
	defer file.Close()
	start, torn, err := l.end(file)
	if err != nil {
		return start, err
	}
	var own []Entry
	if start.Seq == 0 && (len(entries) == 0 || entries[0].Event != LogOpened) {
		own = append(own, Entry{LogOpened, Opened{Format: Format}})
	}
	if torn > 0 {
		own = append(own, Entry{LogMended, Mended{torn}})
	}
	var lines []byte
	end, now := start, time.Now()
	for i, e := range append(own, entries...) {
		fields, err := encode(e.Fields, l.Secrets)
		if err != nil {
			return start, err
		}
		of := 0
		if e.Event == RunStarted {
			run = end.Seq + 1
		}
		if i >= len(own) {
			of = run
		}
		r := seal(end.Hash, end.Seq+1, of, e.Event, now, fields)
		lines, end = append(append(lines, r.line...), '\n'), end.after(r)
	}
	if _, err = file.WriteAt(lines, start.Size); err == nil {
		err = file.Sync()
	}
	if err != nil {
		return start, errors.Join(err, file.Truncate(start.Size))
	}
	return end, l.setHead(end)
}

// end finds where the next record goes, and cuts off a torn line. It reads the log only if the head does not match it.
func (l Log) end(file *os.File) (end Position, torn int, err error) {
	if end, err = l.head(); err != nil {
		return end, 0, err
	}
	tail := make([]byte, hashSize+len("\"}\n")+1) // one byte more than there should be
	if n, _ := file.ReadAt(tail, end.Size-int64(len(tail)-1)); bytes.Equal(tail[:n], []byte(end.Hash+"\"}\n")) {
		return end, 0, nil
	}
	h, err := l.read()
	if err != nil {
		return end, 0, err
	}
	if h.Damage != nil {
		return end, 0, h.Damage
	}
	if err := l.setHead(h.End); err != nil {
		return end, 0, err
	}
	return h.End, h.Torn, file.Truncate(h.End.Size)
}

// SetAside moves the log to a folder beside it, and starts a new one that says where and why.
func (l Log) SetAside(why string) (folder string, err error) {
	folder = l.dir + time.Now().UTC().Format("-20060102-150405.000")
	return folder, l.locked((*flock.Flock).Lock, func() error {
		if err := os.Rename(l.dir, folder); err != nil {
			return err
		}
		_, err := l.append(0, []Entry{{LogOpened, Opened{Format, filepath.Base(folder), why}}})
		return err
	})
}
