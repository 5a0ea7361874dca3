package evidence

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
	"github.com/samber/lo"
)

// A History is a log that has been read and verified.
type History struct {
	Records Records  // those before any damage
	End     Position // of the last of them
	Torn    int      // the bytes of a last line that a crash left unfinished; the next append drops them
	Damage  *Damage  // nil if the log is as it was written
}

// A Damage is the first line at which a log is not as it was written.
type Damage struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Problem string `json:"problem"`
}

func (d *Damage) Error() string {
	return fmt.Sprintf("%s:%d: %s; restore the log, or start a new run, which sets it aside", d.File, d.Line, d.Problem)
}

// Read verifies the whole log, and decodes none of it. A repository with no log has an empty history.
func (l Log) Read() (h History, err error) {
	if _, err := os.Stat(l.dir); errors.Is(err, fs.ErrNotExist) {
		return h, nil
	}
	err = l.locked((*flock.Flock).RLock, func() (err error) { h, err = l.read(); return err })
	return h, err
}

func (l Log) read() (History, error) {
	head, err := l.head()
	if err != nil {
		return History{}, err
	}
	data, err := os.ReadFile(l.Path())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return History{}, err
	}
	h := l.verify(Position{Format: Format}, data)
	var opened Opened
	if len(h.Records) > 0 && h.Records[0].Decode(&opened) == nil && opened.Format > Format {
		return History{}, l.requireKnown(opened.Format)
	}
	switch lost := head.Seq - h.End.Seq; {
	case h.Damage != nil:
	case head.Format == 0 && len(data) > 0:
		h.Damage = &Damage{l.Path(), h.End.Seq + 1, "the file " + filepath.Base(l.headPath()) + " beside it is gone or unreadable, so lines may have been cut"}
	case lost > 1 || lost == 1 && h.Torn == 0:
		h.Damage = &Damage{l.Path(), h.End.Seq + 1, fmt.Sprintf("the log is cut: it had %d lines", head.Seq)}
	case lost <= 0 && head.Seq > 0 && h.Records[head.Seq-1].Hash() != head.Hash:
		h = History{Damage: &Damage{l.Path(), 1, "the log was rewritten: its chain does not lead to the hash that was kept beside it"}}
	}
	return h, nil
}

// Since returns what has been appended after a position. That costs one small read if it is nothing.
func (l Log) Since(from Position) (h History, err error) {
	h.End = from
	if head, err := l.head(); err != nil || head == from {
		return h, err
	}
	err = l.locked((*flock.Flock).RLock, func() error {
		file, err := os.Open(l.Path())
		if err != nil {
			return err
		}
		defer file.Close()
		info, err := file.Stat()
		if err != nil {
			return err
		}
		data := make([]byte, max(0, info.Size()-from.Size))
		_, err = file.ReadAt(data, from.Size)
		h = l.verify(from, data)
		return err
	})
	return h, err
}

// verify reads the lines that follow a position.
func (l Log) verify(from Position, data []byte) History {
	whole := data[:bytes.LastIndexByte(data, '\n')+1]
	h := History{Records: make(Records, 0, bytes.Count(whole, []byte("\n"))), End: from, Torn: len(data) - len(whole)}
	problem, names := "", map[string]string{}
	for line := range bytes.Lines(whole) {
		r, ok := parse(line[:len(line)-1], names)
		if !ok {
			problem = "this line is no record"
		} else if r.Seq != from.Seq+len(h.Records)+1 {
			problem = fmt.Sprintf("this is record %d, so lines were moved, added or removed", r.Seq)
		}
		if problem != "" {
			break
		}
		h.Records = append(h.Records, r)
	}
	if sound := chained(from.Hash, h.Records); sound < len(h.Records) {
		h.Records, problem = h.Records[:sound], "this line was edited: it does not match its hash"
	}
	if problem != "" {
		h.Damage = &Damage{l.Path(), from.Seq + len(h.Records) + 1, problem}
	}
	if last, ok := lo.Last(h.Records); ok {
		h.End = Position{Format, last.Seq, from.Size + int64(lo.SumBy(h.Records, func(r Record) int { return len(r.line) + 1 })), last.Hash()}
	}
	return h
}

// chained counts the records before the first wrong hash. Each link can be checked alone, so all cores take part.
func chained(first string, records Records) int {
	return slices.Min(inParts(len(records), func(from, to int) int {
		var scratch []byte
		for i := from; i < to; i++ {
			previous := []byte(first)
			if i > 0 {
				previous = records[i-1].hash()
			}
			if !records[i].follows(previous, &scratch) {
				return i
			}
		}
		return len(records)
	}))
}
