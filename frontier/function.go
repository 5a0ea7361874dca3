package frontier

// A Function is where a point is written, in any language. A [Trace] indexes a list of them.
type Function struct {
	ID, File  string
	Line, End int
	Body      string // a hash that ignores comments and layout
}
