package formats

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/internal/text"
)

// An element is an open XML element.
type element struct {
	xml.StartElement
	line int
}

func (e element) name() string { return e.Name.Local }

func (e element) attr(name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// A visitor is shown a document as it is read. It gets the open elements, the innermost last.
type visitor interface {
	enter(open []element) error
	leave(open []element) error
	text(open []element, text []byte)
}

var (
	declaration = lazy.Regexp(`^\s*<\?xml\s[^>]*>`)
	declared    = lazy.Regexp(`encoding\s*=\s*["']([^"']*)`)
	controlCode = lazy.Regexp(`&#(0*([0-8]|1[124-9]|2\d|3[01])|x0*([0-8bcefBCEF]|1[[:xdigit:]]));`)
)

// decodeXML also drops control characters. XML forbids them, yet runners copy them from what tests print.
func decodeXML(report string) (string, error) {
	head, label := declaration().FindString(report), "utf-8"
	// A declaration that can be read is not in UTF-16, or no longer.
	if found := declared().FindStringSubmatch(head); found != nil && !strings.HasPrefix(strings.ToLower(found[1]), "utf-16") {
		label = found[1]
	}
	encoding, err := htmlindex.Get(label)
	if err != nil {
		return "", errorAt(1, "its encoding %s is unknown; have it written as UTF-8", text.Quote(label))
	}
	report, _ = encoding.NewDecoder().String(report[len(head):]) // it replaces what it cannot read
	return strings.Repeat("\n", strings.Count(head, "\n")) + strings.Map(func(r rune) rune {
		if r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF {
			return -1
		}
		return r
	}, controlCode().ReplaceAllString(report, "")), nil
}

// walkXML visits a whole document of the named format, which has one of the roots.
func walkXML(report, format string, roots []string, v visitor) error {
	report, err := decodeXML(report)
	if err != nil {
		return err
	}
	decoder := xml.NewDecoder(strings.NewReader(report))
	var open []element
	for rooted := false; err == nil; {
		var token xml.Token
		token, err = decoder.Token()
		line, _ := decoder.InputPos()
		switch t := token.(type) {
		case xml.StartElement:
			if open, rooted = append(open, element{t, line}), true; len(open) > MaxDepth {
				return errorAt(line, "its elements are nested more than %d deep", MaxDepth)
			} else if len(open) == 1 && !slices.Contains(roots, t.Name.Local) {
				return errorAt(line, "it is not %s: its root is %s, not <%s>", format, text.Quote(t.Name.Local), roots[0])
			}
			err = v.enter(open)
		case xml.EndElement:
			err, open = v.leave(open), open[:len(open)-1]
		case xml.CharData:
			if len(open) > 0 {
				v.text(open, t)
			}
		case nil:
			if errors.Is(err, io.EOF) && rooted {
				return nil
			}
			return xmlError(err, line)
		}
	}
	return err
}

func xmlError(err error, line int) error {
	syntax, _ := errors.AsType[*xml.SyntaxError](err)
	problem := cmp.Or(syntax, &xml.SyntaxError{Msg: err.Error()}).Msg
	if strings.Contains(problem, "EOF") {
		return errorAt(line, "it is cut off: the XML does not end")
	}
	return errorAt(line, "it is not well-formed XML: %s", clip(problem, MaxName))
}
