// Package mcp offers an agent some of recurve's commands as tools. Each tool is a
// command line, so the two cannot differ, and no parameter leads to what only the owner may do.
package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/recurve-go/recurve/internal/text"
)

// A Call is one command line.
type Call struct {
	Args     []string
	Stdin    string
	Progress func(step string, done, total int) // called from many goroutines
}

// An Answer is what a command printed.
type Answer struct {
	Out, Notes string
	Failed     bool // it ended in an error, rather than a yes or a no
}

// A Command runs calls, several at once.
type Command func(context.Context, Call) Answer

const instructions = `recurve judges work by measuring the tree, not by what you say of it. Call next for an item, do the work, then
call verify, and fix what it names until it says that you are done. Do not change existing tests or .recurve/.`

// NewServer returns a server with every tool.
func NewServer(version string, run Command) *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "recurve", Version: version}, &sdk.ServerOptions{Instructions: instructions})
	addTools(server, run)
	return server
}

// Serve answers on stdin and stdout until the client leaves.
func Serve(ctx context.Context, version string, run Command) error {
	return NewServer(version, run).Run(ctx, &sdk.StdioTransport{})
}

// Format is a parameter of every tool.
type Format struct {
	JSON bool `json:"json,omitempty" jsonschema:"answer with the whole JSON document instead of short text"`
}

func (f Format) wantsJSON() bool { return f.JSON }

// mostText is about as much as a client passes on to its model.
const mostText = 60 << 10

func add[In interface{ wantsJSON() bool }](server *sdk.Server, run Command, tool *sdk.Tool, call func(In) Call) {
	tool.Annotations.DestructiveHint = new(false)
	sdk.AddTool(server, tool, func(ctx context.Context, req *sdk.CallToolRequest, in In) (*sdk.CallToolResult, any, error) {
		c := call(in)
		c.Args, c.Progress = slices.Concat([]string{tool.Name, fmt.Sprint("--json=", in.wantsJSON())}, c.Args), progress(ctx, req)
		answer := run(ctx, c)
		result := &sdk.CallToolResult{IsError: answer.Failed}
		words := text.Shorten(strings.TrimSpace(answer.Out+"\n"+answer.Notes), mostText)
		if in.wantsJSON() && json.Valid([]byte(answer.Out)) {
			words, result.StructuredContent = answer.Out, json.RawMessage(answer.Out)
		}
		result.Content = []sdk.Content{&sdk.TextContent{Text: words}}
		return result, nil, nil
	})
}

// progress keeps a client that has asked for it from giving up on a long measurement.
func progress(ctx context.Context, req *sdk.CallToolRequest) func(string, int, int) {
	var mu sync.Mutex
	var last time.Time
	news := sdk.ProgressNotificationParams{ProgressToken: req.Params.GetProgressToken()}
	return func(step string, _, _ int) {
		mu.Lock()
		defer mu.Unlock()
		if news.ProgressToken != nil && time.Since(last) > time.Second {
			last, news.Progress, news.Message = time.Now(), news.Progress+1, text.Line(step)
			_ = req.Session.NotifyProgress(ctx, new(news)) // the result matters more
		}
	}
}
