package probe

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/session/live/client"
	"github.com/mcparley/mcparley/session/live/transport"
	"github.com/mcparley/mcparley/session/matrix"
)

// A refusal takes no work, so a wrong request gets little more time than an ordinary one took.
const (
	wrongRequestTimeout = 5 * time.Second
	afterSilenceTimeout = time.Second // once the server has ignored one
)

// wrongSender sends the wrong requests of one era.
type wrongSender struct {
	prober   *prober
	scenario matrix.Scenario

	ordinary     string // a method that works on the current connection; "" if a new one is needed
	ordinaryTook time.Duration
	connectTook  time.Duration
}

// sendWrongRequests runs after all other scenarios, so that a server which dies of one hides nothing.
func (p *prober) sendWrongRequests(ctx context.Context) {
	for _, era := range matrix.Eras {
		if capabilities, served := p.served[era]; served {
			scenario := matrix.Scenario{Era: era, Kind: matrix.KindWrongRequests, Capabilities: capabilities}
			(&wrongSender{prober: p, scenario: scenario}).sendAll(ctx)
		}
	}
}

func (w *wrongSender) sendAll(ctx context.Context) {
	sent := map[string]bool{}
	for _, request := range matrix.WrongRequests {
		if sent[request.ID] || !slices.Contains(request.Eras, w.scenario.Era) {
			continue
		}
		if w.ordinary == "" && !w.connect(ctx) {
			return
		}
		if !w.applies(request) {
			continue
		}
		sent[request.ID] = true
		if request.Method == mcp.Initialize {
			w.initialize(ctx, request)
		} else {
			w.send(ctx, request)
		}
	}
}

// connect opens a connection, and finds an ordinary request that works on it. Without one, no refusal proves anything.
func (w *wrongSender) connect(ctx context.Context) bool {
	started := time.Now()
	if w.prober.open(ctx, w.scenario) != nil {
		return false
	}
	w.connectTook = time.Since(started)
	method := w.ordinaryMethod()
	started = time.Now()
	response, _ := w.prober.client.SendAltered(ctx, client.Altered{Method: method}, w.limit(wrongRequestTimeout))
	w.ordinaryTook = time.Since(started)
	if !response.Get("result").Exists() {
		return false
	}
	w.ordinary = method
	return true
}

func (w *wrongSender) ordinaryMethod() string {
	for _, listing := range mcp.Listings {
		if w.declares(listing.Capability) {
			return listing.Method
		}
	}
	if w.scenario.Era == mcp.EraModern {
		return mcp.Discover
	}
	return mcp.Ping
}

func (w *wrongSender) declares(capability string) bool {
	return w.prober.client.State().Capabilities.Get(capability).IsObject()
}

func (w *wrongSender) applies(request matrix.WrongRequest) bool {
	for header := range request.Headers {
		if !w.prober.client.CanAlter(header) {
			return false
		}
	}
	pinned := w.prober.options.Client.Protocol != ""
	_, hasLegacy := w.prober.served[mcp.EraLegacy]
	switch {
	case request.Capability != "" && !w.declares(request.Capability):
		return false
	case request.Method == mcp.CallTool: // A server that ignores the name runs a tool, so the user must allow calls.
		return len(w.prober.options.Calls) > 0 && !w.prober.listsUnknownName
	case request.Method == mcp.Initialize:
		return !pinned
	case request.OnlyModern && (pinned || hasLegacy):
		return false
	}
	return request.Meta == nil || w.ordinary != mcp.Discover // Any client may ask a server for its versions.
}

func (w *wrongSender) send(ctx context.Context, request matrix.WrongRequest) {
	if w.announceRequest(ctx, request, w.prober.recording.Connections()-1) != nil {
		return
	}
	altered := client.Altered{
		Method:  cmp.Or(request.Method, w.ordinary),
		Params:  request.Params,
		Meta:    request.Meta,
		Headers: request.Headers,
	}
	response, err := w.prober.client.SendAltered(ctx, altered, w.timeout())
	timedOut := errors.Is(err, context.DeadlineExceeded)
	if unreachable(err) {
		w.markUnreached(ctx)
	} else if w.prober.spawns || !response.Exists() && !answeredByStatus(err) {
		// A process may also die after its answer.
		w.checkStillAnswers(ctx)
	}
	w.prober.ignoredOne = w.prober.ignoredOne || timedOut
}

// checkStillAnswers sends an ordinary request. If that fails, the next wrong request gets a new connection.
func (w *wrongSender) checkStillAnswers(ctx context.Context) {
	response, err := w.prober.client.SendAltered(ctx, client.Altered{Method: w.ordinary}, w.limit(wrongRequestTimeout))
	if unreachable(err) {
		w.markUnreached(ctx)
	}
	if !response.Get("result").Exists() {
		w.ordinary = ""
	}
}

func (w *wrongSender) markUnreached(ctx context.Context) {
	w.ordinary = ""
	// Closing the client reports a failure to record.
	_ = w.prober.announce(ctx, matrix.Scenario{Era: w.scenario.Era, Kind: matrix.KindUnreached})
}

// initialize opens a connection with a version that does not exist. The capture has the outcome.
func (w *wrongSender) initialize(ctx context.Context, request matrix.WrongRequest) {
	conn := w.prober.recording.Connections()
	if w.prober.announce(ctx, w.scenario) != nil || w.announceRequest(ctx, request, conn) != nil {
		return
	}
	limited, cancel := context.WithTimeout(ctx, wrongRequestTimeout+3*w.connectTook)
	defer cancel()
	identity := client.Identity{Capabilities: w.scenario.Capabilities, Version: matrix.UnknownLegacyVersion}
	if unreachable(w.prober.client.RestartAs(limited, identity)) {
		w.markUnreached(ctx)
	}
}

func (w *wrongSender) announceRequest(ctx context.Context, request matrix.WrongRequest, conn int) error {
	scenario := matrix.Scenario{Era: w.scenario.Era, Kind: matrix.KindWrongRequest, Request: request.ID}
	return w.prober.record(ctx, conn, scenario)
}

func (w *wrongSender) timeout() time.Duration {
	if w.prober.ignoredOne {
		return w.limit(afterSilenceTimeout)
	}
	return w.limit(wrongRequestTimeout)
}

// limit adds the server's usual delay to a margin, within the user's timeout.
func (w *wrongSender) limit(margin time.Duration) time.Duration {
	timeout := margin + 2*w.ordinaryTook
	return min(timeout, cmp.Or(w.prober.options.Client.Timeout, timeout))
}

func answeredByStatus(err error) bool {
	return errors.Is(err, transport.ErrSessionExpired) || errors.As(err, new(*transport.ResponseError))
}

// noteServed remembers a client that the server has accepted, for the wrong requests.
// The one with all extensions is the least likely to be refused for what it lacks.
func (p *prober) noteServed(s matrix.Scenario) {
	era := p.client.State().Era
	if p.served[era] == "" || s.Kind == matrix.KindAll {
		p.served[era] = s.Capabilities
	}
	tools := p.client.List(mcp.ListTools)
	p.listsUnknownName = p.listsUnknownName || slices.ContainsFunc(tools, func(tool rawjson.Value) bool {
		return tool.Get("name").Text() == matrix.UnknownName
	})
}
