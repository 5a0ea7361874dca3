package admission

import (
	"fmt"
	"strings"

	"github.com/samber/lo"
)

// ParseReply reads what the owner typed: an answer, `background`, or `skip` or nothing.
func ParseReply(text string) Reply {
	switch strings.ToLower(strings.Trim(text, " \t\r\n/:[].")) {
	case "", "s", "skip":
		return Reply{}
	case "b", "background":
		return Reply{Background: true}
	}
	return Reply{Answer: oneLine(text)}
}

// Replies reads a file with an `ID: reply` on each line, and comments after #. Its error is an [*Error].
func (g *Goal) Replies(data []byte) (map[string]Reply, error) {
	text, err := decode(data)
	if err != nil {
		return nil, err
	}
	known := lo.KeyBy(g.Assertions, func(a Assertion) string { return a.ID })
	replies := map[string]Reply{}
	for i, line := range lineEnd().Split(string(text), -1) {
		if line = strings.TrimPrefix(oneLine(line), "- "); line == "" || line[0] == '#' {
			continue
		}
		id, said, ok := strings.Cut(line, ":")
		switch id, reply := strings.TrimSpace(id), ParseReply(said); {
		case !ok || !anyID().MatchString(id):
			return nil, &Error{i + 1, "this line is no answer", "write each on one line, as in `A-1f59fa: a search takes over 300 ms`"}
		case lo.HasKey(replies, id):
			return nil, &Error{i + 1, id + " is answered twice", "keep one of the two"}
		case lo.HasKey(known, id):
			replies[id] = reply
		case !reply.Background: // once marked, it is no longer an assertion, and the file may be used again
			return nil, &Error{i + 1, fmt.Sprintf("the goal has no assertion %q", id), "take the id from the worklist"}
		}
	}
	return replies, nil
}
