package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"
)

// callTool starts `recurve mcp` as a client would, and prints a tool's answer; or, for "list", the names of the tools.
func callTool(ts *testscript.TestScript, args []string) {
	ctx := context.Background()
	server := exec.Command("recurve", "mcp")
	server.Dir = ts.MkAbs(".")
	for _, name := range []string{"PATH", "HOME", "RECURVE_HOME", "GOCACHE", "GOMODCACHE", "GOCOVERDIR", extraFlags} {
		server.Env = append(server.Env, name+"="+ts.Getenv(name))
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(ctx, &mcp.CommandTransport{Command: server}, nil)
	ts.Check(err)
	defer func() { ts.Check(session.Close()) }()
	if args[0] == "list" {
		for tool, err := range session.Tools(ctx, nil) {
			ts.Check(err)
			_, _ = fmt.Fprintln(ts.Stdout(), tool.Name)
		}
		return
	}
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: args[0], Arguments: json.RawMessage(append(args, "{}")[1])})
	ts.Check(err)
	structured, _ := json.Marshal(result.StructuredContent)
	_, _ = fmt.Fprintf(ts.Stdout(), "error=%t\n%s\nstructured=%s\n", result.IsError, result.Content[0].(*mcp.TextContent).Text, structured)
}
