package main

import (
	"fmt"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/samber/lo"
	"github.com/spf13/cobra"
)

func (b *bench) mcpCommand() *cobra.Command {
	return &cobra.Command{Use: "mcp PATH", Short: "Time each MCP tool beside its command", Args: cobra.ExactArgs(1), Run: func(cmd *cobra.Command, args []string) {
		repo := b.clone(args[0])
		repo.contract(everyTest)
		repo.must(b.recurve, "approve", "--yes")
		transport := &mcp.CommandTransport{Command: repo.command(b.recurve, "mcp")}
		session := lo.Must(mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(cmd.Context(), transport, nil))
		defer func() { _ = session.Close() }()
		for _, tool := range []string{"status", "matrix", "frontier", "explore", "next", "verify"} {
			runs := lo.Ternary(tool == "verify", 3, 7)
			ratio(tool, medianOf(runs, func() time.Duration {
				start := time.Now()
				result := lo.Must(session.CallTool(cmd.Context(), &mcp.CallToolParams{Name: tool}))
				lo.Must0(!result.IsError, fmt.Sprint(result.Content[0]))
				return time.Since(start)
			}), medianOf(runs, func() time.Duration { return repo.run(b.recurve, tool).took }), "over MCP, against the command")
		}
	}}
}
