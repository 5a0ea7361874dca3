package main

import (
	"context"
	"fmt"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/samber/lo"
	"github.com/spf13/cobra"
)

func (b *bench) mcpCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "mcp [PATH]", Short: "Time each MCP tool beside its command; with no PATH, in two generated repositories", Args: cobra.MaximumNArgs(1)}
	tests := cmd.Flags().Int("tests", 5_000, "the size of the larger suite")
	tools := cmd.Flags().StringSlice("tools", []string{"status", "matrix", "frontier", "explore", "next", "admit", "report", "propose", "verify"}, "the tools to time")
	cmd.Run = func(cmd *cobra.Command, args []string) {
		if len(args) > 0 {
			b.tools(cmd.Context(), b.clone(args[0]), everyTest, *tools)
			return
		}
		for _, size := range []int{*tests / 10, *tests} {
			fmt.Println(size, "tests")
			repo := b.generate(size)
			repo.commit()
			// With nothing left to hand out, `next` would verify the work.
			b.tools(cmd.Context(), repo, everyTest+"  - {id: MADE, says: It is made., run: test -f made}\n", *tools)
		}
	}
	return cmd
}

func (b *bench) tools(ctx context.Context, repo dir, claims string, tools []string) {
	repo.contract(claims)
	repo.must(b.recurve, "approve", "--yes")
	repo.run(b.recurve, "run", "--let-sleep", "--cycles=1", "--agent=true") // for `report`
	transport := &mcp.CommandTransport{Command: repo.command(b.recurve, "mcp")}
	session := lo.Must(mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(ctx, transport, nil))
	defer func() { _ = session.Close() }()
	for _, tool := range tools {
		runs := lo.Ternary(tool == "verify", 3, 7)
		ratio(tool, medianOf(runs, func() time.Duration {
			start := time.Now()
			result := lo.Must(session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: toolInputs[tool].fields}))
			lo.Must0(!result.IsError, fmt.Sprint(result.Content[0]))
			return time.Since(start)
		}), medianOf(runs, func() time.Duration {
			return repo.run(append([]string{b.recurve, tool}, toolInputs[tool].args...)...).took
		}), "over MCP, against the command")
	}
}

const sentence = "The command exits with 0."

// toolInputs is what the tools that need any are given, over MCP and as a command.
var toolInputs = map[string]struct {
	fields map[string]string
	args   []string
}{
	"admit":   {map[string]string{"goal": sentence}, []string{sentence}},
	"propose": {map[string]string{"id": "IDEA", "says": sentence, "run": "true"}, []string{"IDEA", sentence, "--run=true"}},
}
