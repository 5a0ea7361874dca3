package admission

import (
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/yuin/goldmark/ast"

	"github.com/recurve-go/recurve/internal/lazy"
)

var (
	idColumn       = lazy.Regexp(`(?i)^(?:id|ref|key|req(?:uirement)?\.? ?(?:id|#))$`)
	numberColumn   = lazy.Regexp(`(?i)^(?:#|no\.?|nr\.?)$`)
	sentenceColumn = lazy.Regexp(`(?i)^(?:requirements?|assertions?|goals?|description|behaviou?r|criteri(?:on|a)|acceptance criteri(?:on|a)|rules?|statement|story|user story|task|text)$`)
)

// table makes a piece of each row.
func (r *reader) table(table ast.Node, context string) {
	header := r.cells(table.FirstChild())
	r.add(piece{passage: join(header...), kind: Heading})
	names := lo.Map(header, func(p passage, _ int) string { return plain(p.text) })
	for row := table.FirstChild().NextSibling(); row != nil; row = row.NextSibling() {
		r.add(rowPiece(names, r.cells(row), context))
	}
}

// cells keeps what a row has beyond its header's columns, which Markdown would drop.
func (r *reader) cells(row ast.Node) []passage {
	var cells []passage
	for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
		cells = append(cells, r.lines(cell))
	}
	if last := row.LastChild(); last != nil && last.Lines().Len() > 0 {
		start := last.Lines().At(0).Stop
		rest := r.source[start:]
		if end := strings.IndexAny(rest, "\r\n"); end >= 0 {
			rest = rest[:end]
		}
		if extra := strings.Trim(rest, "| \t\u00a0"); hasWords(extra) {
			start += strings.Index(rest, extra)
			cells = append(cells, excerpt(r.source, span{start, start + len(extra)}))
		}
	}
	return cells
}

// rowPiece takes the row's sentence, with the other cells as context. A row with no sentence is an example, and is read whole.
func rowPiece(names []string, cells []passage, context string) piece {
	p := piece{context: context}
	var filled []int
	for i, cell := range cells {
		name, value := lo.NthOrEmpty(names, i), strings.Trim(plain(cell.text), "`")
		switch {
		case value == "":
		case p.id == "" && idColumn().MatchString(name) && anyID().MatchString(value), i == 0 && numberedID().MatchString(value) && (numberColumn().MatchString(name) || strings.Contains(value, "-")):
			p.id = value
		default:
			filled = append(filled, i)
		}
	}
	if len(filled) == 0 {
		return piece{passage: join(cells...), kind: Background}
	}
	named := func(i, _ int) string {
		return strings.TrimPrefix(lo.NthOrEmpty(names, i)+": ", ": ") + plain(cells[i].text) + ";"
	}
	main := slices.IndexFunc(filled, func(i int) bool { return sentenceColumn().MatchString(lo.NthOrEmpty(names, i)) })
	if main >= 0 {
		p.passage = cells[filled[main]]
		p.context = oneLine(context + " " + strings.Join(lo.Map(slices.Delete(filled, main, main+1), named), " "))
		return p
	}
	last := filled[len(filled)-1]
	p.passage = cells[last]
	p.label = strings.Join(lo.Map(filled[:len(filled)-1], named), " ") + " " + strings.TrimPrefix(lo.NthOrEmpty(names, last)+": ", ": ")
	return p
}
