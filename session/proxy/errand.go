package proxy

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
	"github.com/mcparley/mcparley/session/transport"
)

const codeInternalError = -32603

var (
	tooMany        = fmt.Sprintf("%d requests are waiting for the server already", mostWaiting)
	errEndlessLine = fmt.Errorf("the host sent over %d MiB without a line break", longestMessage>>20)
)

// errand is one line from the host, on its way over the bridge.
type errand struct {
	frame   capture.Frame
	method  string
	ids     []rawjson.Value
	ctx     context.Context
	abandon context.CancelFunc
	cancels *errand       // the request that this notification gives up
	own     bool          // the bridge asks this for itself
	cursor  rawjson.Value // at which its listing of tools goes on
}

func (b *bridge) newErrand(frame capture.Frame) *errand {
	b.Rewrite.apply(&frame)
	e := &errand{frame: frame, method: peek(frame.Msg, "method").Text(), ids: requestIDs(frame.Msg)}
	e.ctx, e.abandon = context.WithCancel(b.life)
	return e
}

// admit notes an errand's requests as open, if there is room.
func (b *bridge) admit(e *errand) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(e.ids) > 0 && len(b.open) >= mostWaiting {
		return false
	}
	for _, id := range e.ids {
		b.open[idKey(id)], b.modern = e, peek(e.frame.Msg, versionPath).Exists()
	}
	return true
}

// close returns an errand if the request was open as part of it, or of any if none is given.
func (b *bridge) close(id rawjson.Value, of *errand) *errand {
	b.mu.Lock()
	defer b.mu.Unlock()
	e := b.open[idKey(id)]
	if of != nil && e != of {
		return nil
	}
	delete(b.open, idKey(id))
	return e
}

// cancel acts on a cancellation, and reports whether that is all there is to do.
// In the modern era, leaving the request's stream stands for the notification (Streamable HTTP, "Cancellation").
func (b *bridge) cancel(notification *errand) bool {
	request := b.close(notification.frame.Msg.Get("params", "requestId"), nil)
	if request != nil && len(request.ids) == 1 {
		notification.cancels = request
	}
	b.mu.Lock()
	modern := b.modern
	b.mu.Unlock()
	if request != nil {
		modern = peek(request.frame.Msg, versionPath).Exists()
	}
	if modern {
		b.finish(notification)
	}
	return modern
}

func (b *bridge) finish(e *errand) {
	if e.abandon(); e.cancels != nil {
		e.cancels.abandon()
	}
}

// note closes the requests that a message answers, and reports whether it is for the host.
func (b *bridge) note(body rawjson.Value) bool {
	for message := range messages(body) {
		if outcomeOf(message) == "" {
			continue
		}
		if e := b.close(peek(message, "id"), nil); e != nil && e.method == protocol.ListTools {
			b.tools.learn(e.frame.Msg, message)
			if e.cursor = message.Get("result", "nextCursor"); e.own {
				return false
			}
		}
	}
	return true
}

// run carries an errand to the server, and sees to it that each of its requests gets an answer.
func (b *bridge) run(e *errand) {
	defer b.finish(e)
	refusal, err := b.conn.Relay(e.ctx, e.frame, e.ids)
	if again, problem := b.remedy(e, refusal, err); again {
		refusal, err = b.conn.Relay(e.ctx, e.frame, e.ids)
	} else if problem != nil {
		err = problem
	}
	switch {
	case err == nil:
		b.refuse(e, refusal.Message)
	case e.ctx.Err() == nil:
		if b.fail(e, err); errors.Is(err, transport.ErrSessionExpired) {
			b.end(err)
		}
	case b.conn.Life().Err() != nil || errors.Is(context.Cause(b.life), transport.ErrSessionExpired):
		b.fail(e, context.Cause(b.life))
	}
}

// remedy does what a client of HTTP would about a refusal, and reports whether another try may fare better.
func (b *bridge) remedy(e *errand, refusal transport.Reply, err error) (again bool, problem error) {
	code, status := refusal.Message.Get("error", "code").Int(), refusal.Status
	if response, ok := errors.AsType[*transport.ResponseError](err); ok {
		status = response.Status
	} else if status == http.StatusOK {
		status = 0 // The server has understood, and said no.
	}
	switch {
	case code == protocol.CodeHeaderMismatch:
		return e.method == protocol.CallTool && b.relist(e), nil
	case code == protocol.CodeUnsupportedVersion || code == protocol.CodeMissingCapability:
	case e.method == protocol.Initialize && slices.Contains([]int{http.StatusOK, http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed}, status):
		return b.conn.FallBack(e.ctx)
	}
	return false, nil
}

// refuse gives an error to each request that is still open, under the request's own id.
func (b *bridge) refuse(e *errand, refusal rawjson.Value) {
	if !refusal.Exists() {
		return
	}
	for _, id := range e.ids {
		if b.close(id, e) != nil {
			b.write(withID(refusal, id))
		}
	}
}

func withID(response, id rawjson.Value) rawjson.Value {
	if response.Get("id") == id {
		return response
	}
	return response.Object().With("id", id).Value()
}

// fail tells the host why an errand got no answer, and the user too, unless it is a probe that may well fail.
func (b *bridge) fail(e *errand, err error) {
	text := b.conn.Explain(err).Error()
	if e.method != protocol.Discover {
		b.Notify(text)
	}
	b.refuse(e, failure(text))
}

func failure(text string) rawjson.Value {
	return rawjson.Value(fmt.Sprintf(`{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%s}}`, codeInternalError, rawjson.Quote("mcparley: "+text)))
}
