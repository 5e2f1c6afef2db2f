package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/internal/output/report"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/session/live/client"
	"github.com/mcparley/mcparley/session/live/transport"
)

// Check returns the report on a loaded session, with its secrets masked.
func Check(ctx context.Context, s *session.Session, policy report.Policy) *report.Report {
	return report.New(ctx, s, policy).Masked(s)
}

// CheckServer connects, lists what the server offers, and reports on the recording. It calls only the saved calls.
// If the connection fails and no finding explains why, it returns the report and also an error.
func CheckServer(ctx context.Context, config ConnectConfig, policy report.Policy) (*report.Report, error) {
	recording, err := config.StartRecording("check")
	if err != nil {
		return nil, err
	}
	failure := config.listAll(ctx, recording)
	if err := recording.Close(); err != nil {
		return nil, err
	}
	return config.buildReport(ctx, recording.Path(), failure, policy)
}

func (c ConnectConfig) listAll(ctx context.Context, recording *capture.Writer) error {
	if c.SavedCalls != nil {
		c.Client.Answerer = c.SavedCalls.Attach(recording, nil)
	}
	connection, err := client.Connect(ctx, c.Target, recording, c.Client)
	if err != nil {
		return err
	}
	err = connection.Survey(ctx)
	if errors.Is(err, client.ErrEndlessList) {
		c.Notify(c.errorText(err))
		err = nil
	}
	if c.SavedCalls != nil && connection.State().Err == nil {
		_, runErr := c.SavedCalls.RunAll(ctx, connection)
		err = cmp.Or(runErr, err)
	}
	return cmp.Or(err, connection.Close())
}

// buildReport reports on a new recording. Failure is what ended the run early, or nil.
func (c ConnectConfig) buildReport(
	ctx context.Context, path string, failure error, policy report.Policy,
) (*report.Report, error) {
	if errors.Is(failure, context.Canceled) {
		return nil, failure
	}
	s, err := load(ctx, path, c.Catalog)
	if err != nil {
		return nil, cmp.Or(failure, err)
	}
	defer s.Close()
	r := Check(ctx, s, policy)
	if failure == nil {
		return r, nil
	}
	findingsExplain := r.Unjudged == "" && r.Faulty
	if findingsExplain {
		return r, nil
	}
	r.Fail("the connection failed before the check was complete")
	return r, &RecordedError{Err: c.maskError(s, withKnownCause(failure, r)), Recording: path}
}

// withKnownCause replaces the general advice on a server's exit, if a finding says more than that it exited.
func withKnownCause(failure error, r *report.Report) error {
	cause, found := r.FirstError()
	exitIsUnexplained := slices.ContainsFunc(r.Findings, func(f report.Finding) bool {
		return f.Rule == rules.ServerExited.ID
	})
	if !errors.Is(failure, transport.ErrExited) || !found || exitIsUnexplained {
		return failure
	}
	return fmt.Errorf("the server exited; the report has the cause and the fix, under %s", cause.Rule)
}
