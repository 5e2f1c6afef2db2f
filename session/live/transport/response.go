package transport

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/mcparley/mcparley/internal/lib/hint"
	"github.com/mcparley/mcparley/internal/lib/longtext"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/sse"
	"github.com/mcparley/mcparley/internal/lib/words"
)

// drainTimeout is how long a stream may stay open after its answer.
// Reading to the end lets the TCP connection be used again.
const drainTimeout = 100 * time.Millisecond

// read takes in a response, passes its messages on, and closes the exchange.
// Owner is the call that it should answer, if any.
func (x *exchange) read(owner *call, position *sse.Position) error {
	defer x.close()
	if x.isEventStream() && !x.isAuthChallenge() {
		return x.readStream(owner, position)
	}
	body, err := longtext.Read(x.response.Body, x.response.ContentLength)
	if x.isAuthChallenge() {
		return x.responseError(body)
	}
	message, recordErr := x.record(sse.Event{Data: body})
	switch status := x.response.StatusCode; {
	case recordErr != nil:
		return recordErr
	case err != nil:
		return x.failed(fmt.Errorf("the server's response was cut short: %w", err))
	case status == http.StatusNotFound && x.sent.Get(mcp.HeaderSession) != "" &&
		message.Get("error", "code").Int() != mcp.CodeMethodNotFound:
		return ErrSessionExpired
	}
	x.conn.receive(Reply{message, x.response.StatusCode}, owner)
	// After a 202, a legacy answer may come on another stream, as it always does in HTTP+SSE.
	if x.response.StatusCode == http.StatusAccepted {
		return nil
	}
	if owner.answered() && (owner != nil || x.succeeded()) {
		return nil
	}
	x.emptyBody = body == ""
	return x.responseError(body)
}

// IsUnsizedAnswer reports whether a response's head promises a body, but not its length.
// A recording of the head cannot show that such a body was empty.
func IsUnsizedAnswer(response *http.Response) bool {
	return response.StatusCode == http.StatusOK && response.ContentLength < 0 && response.Header.Get("Content-Type") != ""
}

func (x *exchange) readStream(owner *call, position *sse.Position) error {
	abortSoon := sync.OnceFunc(func() { time.AfterFunc(drainTimeout, x.abort) })
	if owner == nil && x.response.Request.Method != http.MethodGet {
		abortSoon()
	}
	oldTransport := false
	err := x.events(position, func(event sse.Event, message rawjson.Value) bool {
		x.conn.receive(Reply{message, x.response.StatusCode}, owner)
		if owner != nil && owner.answered() {
			abortSoon()
		}
		// Some HTTP+SSE servers open their stream whatever the method.
		oldTransport = event.Type == sse.Endpoint
		return !oldTransport
	})
	switch {
	case owner != nil && owner.answered():
		return nil
	case oldTransport || !x.succeeded():
		return x.responseError("")
	case owner == nil && x.response.Request.Method != http.MethodGet:
		return nil
	}
	return err
}

// responseError describes a response that held no answer, and says what to try.
func (x *exchange) responseError(body string) error {
	secrets := x.conn.dialer.Target.secrets()
	problem := ""
	var advice hint.Kind
	detail := cmp.Or(x.response.Header.Get("Www-Authenticate"), strings.Join(strings.Fields(body), " "))
	if detail != "" && !strings.HasPrefix(detail, "<") {
		problem = " (" + words.Clip(secrets.Text(detail), maxLineBytes) + ")"
	}
	switch status := x.response.StatusCode; {
	case status == http.StatusUnauthorized && x.sent.Get("Authorization") == "":
		problem += "; it needs credentials"
		advice = hint.Token
	case x.isAuthChallenge() && len(x.conn.dialer.Target.Header) > 0:
		advice = hint.CheckToken
	case x.isAuthChallenge() && x.sent.Get("Authorization") != "":
		problem += "; check that the account that signed in may make this request"
	case x.isAuthChallenge():
		problem += "; it may need credentials, or refuse this machine"
		advice = hint.Token
	case status/100 == 3:
		problem = fmt.Sprintf(", pointing to %s; if you trust that address, give it as the URL",
			words.Clip(secrets.URL(x.response.Header.Get("Location")), maxLineBytes))
	case mcp.Unavailable(status) && x.retryAfter() > 0:
		problem += fmt.Sprintf("; try again in %s", x.retryAfter().Round(time.Second))
	case status == http.StatusTooManyRequests:
		problem += "; wait a while, and try again"
	case mcp.Unavailable(status) || status >= http.StatusInternalServerError:
		problem += "; look in the logs of the server, and of any gateway in front of it"
	default:
		problem += " with no MCP response; check the URL's path, which often ends in /mcp or /sse"
	}
	err := &ResponseError{Status: x.response.StatusCode, problem: problem}
	if advice == 0 {
		return err
	}
	return hint.With(err, advice)
}
