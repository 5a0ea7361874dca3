// Package text takes words from users, agents and checks: it splits and shortens them, and makes them safe to show.
package text

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// Clean drops escape sequences and control characters, but for tabs and line ends.
func Clean(s string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return -1
		}
		return r
	}, ansi.Strip(strings.ToValidUTF8(s, "\uFFFD")))
}

// Line is [Clean] on one line.
func Line(s string) string { return strings.Join(strings.Fields(Clean(s)), " ") }

// Indent is [Clean] with every line moved right, so that none can pass for the text around it.
func Indent(s string, spaces int) string {
	pad := strings.Repeat(" ", spaces)
	return pad + strings.ReplaceAll(strings.TrimRight(Clean(s), "\n"), "\n", "\n"+pad)
}

// Count writes a number with its noun.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// List joins the first few items and counts the rest.
func List(items []string, most int) string {
	if len(items) <= most {
		return Line(strings.Join(items, ", "))
	}
	return fmt.Sprintf("%s and %d more", Line(strings.Join(items[:most], ", ")), len(items)-most)
}

// Quote shows the start of a value that is at fault, with its spaces and control characters.
func Quote(s string) string {
	const longest = 120
	if start := fmt.Sprintf("%.*s", longest, s); len(start) < len(s) {
		s = start + "…"
	}
	return strconv.Quote(s)
}

// Word quotes s for a shell, if it needs that.
func Word(s string) string {
	if s != "" && strings.Trim(s, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./-") == "" {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}
