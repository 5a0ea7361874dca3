package text

import "fmt"

// An Excerpt is a writer that keeps the start and the end of what it is given.
type Excerpt struct {
	Max        int
	head, tail []byte
	total      int
}

// Write takes all of p, and never fails.
func (e *Excerpt) Write(p []byte) (int, error) {
	half := e.Max / 2
	e.total += len(p)
	room := min(half-len(e.head), len(p))
	e.head = append(e.head, p[:room]...)
	e.tail = append(e.tail, p[room:]...)
	if len(e.tail) > e.Max {
		e.tail = e.tail[:copy(e.tail, e.tail[len(e.tail)-half:])]
	}
	return len(p), nil
}

// String joins the start and the end, and says how much was cut between them.
func (e *Excerpt) String() string {
	tail := e.tail[max(0, len(e.tail)-e.Max/2):]
	if cut := e.total - len(e.head) - len(tail); cut > 0 {
		return fmt.Sprintf("%s\n[… %d bytes cut …]\n%s", e.head, cut, tail)
	}
	return string(e.head) + string(tail)
}

// Shorten keeps the start and the end of text, about limit bytes in all.
func Shorten(text string, limit int) string {
	e := Excerpt{Max: limit}
	_, _ = e.Write([]byte(text))
	return e.String()
}
