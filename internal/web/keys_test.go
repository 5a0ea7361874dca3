package web

import (
	"testing"
	"time"
)

func TestCodeExpires(t *testing.T) {
	var k keys
	start := time.Now()
	code := k.newCode(start)
	if _, ok := k.trade(code, start.Add(LinkLife+time.Second)); ok {
		t.Error("an old code was traded")
	}
	if token, ok := k.trade(code, start.Add(LinkLife-time.Second)); !ok || !k.admit(token) {
		t.Error("a code was refused in its time")
	}
}
