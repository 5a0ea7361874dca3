package cli

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/recurve-go/recurve/internal/account"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/system"
	"github.com/recurve-go/recurve/internal/web"
)

func (a *app) uiCommand() *cobra.Command {
	var port uint16
	cmd := &cobra.Command{
		Use:   "ui",
		Short: "Watch and steer a run in a browser",
		Long: `Serve a page on loopback, and print a link that opens it once. The page shows
the run, its candidates, claims, frontier and conjectures, and takes your
answers. Opening it runs no check.

Its key is kept in that tab's memory alone, since an agent can read what a
browser saves. So after a reload, press Enter here for a new link.`,
		Example: `  recurve ui
  recurve ui --port 7070    # for ssh -L 7070:127.0.0.1:7070`,
		Args: noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if info, err := os.Stdout.Stat(); err == nil && info.Mode().IsRegular() {
				return project.Usagef("the link would be written to a file, where an agent could read it; let `recurve ui` print to a terminal")
			}
			o, err := a.options()
			if err != nil {
				return err
			}
			o.Progress = nil
			server, err := web.Listen(cmd.Context(), port, o)
			if err != nil {
				return err
			}
			server.Entered = func() { a.tell("The link has been used. If that was not you, press Enter.") }
			a.link(server)
			go a.renewLinks(server)
			return server.Serve(cmd.Context())
		},
	}
	cmd.Flags().Uint16Var(&port, "port", 0, "listen on port `N` of 127.0.0.1 (default: a free one)")
	return cmd
}

func (a *app) link(server *web.Server) {
	if link := server.Link(); a.json {
		a.document("ui", map[string]string{"url": link})
	} else {
		a.say("%s", strong(link))
		a.tell("The link works once, within %.0f minutes. Enter signs the page out and gives a new link; Ctrl-C ends it.", web.LinkLife.Minutes())
	}
}

func (a *app) renewLinks(server *web.Server) {
	system.FailBackgroundReads()
	for {
		if _, err := a.in.ReadString('\n'); err != nil {
			return
		}
		a.link(server)
	}
}

func (a *app) reportPage(ctx context.Context, p *project.Project, run string) error {
	if isTerminal(os.Stdout) {
		return errors.New("the page is no use on a terminal; write `recurve report --html > report.html`")
	}
	shared, err := account.Share(ctx, p, run)
	if err == nil {
		a.doubt(shared.Story.Report.Alerts)
		_, err = a.raw.Write(web.File(shared))
	}
	return err
}
