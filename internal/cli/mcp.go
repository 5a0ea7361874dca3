package cli

import (
	"bufio"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/recurve-go/recurve/internal/mcp"
	"github.com/recurve-go/recurve/internal/system"
)

func (a *app) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve the referee to an agent, over MCP on stdio",
		Long: `Offer next, verify, matrix, frontier, explore, admit, status, report and propose
as tools. Nothing that only the owner may do is offered.`,
		Example: `  claude mcp add recurve -- recurve mcp
  codex mcp add recurve -- recurve mcp`,
		Args: noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return mcp.Serve(cmd.Context(), system.Version(), a.call) },
	}
}

// call runs a command as this one was set up, away from the terminal.
func (a *app) call(ctx context.Context, c mcp.Call) mcp.Answer {
	var out, notes strings.Builder
	inner := &app{screen: &screen{in: bufio.NewReader(strings.NewReader(c.Stdin)), raw: &out, out: unstyled(&out), err: unstyled(&notes), listen: c.Progress}}
	inner.edition = Edition{Name: a.edition.Name, Wrap: a.edition.Wrap}
	failed := inner.execute(ctx, append([]string{"--directory=" + a.dir, fmt.Sprint("--no-sandbox=", a.noSandbox)}, c.Args...))
	return mcp.Answer{Out: out.String(), Notes: notes.String(), Failed: failed}
}
