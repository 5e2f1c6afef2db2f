package tui

import (
	"context"
	"testing"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/session/live/apps"
)

// notedViews notes what it is asked to run. Package e2e runs views in a browser.
type notedViews struct {
	last  apps.Call
	hangs bool // a headless run lasts until it is cancelled
}

func (v *notedViews) Serve(_ context.Context, call apps.Call) (string, error) {
	v.last = call
	return "http://127.0.0.1:1/", nil
}

func (v *notedViews) RunHeadless(ctx context.Context, call apps.Call) (apps.Run, error) {
	if v.hangs {
		<-ctx.Done()
		return apps.Run{}, ctx.Err()
	}
	v.last = call
	return apps.Run{Picture: &capture.PicturePayload{}}, nil
}

func (v *notedViews) LastCall() apps.Call { return v.last }

func (v *notedViews) Suspend() {}

func (v *notedViews) Resume(_ context.Context, repeated apps.Call) error {
	v.last = repeated
	return nil
}

func (v *notedViews) Close() error { return nil }

func callChart(u *user) {
	u.host.browser = func(string) error { return nil }
	u.calls("chart").seesEnded("chart")
}

func TestAViewGetsTheResultThatTheUserHas(t *testing.T) {
	u := connect(t)
	u.presses("H").sees("Select a tool that has a view")
	callChart(u)
	u.presses("H").awaits("The view has run")
	if call := u.env.Views.LastCall(); call.Tool != "chart" || !call.Result.Get("content").Exists() {
		t.Errorf("the view was run for %+v", call)
	}
}

func TestAViewIsRunFromTheListOfTools(t *testing.T) {
	u := connect(t)
	u.presses("b").awaits("chart").presses("/", "chart", "enter").sees("V run view")
	u.presses("H").sees("run the view").presses("enter").awaits("The view has run")
	if call := u.env.Views.LastCall(); call.Tool != "chart" || call.Result.Exists() {
		t.Errorf("the view was run for %+v", call)
	}
}

func TestAHeadlessRunCanBeCancelled(t *testing.T) {
	u := connect(t)
	views := u.env.Views.(*notedViews)
	views.hangs = true
	callChart(u)
	u.presses("H").awaits("Starting the view", "x cancel").presses("H").sees("still starting")
	u.presses("x").awaits("You cancelled").misses("x cancel")
	views.hangs = false
	u.presses("H").awaits("The view has run")
}
