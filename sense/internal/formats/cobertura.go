package formats

import "strings"

// A cobertura has a file for each class.
type cobertura struct {
	Coverage
	source []byte
	method []Line
}

func readCobertura(text string) (Coverage, error) {
	var c cobertura
	if err := walkXML(text, "Cobertura XML", []string{"coverage"}, &c); err != nil {
		return Coverage{}, err
	}
	return c.Coverage, nil
}

func (c *cobertura) enter(open []element) error {
	switch e := open[len(open)-1]; e.name() {
	case "project":
		return errorAt(e.line, "it is Clover's XML, not Cobertura's; have the tool write Cobertura or LCOV")
	case "class":
		if e.attr("filename") == "" {
			return errorAt(e.line, "this class has no filename")
		}
		c.Files = append(c.Files, File{Path: e.attr("filename")})
	case "method":
		c.method = nil
	case "line":
		number, isLine := lineNumber(e.attr("number"))
		yes, isCount := ran(e.attr("hits"))
		if !isLine || !isCount || len(c.Files) == 0 {
			return errorAt(e.line, "a line needs a class, a number and its hits")
		}
		file := &c.Files[len(c.Files)-1]
		file.Lines, c.method = append(file.Lines, Line{number, yes}), append(c.method, Line{number, yes})
	}
	return nil
}

func (c *cobertura) text(open []element, text []byte) {
	if open[len(open)-1].name() == "source" {
		c.source = append(c.source, text...)
	}
}

func (c *cobertura) leave(open []element) error {
	switch e := open[len(open)-1]; {
	case e.name() == "source":
		c.Roots, c.source = append(c.Roots, strings.TrimSpace(string(c.source))), nil
	case e.name() == "method" && len(c.method) > 0:
		file := &c.Files[len(c.Files)-1]
		file.Functions, c.method = append(file.Functions, spanning(e.attr("name"), c.method)), nil
	}
	return nil
}
