//go:build linux

package rig

import (
	"context"
	"log/slog"

	"github.com/samber/lo"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
)

// Histories reads back all that the server has recorded of each workflow that a query matches.
func (s *Server) Histories(ctx context.Context, query string) (all []*history.History, err error) {
	server, err := client.DialContext(ctx, client.Options{HostPort: s.Address, Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return nil, err
	}
	defer server.Close()
	for request := (&workflowservice.ListWorkflowExecutionsRequest{Query: query}); ; {
		page, err := server.ListWorkflow(ctx, request)
		if err != nil {
			return nil, err
		}
		for _, w := range page.Executions {
			h := &history.History{}
			for events := server.GetWorkflowHistory(ctx, w.Execution.WorkflowId, w.Execution.RunId, false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); events.HasNext(); {
				event, err := events.Next()
				if err != nil {
					return nil, err
				}
				h.Events = append(h.Events, event)
			}
			all = append(all, h)
		}
		if request.NextPageToken = page.NextPageToken; len(page.NextPageToken) == 0 {
			return all, nil
		}
	}
}

// LargestEvent bounds the size of a history's payloads.
func LargestEvent(h *history.History) int {
	return lo.Max(lo.Map(h.Events, func(e *history.HistoryEvent, _ int) int { return e.Size() }))
}
