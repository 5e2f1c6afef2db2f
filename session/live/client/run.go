package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/mcparley/mcparley/internal/lib/bug"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/wait"
)

const (
	maxRounds = 25
	busyPause = 250 * time.Millisecond // before a retry for which the server asked no input
)

// Request is something to follow to its end.
type Request struct {
	Method string
	Params rawjson.Value // as for Call
	// Extensions, if set, replace the client's. Before 2026-07-28 the request then has a connection of its own.
	Extensions *rawjson.Object
	// Verbatim adds nothing that the protocol does not require: no progress token, no request for a core task,
	// and no listing of tools. Headers then follow the lists that were themselves Run.
	Verbatim bool
	// TaskLimit, if set, is how long a task may take before it is cancelled.
	TaskLimit time.Duration
	// OnUpdate, if set, is called one at a time, and never after Run returns. It must not block.
	OnUpdate func(Update)
}

// job is one Request under way.
type job struct {
	request Request
	client  *Client
	conn    *negotiatedConn

	mu       sync.Mutex
	finished bool
	task     string // its id, once there is one
	last     Update // of the task
}

// Run sends a request, answers the input that it needs, follows the task that it may become,
// and returns the final result.
// The server's own failures are an *Error or a *TaskError. The end of ctx cancels the request or its task.
func (c *Client) Run(ctx context.Context, request Request) (_ rawjson.Value, err error) {
	defer bug.Recover(func(caught error) { err = caught })
	ctx, done := c.operations.track(ctx)
	defer done()
	s, err := c.connection()
	if err != nil {
		return "", err
	}
	if request.Params, err = parseParams(request.Method, request.Params); err != nil {
		return "", err
	}
	if request.Extensions != nil && !s.modern {
		return c.runInOwnSession(ctx, s, request)
	}
	j := &job{request: request, client: c, conn: s}
	if err := j.prepare(ctx); err != nil {
		return "", err
	}
	defer j.forwardUpdates()()
	result, err := j.callUntilAnswered(ctx)
	if err == nil && j.request.Verbatim && j.request.Method == mcp.ListTools {
		c.lists.learnTools(result, j.request.Params.Get("cursor").Exists())
	}
	switch resultType := result.Get("resultType"); {
	case err != nil:
		return "", err
	case !s.modern && j.request.Params.Get("task").Exists() && result.Get("task", "taskId").IsString():
		return j.followTask(ctx, result.Get("task"))
	case !s.modern || !resultType.Exists() || resultType.Text() == mcp.Complete:
		return result, nil
	case resultType.Text() == mcp.TaskHandle:
		return j.followTask(ctx, result)
	default:
		return result, fmt.Errorf("the server's result has resultType %s, which mcparley does not know", resultType)
	}
}

// runInOwnSession runs a request in a legacy session of its own, since a session's extensions cannot change.
func (c *Client) runInOwnSession(ctx context.Context, s *negotiatedConn, request Request) (rawjson.Value, error) {
	separate := newClient(c.dialer, Options{
		Protocol: s.version, Timeout: c.options.Timeout, Version: c.options.Version, Answerer: c.options.Answerer,
	})
	separate.profile.host.Store(c.profile.host.Load())
	separate.profile.setExtensions(*request.Extensions)
	separate.profile.setLogLevel(c.State().LogLevel)
	if err := separate.Restart(ctx); err != nil {
		return "", err
	}
	request.Extensions = nil
	result, err := separate.Run(ctx, request)
	return result, cmp.Or(separate.Close(), err)
}

// prepare completes the parameters. It fixes what the job declares, so that a task outlives a change of extensions.
func (j *job) prepare(ctx context.Context) error {
	c := j.client
	meta := j.request.Params.Get("_meta")
	extensions := c.State().Extensions
	if j.request.Extensions != nil {
		extensions = *j.request.Extensions
	}
	if j.conn.modern && (j.request.Extensions != nil || !meta.Get(mcp.MetaCapabilities).Exists()) {
		j.request.Params = setMeta(j.request.Params, mcp.MetaCapabilities, c.profile.capabilities(extensions))
	}
	if !meta.Get("progressToken").Exists() && !j.request.Verbatim {
		j.request.Params = setMeta(j.request.Params, "progressToken", c.caller.nextID())
	}
	coreTasks := !j.conn.modern && !j.request.Verbatim && j.conn.declares("tasks", "requests", "tools", "call")
	if j.request.Method != mcp.CallTool || !coreTasks && !j.needsParamHeaders() {
		return nil
	}
	if _, listed := c.lists.get(mcp.ListTools); !listed && !j.request.Verbatim {
		if err := c.Refresh(ctx, mcp.ListTools); err != nil && !errors.Is(err, ErrEndlessList) {
			return err
		}
	}
	name := j.request.Params.Get("name").Text()
	if err := c.lists.checkNotLeftOut(name); err != nil {
		return err
	}
	support := c.lists.definition(name).Get("execution", "taskSupport").Text()
	wanted := support == "required" || support == "optional" && extensions.Get(mcp.Tasks).Exists()
	if coreTasks && wanted && !j.request.Params.Get("task").Exists() {
		j.request.Params = j.request.Params.Object().With("task", "{}").Value()
	}
	return nil
}

func (j *job) needsParamHeaders() bool {
	return j.request.Method == mcp.CallTool && j.client.caller.modernHTTP(j.conn)
}

// callUntilAnswered repeats the request until the server needs no more input
// (Multi Round-Trip Requests, "Client Requirements").
func (j *job) callUntilAnswered(ctx context.Context) (rawjson.Value, error) {
	c := j.client
	params := j.request.Params
	mayRelist := j.needsParamHeaders()
	for range maxRounds {
		var headers http.Header
		if mayRelist {
			headers = c.lists.paramHeaders(params)
		}
		result, err := c.Call(ctx, j.request.Method, params)
		switch urlsRequired := refusalWith(err, mcp.CodeURLElicitationRequired); {
		case mayRelist && refusalWith(err, mcp.CodeHeaderMismatch) != nil:
			mayRelist = false
			err = j.relistForHeaders(ctx, params, headers, err)
		case urlsRequired != nil && !j.conn.modern:
			err = c.inputs.elicitURLs(ctx, urlsRequired)
		case j.conn.modern && result.Get("resultType").Text() == mcp.InputRequired:
			var responses rawjson.Value
			if requests := result.Get("inputRequests").Object(); len(requests) > 0 {
				responses, err = c.inputs.answerAll(ctx, requests)
			} else {
				err = wait.For(ctx, busyPause)
			}
			params = j.request.Params.Object().
				With("inputResponses", responses).
				With("requestState", result.Get("requestState")).
				Value()
		default:
			return result, err
		}
		if err != nil {
			return "", err
		}
	}
	return "", fmt.Errorf("the server still asks for input after %d rounds of %s; "+
		"check that the server reads and accepts the answers", maxRounds, j.request.Method)
}

// relistForHeaders lists the tools after the server has refused a call's headers.
// It returns nil only if the call would now have other headers.
// The same call is never repeated: the error may have come from behind a tool that did run.
func (j *job) relistForHeaders(ctx context.Context, params rawjson.Value, sent http.Header, refusal error) error {
	c := j.client
	if err := c.Refresh(ctx, mcp.ListTools); err != nil {
		return err
	}
	if err := c.lists.checkNotLeftOut(params.Get("name").Text()); err != nil {
		return err
	}
	if maps.EqualFunc(sent, c.lists.paramHeaders(params), slices.Equal) {
		return refusal
	}
	return nil
}
