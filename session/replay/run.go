package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/session/client"
	"github.com/mcparley/mcparley/session/compare"
	"github.com/mcparley/mcparley/session/internal/recorded"
	"github.com/mcparley/mcparley/session/transport"
)

// Progress is a step that is about to be taken.
type Progress struct {
	Step, Steps int // Step counts from 1
	Title       string
}

// Run replays the plan into a recording, and compares that with the source. It fails only if there is nothing to compare.
func (p *Plan) Run(ctx context.Context, target transport.Target, recording *capture.Writer, options client.Options, tell func(Progress)) (*compare.Comparison, error) {
	options.Answerer = p.answers
	c := client.New(target, recording, options)
	r := run{Plan: p, client: c, tell: tell, limit: cmp.Or(options.Timeout, taskLimit)}
	for _, v := range p.visits {
		r.progress.Steps += len(v.steps)
	}
	var failure error
	for _, v := range p.visits {
		if failure = r.visit(ctx, v); failure != nil {
			break
		}
	}
	if err := cmp.Or(c.Close(), ctx.Err()); err != nil {
		return nil, err
	}

	replayed, err := session.Open(recording.Path(), p.source.Catalog)
	if err != nil {
		return nil, err
	}
	defer replayed.Close()
	if err := replayed.Load(ctx); err != nil {
		return nil, err
	}
	if failure != nil && !recorded.Answered(replayed) {
		return nil, failure
	}
	comparison, err := compare.Sessions(ctx, p.source, replayed, p.comparing)
	if err != nil {
		return nil, err
	}
	comparison.Remarks = slices.Concat(p.Skipped, r.remarks, comparison.Remarks)
	if failure != nil {
		comparison.Remarks = append(comparison.Remarks, "The replay stopped early: "+failure.Error())
	}
	// A replay that was cut short must not pass for a clean one.
	if failure != nil && len(comparison.Differences) == 0 && r.progress.Step < r.progress.Steps {
		return nil, failure
	}
	return comparison, nil
}

// taskLimit bounds a task unless the user gives a timeout.
const taskLimit = 10 * time.Minute

type run struct {
	*Plan
	client   *client.Client
	tell     func(Progress)
	limit    time.Duration
	progress Progress
	remarks  []string
}

func (r *run) visit(ctx context.Context, v *visit) error {
	if err := r.client.Become(ctx, v.persona); err != nil {
		return err
	}
	var subscriptions sync.WaitGroup
	defer subscriptions.Wait()
	ctx, leave := context.WithCancel(ctx)
	defer leave()
	for _, s := range v.steps {
		if err := cmp.Or(ctx.Err(), r.client.State().Err); err != nil {
			return err
		}
		r.progress.Step, r.progress.Title = r.progress.Step+1, title(s.row)
		r.tell(r.progress)
		request, err := r.source.Message(s.row.Parts[0])
		if err != nil {
			return err
		}
		r.answers.expect(s.row.Index)
		if request.Method == protocol.Listen {
			subscriptions.Go(func() { _, _ = r.client.Call(ctx, request.Method, r.params(request)) })
		} else if err := r.take(ctx, s, request); err != nil {
			r.remarks = append(r.remarks, fmt.Sprintf("#%d %s: %v", request.Frame, title(s.row), err))
		}
	}
	return nil
}

// take replays one step. What the server makes of it is in the recording, and is no error here.
func (r *run) take(ctx context.Context, s *step, request *decode.Message) error {
	if s.cancelAfter > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithCancel(ctx)
		defer cancel()
		defer time.AfterFunc(s.cancelAfter, cancel).Stop()
	}
	if r.sentAsItWas(request) {
		message := request.Raw.Object()
		if request.Kind == decode.Request {
			message = message.With("id", rawjson.Quote(fmt.Sprint("replay-", request.Entry)))
		}
		_, err := r.client.SendRaw(ctx, string(message.Value()))
		return err
	}
	const mostPages = 1000
	params := r.params(request)
	for range cmp.Or(s.pages, mostPages) {
		result, err := r.client.Run(ctx, client.Request{Method: request.Method, Params: params, Verbatim: true, TaskLimit: r.limit})
		if errors.As(err, new(*client.Error)) || errors.As(err, new(*client.TaskError)) || errors.Is(err, context.Canceled) {
			return nil
		}
		cursor := result.Get("nextCursor")
		if err != nil || cursor.Text() == "" || cursor == params.Get("cursor") {
			return err
		}
		params = params.Object().With("cursor", cursor).Value()
	}
	return nil
}

// sentAsItWas reports whether the client would mend a message: a notification, or a modern request that lacks its _meta.
func (r *run) sentAsItWas(request *decode.Message) bool {
	wasModern := r.source.Summary().Connections[r.source.Row(request.Entry).Connection-1].Negotiation.Era == protocol.EraModern
	return request.Kind == decode.Notification || wasModern && r.client.State().Era == protocol.EraModern && !recorded.Capabilities(request).Exists()
}

// params returns a request's parameters for the era that the replay is in.
func (r *run) params(request *decode.Message) rawjson.Value {
	meta := request.Meta.With(protocol.MetaVersion, "") // The client knows which version was agreed.
	if r.client.State().Era != protocol.EraModern {
		meta = meta.With(protocol.MetaCapabilities, "").With(protocol.MetaClientInfo, "").With(protocol.MetaLogLevel, "")
	} else if capabilities := recorded.Capabilities(request); capabilities.Exists() {
		meta = meta.With(protocol.MetaCapabilities, recorded.Amend(capabilities, r.changes))
	}
	switch {
	case request.Body == nil:
		return ""
	case len(meta) == 0:
		return request.Body.With("_meta", "").Value()
	}
	return request.Body.With("_meta", meta.Value()).Value()
}
