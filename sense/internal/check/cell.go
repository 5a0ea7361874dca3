package check

import (
	"math/big"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/samber/lo"
	"golang.org/x/text/unicode/norm"

	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/internal/text"
)

// A cell is a value that a claim names. It is compared as a number if it is one, so that 2.50 is 2.5. A code such as 007 is not.
type cell struct {
	text, folded string
	number       *big.Rat
	date         bool
}

var (
	isoDate = lazy.Regexp(`^\d{4}-\d\d-\d\d$`)
	grouped = lazy.Regexp(`^-?\d+([,' \x{a0}\x{202f}]\d+)+(\.\d+)?$|^-?[\d.]+,\d+$`)
)

func newCell(written string) cell {
	s := norm.NFC.String(strings.TrimSpace(written))
	return cell{s, fold(s), quantity(s), isoDate().MatchString(s)}
}

func quantity(s string) *big.Rat {
	if strings.HasPrefix(s, "+") || len(s) > 1 && s[0] == '0' && '0' <= s[1] && s[1] <= '9' {
		return nil
	}
	n, _ := number(s)
	return n
}

func (c cell) equals(s string) bool {
	if c.number == nil {
		return c.text == norm.NFC.String(s)
	}
	other := quantity(s)
	return other != nil && other.Cmp(c.number) == 0
}

// mayMean reports whether a value that is not equal could be this one, spelled another way.
func (c cell) mayMean(s string) bool {
	switch {
	case s == "":
		return false
	case c.text == "":
		return slices.Contains(nothing, strings.ToLower(s)) || fold(s) == ""
	case truth(c.text) != "" && truth(c.text) == truth(s):
		return true
	case c.number != nil:
		return grouped().MatchString(s) || s[0] == '+' && c.equals(s[1:])
	case c.date:
		return !isoDate().MatchString(s)
	}
	// Text in another encoding has lost just the letters that are not ASCII.
	return strings.EqualFold(c.folded, fold(s)) || strings.ContainsRune(s, utf8.RuneError) && ascii(s) == ascii(c.text)
}

// nothing lists what programs write in place of a missing value.
var nothing = []string{"null", "nan", "none", "nil", "<nil>", "n/a", "undefined", `\n`}

// truth gives one spelling to a boolean, which SQLite stores as a number; or "".
func truth(s string) string {
	switch {
	case s == "1" || strings.EqualFold(s, "true"):
		return "true"
	case s == "0" || strings.EqualFold(s, "false"):
		return "false"
	}
	return ""
}

func fold(s string) string {
	if strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' }) || strings.Contains(s, "  ") {
		s = text.Line(strings.Map(visible, norm.NFKC.String(s)))
	}
	return strings.TrimRight(s, ".")
}

// visible drops what takes no room, such as a zero-width space.
func visible(r rune) rune { return lo.Ternary(unicode.Is(unicode.Cf, r), -1, r) }

func ascii(s string) string {
	return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }), "")
}

// match compares a row's first cells with those that are wanted. If only doubtful spellings differ, doubt is one of them, and else -1.
func match(wanted []cell, cells []string) (equal bool, doubt int) {
	doubt = -1
	for i, want := range wanted {
		if want.equals(cells[i]) {
			continue
		}
		if doubt = i; !want.mayMean(cells[i]) {
			return false, -1
		}
	}
	return doubt < 0, doubt
}
