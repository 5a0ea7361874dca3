package web_test

import (
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/samber/lo"
)

// marks counts those of each kind in the chart.
const marks = `['commit', 'pivot', 'revert', 'refused', 'divergent'].map((kind) =>
	kind + ' ' + (document.querySelector('#chart .' + kind).getAttribute('d').split('M').length - 1))`

// TestPage follows a real run from before its start, and then settles and steers it.
func TestPage(t *testing.T) {
	r := newRig(t, "limiter")
	u := r.ui()
	b := r.open(u.link())
	b.shows("main", "No run yet")
	r.lacks(b.eval("location.href"), u.code)
	r.recurve(1, "run", "--let-sleep", "--yes", "--branch", "recurve/idle", "--agent", "true", "--patience", "1")
	b.shows("#verdict", "STOP-REVERT")
	b.until(marks, "commit 0,pivot 2,revert 1")
	r.recurve(2, "run", "--let-sleep", "--branch", "recurve/rate-limit")
	b.shows("#verdict", "HALT", "3 of 4", "git merge recurve/rate-limit")
	b.focus("#run")
	b.press(kb.End)
	b.shows("#verdict", "STOP-REVERT")
	b.press(kb.Home)
	b.shows("#verdict", "HALT")

	logged := r.log()
	b.overview()
	b.evidence()
	if r.log() != logged {
		t.Error("looking at the page wrote to the log")
	}
	b.workTree()
	b.looks()
	b.steer()

	b.do(chromedp.Reload())
	b.shows("main", "needs a new link")
	b.eval("location.hash = 'code=" + u.code + "'")
	b.shows("main", "This link has been used")
	u.pressEnter()
	b.eval("location.hash = 'code=" + u.code + "'")
	b.shows("#verdict", "HALT")
}

func (b tab) overview() {
	b.shows("#denied", "all tests pass", "it changed no file")
	b.shows(".question", "looks like a typo", `+	if got := Header(); got != "RateLimit-Remaining"`)
	b.has(b.eval(marks), "commit 2,pivot 1,revert 1,refused 1,divergent 1")
	b.do(chromedp.EmulateViewport(1000, 830))
	b.eval("document.activeElement.blur()")
	b.shoot("overview")

	b.focus("#chart")
	b.press(kb.Home + kb.ArrowRight + kb.ArrowRight)
	b.shows(".readout", "Cycle 2", "discarded", "PIVOT")
	b.press(kb.Enter)
	b.shows(".row .body", "limiter_test.go may not be changed", `+		t.Log("the fourth`)
	b.press("k" + kb.Enter)
	b.shows(".row .body", "on the branch", "+	return l.limit - l.used[client]", "it is part of the contract")
	b.shoot("candidates")
}

func (b tab) evidence() {
	b.press("3j" + kb.Enter)
	b.shows(".row .body", "TestHeader", `the header is "X-Left"`)
	b.shoot("claims")
	b.press("/after limit")
	b.until("document.querySelectorAll('.row').length + ' rows'", "1 rows")
	b.press(kb.Escape + "j" + kb.Enter)
	b.shows(".row .body", "and a sealed check", "Seen RED", "the owner")
	b.eval(`filter.value = '', filter.dispatchEvent(new Event('input'))`)

	b.press("4j" + kb.Enter)
	b.shows(".rows", "Limiter.Forget", "forget.go:4", "delete(l.used, client)")
	b.shoot("frontier")
	b.press("5")
	b.shows(".rows", "untried", "No square ends in 7.")
}

func (b tab) workTree() {
	b.click("#explore")
	b.shows(".rows", "SURVIVING", "survived 1")
	b.press("j" + kb.Enter)
	b.shows(".row .body", "KILLED", "4 squared ends in 6")
	b.shoot("conjectures")

	b.press("3")
	b.click("#add-claim")
	b.press("LIM-5\tIt is vetted.\t" + kb.ArrowDown + "\ttest -f vetted")
	b.press(kb.Enter)
	b.shows("#drafts", "LIM-5", "run: test -f vetted")
	b.shoot("draft")
	b.click("#add-LIM-5")
	b.shows(".row", "STALE", "LIM-5", "unapproved")
	b.shows("#claim-tools", "1 of them unapproved")
	b.click("#measure")
	b.shows(".row", "RED", "LIM-5")
	b.shoot("work-tree")
	b.press("4")
	b.shows("#frontier-card", "that no passing claim runs", "Limiter.Left")
	b.click("#scope-run")
}

// looks tries each tab in the dark and on a phone.
func (b tab) looks() {
	const background = "getComputedStyle(document.body).backgroundColor"
	b.press("1")
	light := b.eval(background)
	lo.Must(chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}}))
	b.lacks(b.eval(background), light)
	b.shoot("dark")
	b.click("#theme")
	b.has(b.eval(background), light)

	b.do(chromedp.EmulateViewport(360, 740))
	for _, key := range "54321" {
		b.press(string(key))
		b.has(b.eval("document.documentElement.scrollWidth <= innerWidth"), "true")
		b.shoot("phone-" + string(key))
	}
	b.do(chromedp.EmulateViewport(1100, 800))
}

func (b tab) steer() {
	b.focus("textarea")
	b.press("Yes, it is a typo.")
	b.background(b.command("run", "--let-sleep", "--resume", "--agent", "sleep 600"))
	b.shows("#verdict", "running", "works on")
	b.has(b.eval("document.activeElement.value"), "Yes, it is a typo.") // the updates took neither the focus nor the words
	b.click(".answer .primary")
	b.shows("#record", "approve: Yes, it is a typo.")
	b.has(b.log(), `"event":"question.answered"`)

	b.click("#pause")
	b.shows("#verdict", "then it pauses")
	b.click("#stop-menu button")
	b.shoot("running")
	b.click("#stop-now")
	b.shows("#verdict", "HALT", "you stopped it")
}
