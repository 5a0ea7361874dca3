// Package browser starts a headless Chromium, for the tests and the benchmark of the page.
package browser

import (
	"context"
	"errors"
	"os"
	"os/exec"

	"github.com/chromedp/chromedp"
	"github.com/samber/lo"
)

// ErrMissing means that there is no Chromium on PATH.
var ErrMissing = errors.New("no browser is installed; get one with `sudo apt install chromium`")

// Start opens a tab in a browser that keeps its files in profile, and that can look up no name. quit lets it save them.
func Start(ctx context.Context, profile string) (tab context.Context, quit func(), err error) {
	program, found := lo.Find([]string{"chromium", "chromium-browser", "google-chrome"}, func(name string) bool {
		_, err := exec.LookPath(name)
		return err == nil
	})
	if !found {
		return nil, nil, ErrMissing
	}
	ctx, kill := chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program), chromedp.UserDataDir(profile), chromedp.Env("HOME="+profile), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // it does not start as root otherwise
	)...)
	tab, _ = chromedp.NewContext(ctx)
	if err := chromedp.Do(tab, chromedp.EmulateViewport(1100, 800)); err != nil {
		kill()
		return nil, nil, err
	}
	return tab, func() { _ = chromedp.Cancel(tab); kill() }, nil
}
