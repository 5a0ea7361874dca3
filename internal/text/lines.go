package text

import "bytes"

// Lines puts together the lines of output that comes in pieces. The zero value is ready for use.
type Lines struct{ partial []byte }

// Feed gives take each line that data completes, with its end. Where full says that a line has grown too long,
// take gets it as far as it has come. take must not keep the bytes.
func (l *Lines) Feed(data []byte, full func(partial []byte) bool, take func(line []byte)) {
	for piece := range bytes.Lines(data) {
		if l.partial = append(l.partial, piece...); piece[len(piece)-1] == '\n' || full(l.partial) {
			l.Flush(take)
		}
	}
}

// Flush gives take the line that has no end yet, if there is one.
func (l *Lines) Flush(take func(line []byte)) {
	if len(l.partial) > 0 {
		take(l.partial)
	}
	l.partial = l.partial[:0]
}

// Past is a bound for [Lines.Feed].
func Past(size int) func([]byte) bool {
	return func(partial []byte) bool { return len(partial) > size }
}
