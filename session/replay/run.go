package replay

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/protocol"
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
	r := run{Plan: p, answers: &answers{given: slices.Clone(p.inputs.given)}, tell: tell, limit: cmp.Or(options.Timeout, taskLimit)}
	options.Answerer = r.answers
	r.client = client.New(target, recording, options)
	failure := r.visitAll(ctx)
	if err := cmp.Or(r.client.Close(), ctx.Err()); err != nil {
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
	return r.conclude(ctx, replayed, failure)
}

// conclude compares the replay with its source. The failure, if any, is what stopped it early.
func (r *run) conclude(ctx context.Context, replayed *session.Session, failure error) (*compare.Comparison, error) {
	if failure != nil && !recorded.Answered(replayed) {
		return nil, failure
	}
	comparison, err := compare.Sessions(ctx, r.source, replayed, r.comparing)
	if err != nil {
		return nil, err
	}
	comparison.Remarks = slices.Insert(comparison.Remarks, 0, slices.Concat(r.Skipped, r.remarks)...)
	if failure == nil {
		return comparison, nil
	}
	// A replay that was cut short must not pass for a clean one.
	if len(comparison.Differences) == 0 && r.progress.Step < r.progress.Steps {
		return nil, failure
	}
	comparison.Remarks = append(comparison.Remarks, "The replay stopped early: "+failure.Error())
	return comparison, nil
}

// taskLimit bounds a task unless the user gives a timeout.
const taskLimit = 10 * time.Minute

type run struct {
	*Plan
	client   *client.Client
	answers  *answers
	tell     func(Progress)
	limit    time.Duration
	progress Progress
	remarks  []string
}

func (r *run) visitAll(ctx context.Context) error {
	for _, v := range r.visits {
		r.progress.Steps += len(v.steps)
	}
	for _, v := range r.visits {
		if err := r.visit(ctx, v); err != nil {
			return err
		}
	}
	return nil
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
		r.progress.Step, r.progress.Title = r.progress.Step+1, recorded.Title(s.row)
		r.tell(r.progress)
		request, err := r.source.Message(s.row.Parts[0])
		if err != nil {
			return err
		}
		r.answers.expect(s.row.Index)
		if request.Method == protocol.Listen {
			subscriptions.Go(func() { _, _ = r.client.Call(ctx, request.Method, r.params(request)) })
		} else if err := r.take(ctx, s, request); err != nil {
			r.remarks = append(r.remarks, fmt.Sprintf("#%d %s: %v", request.Frame, recorded.Title(s.row), err))
		}
	}
	return nil
}
