// Package table reads CSV, JSON Lines and SQLite files a row at a time, for `data` checks.
package table

import (
	"bufio"
	"bytes"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/recurve-go/recurve/sense/internal/check"
)

// maxRow is the most bytes that one row, or one value of a database, may have.
const maxRow = 16 << 20

// openText makes UTF-8 of a file, and shows its first lines without using them up.
func openText(r io.Reader) (text *bufio.Reader, start []byte, err error) {
	const firstLines = 256 << 10
	text = bufio.NewReaderSize(transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder())), firstLines)
	start, _ = text.Peek(firstLines)
	return text, start, notText(start)
}

// notText says why the start of a file is no table in text; or nil.
func notText(start []byte) error {
	switch {
	case bytes.HasPrefix(start, []byte(check.PointerStart)):
		return check.Fault{Problem: "it is kept in Git LFS, so git does not have its content; give the check a `run`, which reads the checked-out file"}
	case bytes.IndexByte(start, 0) >= 0:
		return check.Fault{Problem: "it is not text; save it as UTF-8, uncompressed"}
	}
	return nil
}

// A rationed reader fails once it has given more than a row can hold, so that an unclosed quote cannot fill memory.
type rationed struct {
	io.Reader
	spent int
}

var errLongRow = fmt.Errorf("a row is longer than %d MiB; look for a quote that is not closed", maxRow>>20)

func (r *rationed) Read(p []byte) (int, error) {
	if r.spent > maxRow {
		return 0, errLongRow
	}
	n, err := r.Reader.Read(p)
	r.spent += n
	return n, err
}
