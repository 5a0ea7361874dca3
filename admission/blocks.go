package admission

import (
	"strings"

	"github.com/samber/lo"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	table "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/recurve-go/recurve/internal/lazy"
)

// A piece is a sentence, an item, a row or an aside, before it is classified.
type piece struct {
	passage
	kind    Kind   // empty if it may be an assertion
	id      string // of a row
	label   string // the cells of a row that come before the passage
	context string
	section section
}

// A reader walks the blocks of a document.
type reader struct {
	source   string
	pieces   []piece
	headings []heading // those that enclose the place being read
}

type heading struct {
	level   int
	section section
}

var (
	frontMatter = lazy.Regexp(`\A---[ \r]*\n(?:[a-z][\w-]*:.*\n(?:[ \t].*\n)*)+---[ \r]*(?:\n|\z)`)
	markup      = lazy.Regexp(`(?s)<!--.*?(?:-->|\z)|</?[a-zA-Z][^<>]*>`)
	comment     = lazy.Regexp(`^<(?:!--|/?[a-zA-Z][^<>]*>$)`)
)

// readBlocks leaves inline Markdown unparsed, so that `__init__.py` and <name> stay as they were typed.
func readBlocks(source string) []piece {
	r := reader{source: source}
	// What the parser gets has the length of the source, so that positions agree.
	data := []byte(strings.ReplaceAll(source, "\u00a0", "  "))
	for i, b := range data {
		if b == '\r' && !strings.HasPrefix(source[i:], "\r\n") {
			data[i] = '\n'
		}
	}
	front := len(frontMatter().Find(data))
	r.add(piece{passage: excerpt(source, span{0, front}), kind: Comment})
	copy(data, strings.Repeat("\n", front))
	blocks := parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithParagraphTransformers(util.Prioritized(extension.NewTableParagraphTransformer(), 200)))
	r.children(blocks.Parse(text.NewReader(data)), "")
	return r.pieces
}

func (r *reader) add(p piece) {
	if p.text != "" {
		p.section = lo.LastOrEmpty(r.headings).section
		r.pieces = append(r.pieces, p)
	}
}

func (r *reader) lines(node ast.Node) passage {
	segments := node.Lines().Sliced(0, node.Lines().Len())
	if html, ok := node.(*ast.HTMLBlock); ok && html.HasClosure() {
		segments = append(segments, html.ClosureLine)
	}
	return excerpt(r.source, lo.Map(segments, func(s text.Segment, _ int) span { return span{s.Start, s.Stop} })...)
}

// children reads the blocks in a node. context is the lead-in that they are under.
func (r *reader) children(parent ast.Node, context string) {
	inner := context
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		own := inner
		inner = context
		switch n := node.(type) {
		case *ast.Heading:
			r.heading(n.Level, r.lines(n))
		case *ast.Paragraph, *ast.TextBlock:
			inner = r.paragraph(node, context)
		case *ast.CodeBlock, *ast.FencedCodeBlock:
			r.code(node, context)
		case *ast.HTMLBlock:
			r.html(r.lines(n), context)
		case *table.Table:
			r.table(n, own)
		default:
			r.children(node, own)
		}
	}
}

func (r *reader) heading(level int, title passage) {
	r.add(piece{passage: title, kind: Heading})
	r.headings = lo.DropRightWhile(r.headings, func(h heading) bool { return h.level >= level })
	r.headings = append(r.headings, heading{level, sectionOf(title.text, lo.LastOrEmpty(r.headings).section)})
}

// paragraph returns the context of the list or table after it.
func (r *reader) paragraph(node ast.Node, context string) string {
	isItem := node.Parent().Kind() == ast.KindListItem && node.PreviousSibling() == nil
	parts := statements(r.lines(node), isItem)
	next := node.NextSibling()
	if next == nil || next.Kind() != ast.KindList && next.Kind() != table.KindTable || len(parts) == 0 || !leadsIn(parts[len(parts)-1].text, isItem) {
		r.prose(parts, context)
		return context
	}
	lead := parts[len(parts)-1]
	r.prose(parts[:len(parts)-1], context)
	r.add(piece{passage: lead, kind: LeadIn})
	return strings.TrimSpace(context + " " + strings.TrimSuffix(plain(lead.text), ":") + ":")
}

func (r *reader) prose(parts []passage, context string) {
	for _, part := range parts {
		r.add(piece{passage: part, context: context})
	}
}

// code also meets scenarios, and lists that were only indented too far.
func (r *reader) code(node ast.Node, context string) {
	body := r.lines(node)
	fenced, isFenced := node.(*ast.FencedCodeBlock)
	var info passage
	if isFenced && fenced.Info != nil {
		info = excerpt(r.source, span{fenced.Info.Segment.Start, fenced.Info.Segment.Stop})
	}
	if isScenario(body.text) || !isFenced && isIndentedProse(body.text) {
		r.add(piece{passage: info, kind: Code})
		r.prose(statements(body, false), context)
		return
	}
	r.add(piece{passage: join(info, body), kind: Code})
}

// html reads the text between the tags.
func (r *reader) html(block passage, context string) {
	for _, part := range block.split(lo.Flatten(markup().FindAllStringIndex(block.text, -1))) {
		if comment().MatchString(part.text) {
			r.add(piece{passage: part, kind: Comment})
		} else {
			r.prose(statements(part, false), context)
		}
	}
}
