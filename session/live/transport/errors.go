package transport

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/hint"
	"github.com/mcparley/mcparley/internal/lib/remote"
	"github.com/mcparley/mcparley/internal/lib/words"
)

// After these errors a new connection may work.
var (
	ErrExited         = errors.New("the server exited")
	ErrSessionExpired = errors.New("the server no longer knows the session (HTTP 404)")
)

// ErrUnreachable means that a request never got to an HTTP server, since no connection to it could be made.
var ErrUnreachable = errors.New("the server cannot be reached")

// ErrAnswerLost means that the server accepted a request and may have acted on it, so it must not be sent again.
var ErrAnswerLost = errors.New("the server accepted the request and may have run it, but its response was lost")

// answerLost explains a stream that could not be resumed. The cause is about the GET, so only its text and hints
// are kept, and whether the session has ended.
func answerLost(cause error) error {
	text := fmt.Sprintf("%v: the event stream ended early, and resuming it failed: %v", ErrAnswerLost, cause)
	lost := &explainedError{text, ErrAnswerLost}
	if errors.Is(cause, ErrSessionExpired) {
		lost.cause = errors.Join(ErrAnswerLost, ErrSessionExpired)
	}
	var err error = lost
	for _, h := range hint.Of(cause) {
		err = hint.WithValue(err, h.Kind, h.Value)
	}
	return err
}

// TimeoutError is how long the client waited for an answer before it gave up.
type TimeoutError time.Duration

func (e TimeoutError) Error() string {
	return fmt.Sprintf("the server did not answer within %s", time.Duration(e))
}

// Timeout returns a TimeoutError with the hint to wait longer.
func Timeout(limit time.Duration) error { return hint.With(TimeoutError(limit), hint.Timeout) }

// Unwrap returns context.DeadlineExceeded.
func (TimeoutError) Unwrap() error { return context.DeadlineExceeded }

// TimeoutReason returns the reason to record for a request that was given up, or "" if its cause is no timeout.
func TimeoutReason(cause error) string {
	if limit, ok := errors.AsType[TimeoutError](cause); ok {
		return fmt.Sprintf("The request timed out after %s.", time.Duration(limit))
	}
	if errors.Is(cause, context.DeadlineExceeded) {
		return "The request timed out."
	}
	return ""
}

// noResponse explains why an HTTP request got no response.
func noResponse(address *url.URL, err error) error {
	described := remote.Unreachable(address, err)
	if failure, ok := errors.AsType[*net.OpError](err); ok && failure.Op == "dial" {
		return &explainedError{described.Error(), errors.Join(ErrUnreachable, err)}
	}
	return described
}

// ResponseError is an HTTP response that held no answer.
type ResponseError struct {
	Status  int
	problem string
}

func (e *ResponseError) Error() string {
	status := fmt.Sprintf("the server answered HTTP %d %s", e.Status, http.StatusText(e.Status))
	return strings.TrimSpace(status) + e.problem
}

const (
	maxTailLines = 10
	maxLineBytes = 400
)

// outputTail keeps the last lines that a server wrote for people to read.
type outputTail struct {
	mu             sync.Mutex
	stderr, stdout []string
}

func (t *outputTail) add(frame capture.Frame) {
	if strings.TrimSpace(frame.Text) == "" {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	lines := &t.stdout
	if frame.From == capture.Stderr {
		lines = &t.stderr
	}
	*lines = append((*lines)[max(0, len(*lines)-maxTailLines+1):], frame.Text)
}

// Explain prepares an error for the user: it masks the target's secrets, and adds the server's last lines.
func (c *Conn) Explain(err error) error {
	secrets := c.dialer.Target.secrets()
	var text strings.Builder
	text.WriteString(secrets.Text(err.Error()))
	quote := func(title string, lines []string) {
		if len(lines) > 0 {
			text.WriteString("\n" + title)
		}
		for _, line := range lines {
			text.WriteString("\n  " + words.Clip(secrets.Text(line), maxLineBytes))
		}
	}
	c.tail.mu.Lock()
	defer c.tail.mu.Unlock()
	quote("The server's last lines on stdout that were not JSON:", c.tail.stdout)
	quote("The server's last lines on stderr:", c.tail.stderr)
	return &explainedError{text.String(), err}
}

// Describe returns the text of Explain, with the advice of the error's hints.
func (c *Conn) Describe(err error) string {
	target := c.dialer.Target
	return target.secrets().Text(target.Hints.Text(c.Explain(err)))
}

type explainedError struct {
	text  string
	cause error
}

func (e *explainedError) Error() string { return e.text }
func (e *explainedError) Unwrap() error { return e.cause }
