package web

import (
	"crypto/rand"
	"crypto/subtle"
	"sync"
	"time"
)

// LinkLife is how long a link may wait to be opened.
const LinkLife = 5 * time.Minute

// keys decide who is the owner. A link ends up in a browser's history and on command lines, so its code
// is good once, and only to get the token. The token is never anywhere but in this memory and the page's.
type keys struct {
	mu      sync.Mutex
	code    string
	expires time.Time
	token   string
}

// newCode voids the last code and its token.
func (k *keys) newCode(now time.Time) string {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.code, k.expires, k.token = rand.Text(), now.Add(LinkLife).Round(0), "" // by the wall clock, which goes on while the machine sleeps
	return k.code
}

// trade changes nothing for a wrong code, so that guessing cannot lock the owner out.
func (k *keys) trade(code string, now time.Time) (token string, ok bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if !same(code, k.code) || now.After(k.expires) {
		return "", false
	}
	k.code, k.token = "", rand.Text()
	return k.token, true
}

func (k *keys) admit(token string) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	return same(token, k.token)
}

func same(given, secret string) bool {
	return secret != "" && subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1
}
