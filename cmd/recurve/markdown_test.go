package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/samber/lo"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// root is the repository's, from this package's folder.
const root = "../.."

// A page is what the tests need of a Markdown file.
type page struct {
	blocks   map[string][]passage // by language
	spans    []passage            // of code
	links    []passage
	headings []passage
}

type passage struct {
	text  string
	place string // file:line
}

// pageNames lists the manual, from the root.
func pageNames() []string {
	docs := lo.Map(lo.Must(filepath.Glob(root+"/docs/*.md")), func(name string, _ int) string { return "docs/" + filepath.Base(name) })
	return append(docs, "README.md", "CHANGELOG.md")
}

func readPage(name string) page {
	source := lo.Must(os.ReadFile(filepath.Join(root, name)))
	p, offset := page{blocks: map[string][]passage{}}, 0
	here := func(text string) passage {
		return passage{text, fmt.Sprintf("%s:%d", name, 1+bytes.Count(source[:offset], []byte("\n")))}
	}
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	lo.Must0(ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		offset = max(offset, node.Pos())
		switch node := node.(type) {
		case *ast.FencedCodeBlock:
			language := string(node.Language(source))
			p.blocks[language] = append(p.blocks[language], here(string(node.Lines().Value(source))))
		case *ast.CodeSpan:
			p.spans = append(p.spans, here(plainText(node, source)))
		case *ast.Link:
			p.links = append(p.links, here(string(node.Destination)))
		case *ast.Image:
			p.links = append(p.links, here(string(node.Destination)))
		case *ast.Heading:
			p.headings = append(p.headings, here(plainText(node, source)))
		}
		return ast.WalkContinue, nil
	}))
	return p
}

func plainText(node ast.Node, source []byte) string {
	if leaf, ok := node.(*ast.Text); ok {
		return string(leaf.Value(source))
	}
	var all strings.Builder
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		all.WriteString(plainText(child, source))
	}
	return all.String()
}
