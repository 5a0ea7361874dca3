package runs

import (
	"fmt"
	"path/filepath"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/internal/notify"
	"github.com/recurve-go/recurve/internal/text"
)

// notifier returns a function that passes on the events for which the owner would come back.
func (s *session) notifier() (tell func(recurve.Event), hangUp func()) {
	if s.options.Notify == "" {
		return func(recurve.Event) {}, func() {}
	}
	const limit, longest = 10 * time.Second, 500
	root, secrets := s.project.Repo.Root, s.project.Recorder.Log.Secrets
	n := s.options.Notify.Start(root, limit, func(err error) { s.Note("a notification failed: " + fidelity.Redact(err.Error(), secrets)) })
	return func(e recurve.Event) {
		if news := headline(e); news != "" {
			words := fmt.Sprintf("recurve, %s, %s: %s", filepath.Base(root), s.Branch, fidelity.Redact(news, secrets))
			n.Send(notify.Message{Event: e.Event, Repository: root, Branch: s.Branch, Message: lo.Ellipsis(text.Line(words), longest)})
		}
	}, n.Close
}

func headline(e recurve.Event) string {
	switch e.Event {
	case recurve.QuestionAsked:
		return fmt.Sprintf("question %d, on %s: %s", e.Question.ID, e.Question.Item, e.Question.Text)
	case recurve.AlertRaised:
		return "alert: " + e.Alert
	case recurve.RunEnded:
		return fmt.Sprintf("%s (%s) after %s, with %s and %s", e.Verdict, e.Reason, text.Count(e.Cycles, "cycle"),
			text.Count(e.Commits, "certified commit"), text.Count(len(e.Questions), "open question"))
	}
	return ""
}
