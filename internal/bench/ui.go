package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/samber/lo"
	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"

	"github.com/recurve-go/recurve/internal/browser"
)

func (b *bench) uiCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "ui", Short: "Time the page and its API", Args: cobra.NoArgs}
	sizes := cmd.Flags().IntSlice("claims", []int{500, 5000}, "the size of each repository")
	keep := cmd.Flags().String("keep", "", "make the repositories in `DIR`, or use those that are there")
	cmd.Run = func(*cobra.Command, []string) {
		if *keep != "" {
			b.work = lo.Must(filepath.Abs(*keep))
			lo.Must0(errors.Join(os.MkdirAll(b.work, 0o755), os.Setenv("RECURVE_HOME", filepath.Join(b.work, "home"))))
		}
		for _, claims := range *sizes {
			b.timeUI(b.manyClaims(claims), claims)
		}
	}
	return cmd
}

// manyClaims makes a repository with a file for each claim, and a run that meets the last few.
func (b *bench) manyClaims(claims int) dir {
	const goals = 2
	repo := b.newRepository(fmt.Sprint("claims", claims))
	if repo.run(b.recurve, "report").exit == 0 {
		return repo
	}
	repo.contract(strings.Join(lo.Times(claims, func(i int) string {
		if i < goals {
			return fmt.Sprintf("  - {id: C%[1]d, says: It is made., run: ls C%[1]d}\n", i)
		}
		repo.write(fmt.Sprintf("d%d/f%d.txt", i/50, i), "title\n")
		return fmt.Sprintf("  - {id: C%[1]d, kind: guard, says: Page %[1]d has a title., file: {path: d%[2]d/f%[1]d.txt, has: title}}\n", i, i/50)
	}), ""))
	repo.commit()
	repo.must(b.recurve, "run", "--yes", "--let-sleep", "--agent", "seq 100 >$RECURVE_ITEM")
	return repo
}

func (b *bench) timeUI(repo dir, claims int) {
	const times = 3
	server := repo.command(b.recurve, "ui", "--json")
	in, out := lo.Must(server.StdinPipe()), bufio.NewReader(lo.Must(server.StdoutPipe()))
	lo.Must0(server.Start())
	defer func() { _ = server.Process.Signal(os.Interrupt); _ = server.Wait() }()
	link := func() string { return gjson.Get(lo.Must(out.ReadString('\n')), "url").Str }
	show := func(what string, measure func() time.Duration) {
		fmt.Printf("%5d claims: %-28s %5d ms\n", claims, what, medianOf(times, measure).Milliseconds())
	}

	origin, code, _ := strings.Cut(link(), "/#code=")
	token := gjson.Get(request("POST", origin+"/api/session", "", `{"code":"`+code+`"}`), "token").Str
	var story gjson.Result
	first := timed(func() { story = gjson.Parse(request("GET", origin+"/api/story", token, "")) })
	show("the first GET story", func() time.Duration { return first })
	for _, path := range []string{"story", "checkout", fmt.Sprintf("diff?run=%s&seq=%s", story.Get("report.run"), story.Get("timeline.1.seq"))} {
		show("GET "+strings.Split(path, "?")[0], func() time.Duration { return timed(func() { request("GET", origin+"/api/"+path, token, "") }) })
	}
	show("report --html", func() time.Duration { return repo.must(b.recurve, "report", "--html").took })

	tab, quit := lo.Must2(browser.Start(context.Background(), filepath.Join(b.work, fmt.Sprint("browser", claims))))
	defer quit()
	show("link to verdict", func() time.Duration {
		lo.Must(io.WriteString(in, "\n"))
		lo.Must0(chromedp.Do(tab, chromedp.Navigate("about:blank"), chromedp.Navigate(link())))
		return painted(tab, "", "#verdict", "0")
	})
	show("to the claims' tab", func() time.Duration {
		painted(tab, "location.hash = 'overview'", "#verdict", "0")
		return painted(tab, "location.hash = 'claims'", ".row", "performance.now()")
	})
	show("a change of the filter", func() time.Duration {
		const filter = "filter.value = %q; filter.dispatchEvent(new Event('input'))"
		painted(tab, fmt.Sprintf(filter, "nothing"), ".empty", "0")
		return painted(tab, fmt.Sprintf(filter, "page 1"), ".row", "performance.now()")
	})
}

// painted runs a script, and returns the time from since to the end of the first frame that has the element.
func painted(tab context.Context, script, selector, since string) time.Duration {
	ctx, cancel := context.WithTimeout(tab, time.Minute)
	defer cancel()
	ms := lo.Must(chromedp.Run(ctx, chromedp.Evaluate[float64](fmt.Sprintf(`(async () => {
		const since = %s; %s;
		do await new Promise(requestAnimationFrame); while (!document.querySelector(%q));
		await new Promise((done) => setTimeout(done));
		return performance.now() - since;
	})()`, since, script, selector), chromedp.EvalAwaitPromise)))
	return time.Duration(ms * float64(time.Millisecond))
}

func timed(do func()) time.Duration {
	start := time.Now()
	do()
	return time.Since(start)
}

func request(method, url, token, body string) string {
	r := lo.Must(http.NewRequest(method, url, strings.NewReader(body)))
	r.Header.Set("Authorization", "Bearer "+token)
	response := lo.Must(http.DefaultClient.Do(r))
	defer response.Body.Close()
	answer := string(lo.Must(io.ReadAll(response.Body)))
	lo.Must0(response.StatusCode == http.StatusOK, "%s", answer)
	return answer
}
