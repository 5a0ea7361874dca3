package web_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/browser"
)

var shots = flag.String("shots", "", "write screenshots into this `folder`")

// A tab fails its test on any exception, and on anything that the page's policy had to stop.
type tab struct {
	*rig
	ctx  context.Context
	quit func()
}

func (r *rig) open(address string) tab {
	ctx, quit, err := browser.Start(context.Background(), filepath.Join(r.home, "browser"))
	if errors.Is(err, browser.ErrMissing) {
		r.Skip(err)
	}
	lo.Must0(err)
	var listening sync.WaitGroup
	console := chromedp.Console(ctx)
	listening.Go(func() {
		for message, err := range console {
			if err != nil {
				return
			}
			if (message.Type == chromedp.ConsoleException || message.Type == chromedp.ConsoleError) && !strings.HasPrefix(message.Text, "Failed to load resource") {
				r.Error("the console says:", message.Text)
			}
		}
	})
	b := tab{r, ctx, sync.OnceFunc(func() { quit(); listening.Wait() })}
	r.Cleanup(b.quit)
	b.do(chromedp.Navigate(address))
	return b
}

const patience = 2 * time.Minute

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		b.Fatal(err)
	}
}

func (b tab) eval(expression string) string {
	b.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	if err != nil {
		b.Fatal(expression, err)
	}
	return value
}

// until waits for an expression to hold each of the texts.
func (b tab) until(expression string, texts ...string) {
	b.Helper()
	for end := time.Now().Add(patience); ; time.Sleep(30 * time.Millisecond) {
		if value := b.eval(expression); lo.EveryBy(texts, func(text string) bool { return strings.Contains(value, text) }) {
			return
		} else if time.Now().After(end) {
			b.Fatalf("%s is %q, want %q in it. The page says:\n%s", expression, value, texts, b.eval("document.body.innerText"))
		}
	}
}

func element(selector string) string { return fmt.Sprintf("document.querySelector(%q)", selector) }

func (b tab) shows(selector string, texts ...string) {
	b.Helper()
	b.until(element(selector)+"?.textContent", texts...)
}

func (b tab) click(selector string) { b.Helper(); b.do(chromedp.Click(chromedp.CSS(selector))) }

// press sends each character with its key, as a keyboard does, so that the page can keep it from being typed.
func (b tab) press(keys string) {
	for _, key := range keys {
		events := kb.Encode(key)
		down, up := *events[0], *events[len(events)-1]
		down.Text = events[1].Text
		lo.Must(chromedp.Call(b.ctx, input.DispatchKeyEvent, down))
		lo.Must(chromedp.Call(b.ctx, input.DispatchKeyEvent, up))
	}
}

func (b tab) focus(selector string) { b.Helper(); b.do(chromedp.Focus(chromedp.CSS(selector))) }

func (b tab) shoot(name string) {
	if *shots != "" {
		lo.Must0(os.WriteFile(filepath.Join(*shots, name+".png"), lo.Must(chromedp.Run(b.ctx, chromedp.FullScreenshot(100))), 0o644))
	}
}
