package pane

import (
	"context"
	"os/exec"

	"github.com/mcparley/mcparley/session/live/apps"
	"github.com/mcparley/mcparley/session/play/rerun"
)

// ViewRunner runs the view of an App on the live client's connection. Call it in the background.
type ViewRunner interface {
	// Serve returns the address at which the user's browser can run the view, until the next run or Close.
	Serve(ctx context.Context, call apps.Call) (address string, err error)
	// RunHeadless runs the view in a hidden browser, until the view settles.
	RunHeadless(ctx context.Context, call apps.Call) (apps.Run, error)
	// LastCall returns the call of the latest run, with its result if it has one.
	LastCall() apps.Call
	// Suspend tears down the view in the user's browser, if any, before its server restarts.
	Suspend()
	// Resume runs that view again, with the result of the repeated call if that is the view's own.
	Resume(ctx context.Context, repeated apps.Call) error
	Close() error
}

// Rerunner connects a new client to a plan's mock, in a new capture. Call it in the background.
type Rerunner func(ctx context.Context, plan *rerun.Plan) (Rerun, error)

// Rerun is a client that is ready to run a recorded view.
type Rerun struct {
	Views     ViewRunner
	Call      apps.Call
	Recording string    // the path of the new capture
	Inspector *exec.Cmd // shows that capture
	Close     func() error
}

// ViewNotice gives the address of a view's page. openErr is the failure to open the user's browser, if any.
func ViewNotice(address string, openErr error) Notice {
	if openErr != nil {
		return Notice{Text: "No browser opened. Press H to run the view headless, or open " + address, Failed: true}
	}
	return Notice{Text: "The view runs in your browser, at " + address}
}
