package gotest

import (
	"path/filepath"
	"strconv"
	"strings"

	"github.com/recurve-go/recurve/internal/frontier/golang"
	"github.com/recurve-go/recurve/internal/lazy"
)

// A diagnostic is one complaint of the compiler, with its indented notes.
type diagnostic struct {
	file string // from the tree's root
	at   golang.Position
	text string
}

var diagnosticLine = lazy.Regexp(`^(\s*)(?:vet: )?(\S.*?\.go):(\d+)(?::(\d+))?(.*)`)

// paddedPlace is the line of a declaration in a package that split/ has padded. Only the file's name before it is true.
var paddedPlace = lazy.Regexp(`:\d+:\d+\[[^]]*\.steady\.go:\d+:\d+]`)

// diagnose reads what the go command printed in a module. It returns the text
// with every path from the tree's root, and the complaints that have a place.
func (p *Project) diagnose(m *Module, output string) (text string, found []diagnostic) {
	var all strings.Builder
	for line := range strings.Lines(paddedPlace().ReplaceAllString(output, "")) {
		if strings.HasPrefix(line, "#") || strings.HasPrefix(line, "FAIL\t") {
			continue
		}
		if match := diagnosticLine().FindStringSubmatch(line); match != nil {
			d := diagnostic{file: p.treePath(m, match[2])}
			d.at.Line, _ = strconv.Atoi(match[3])
			d.at.Column, _ = strconv.Atoi(match[4])
			line = match[1] + d.file + line[strings.Index(line, match[2])+len(match[2]):]
			if match[1] == "" {
				found = append(found, d)
			}
		}
		if all.WriteString(line); len(found) > 0 {
			found[len(found)-1].text += line
		}
	}
	return all.String(), found
}

func (p *Project) treePath(m *Module, printed string) string {
	if _, name, ok := strings.Cut(printed, overlayMark+"/"); ok {
		return name
	}
	if !filepath.IsAbs(printed) {
		printed = filepath.Join(p.bench.Root(), m.Dir, printed)
	}
	if name, ok := p.inTree(printed); ok {
		return name
	}
	return printed
}
