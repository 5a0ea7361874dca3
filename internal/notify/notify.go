// Package notify tells an absent owner of questions, alerts and the end of a run.
package notify

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/world/job"
)

// Variable names the target in the environment. No agent inherits it.
const Variable = "RECURVE_NOTIFY"

// A Target is a shell command, or the URL of a webhook. Either may hold a secret, so neither is ever shown.
type Target string

var scheme = lazy.Regexp(`^\s*\w+://`)

// IsWebhook reports whether the target is a URL.
func (t Target) IsWebhook() bool { return scheme().MatchString(string(t)) }

// Check refuses a URL that nothing could be sent to.
func (t Target) Check() error {
	if u, err := url.Parse(string(t)); t.IsWebhook() && (err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https") {
		return errors.New("the webhook to notify is no valid http or https URL; check --notify or " + Variable)
	}
	return nil
}

// A Message is one piece of news.
type Message struct {
	Event      string `json:"event"`
	Repository string `json:"repository"`
	Branch     string `json:"branch"`
	Message    string `json:"message"` // one line
}

// Chat services read "text", and Slack takes <!channel> in it for a mention.
var inert = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

func (t Target) send(ctx context.Context, dir string, m Message) error {
	body, _ := json.Marshal(struct {
		Schema string `json:"schema"`
		Message
		Text string `json:"text"`
	}{"recurve.notify/1", m, inert.Replace(m.Message)})
	if t.IsWebhook() {
		return t.post(ctx, body)
	}
	result, err := job.Plain{}.Run(ctx, job.Job{
		Tree: job.Tree{Dir: dir}, Command: []string{"sh", "-c", string(t)}, Stdin: string(body) + "\n",
		Env: append(os.Environ(), "RECURVE_EVENT="+m.Event, "RECURVE_BRANCH="+m.Branch, "RECURVE_MESSAGE="+m.Message),
	})
	if err == nil && !result.OK() {
		err = fmt.Errorf("%s: %s", result.Ending(), text.Line(text.Shorten(result.Output, 200)))
	}
	return err
}

func (t Target) post(ctx context.Context, body []byte) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, string(t), bytes.NewReader(body))
	if err != nil {
		return t.Check()
	}
	request.Header.Set("Content-Type", "application/json")
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return errors.Unwrap(err) // the wrapper quotes the URL
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("the webhook answered %d", response.StatusCode)
	}
	return nil
}

// A Notifier sends messages in order, and never makes its caller wait.
type Notifier struct {
	queue  chan Message
	done   chan struct{}
	limit  time.Duration
	cancel func()
}

// Start runs a command in dir, or posts, for each message. One that takes longer than limit fails.
func (t Target) Start(dir string, limit time.Duration, failed func(error)) *Notifier {
	const backlog = 100
	ctx, cancel := context.WithCancel(context.Background())
	n := &Notifier{make(chan Message, backlog), make(chan struct{}), limit, cancel}
	go func() {
		defer close(n.done)
		for m := range n.queue {
			limited, cancel := context.WithTimeout(ctx, limit)
			if err := t.send(limited, dir, m); err != nil && limited.Err() != nil {
				failed(fmt.Errorf("it did not finish within %s", limit))
			} else if err != nil {
				failed(err)
			}
			if cancel(); ctx.Err() != nil {
				return
			}
		}
	}()
	return n
}

// Send queues a message. If the queue is full, the oldest gives way.
func (n *Notifier) Send(m Message) {
	if len(n.queue) == cap(n.queue) {
		select {
		case <-n.queue:
		default:
		}
	}
	n.queue <- m
}

// Close waits for what is queued, for twice the limit at most.
func (n *Notifier) Close() {
	close(n.queue)
	defer time.AfterFunc(2*n.limit, n.cancel).Stop()
	<-n.done
	n.cancel()
}
