package golang

import (
	"crypto/sha256"
	"encoding/hex"
	"go/scanner"
	"go/token"
)

// hash is long enough that an agent cannot find a second body for a deferred one.
func hash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:10])
}

// hashTokens gives the same hash however the source is commented or laid out.
// Deferrals and the ledger store it, so it must not change between releases.
func hashTokens(src []byte) string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(src)), src, nil, 0)
	words := make([]byte, 0, len(src))
	var pending string // a separator, which means nothing before a closing bracket
	for {
		_, tok, text := s.Scan()
		switch tok {
		case token.EOF:
			return hash(words)
		case token.SEMICOLON, token.COMMA:
			pending += tok.String()
			continue
		case token.RBRACE, token.RPAREN, token.RBRACK:
			pending = ""
		}
		if text == "" {
			text = tok.String()
		}
		words, pending = append(append(append(words, pending...), text...), 0), ""
	}
}
