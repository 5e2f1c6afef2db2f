package cli

import (
	"context"

	"github.com/mcparley/mcparley/internal/lib/browser"
	"github.com/mcparley/mcparley/internal/ops"
	"github.com/mcparley/mcparley/session/live/client"
	"github.com/mcparley/mcparley/tui"
)

// inspectApp opens the inspector, and the view in the user's browser.
func (a *app) inspectApp(ctx context.Context, app ops.App, notices notices) error {
	config := app.Config
	recording, err := config.StartRecording("app")
	if err != nil {
		return err
	}
	answerer := tui.NewAnswerer()
	config.Client.Answerer = answerer
	c := client.New(config.Target, recording, config.Client)
	views := ops.NewViewRunner(c, recording, version(), app.Display)
	options := tui.Options{Notices: notices, Client: c, Answerer: answerer, Views: views}
	return a.runInspector(ctx, recording, options, func(ctx context.Context) error {
		if err := app.Connect(ctx, c); err != nil {
			return &ops.RecordedError{Err: err, Recording: recording.Path()}
		}
		address, err := views.Serve(ctx, app.Call)
		if err != nil {
			return &ops.RecordedError{Err: err, Recording: recording.Path()}
		}
		notices.send(tui.ViewNotice(address, browser.Open(address)))
		return nil
	})
}
