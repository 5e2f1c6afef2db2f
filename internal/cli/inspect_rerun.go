package cli

import (
	"context"
	"os"
	"os/exec"
	"sync"

	"github.com/mcparley/mcparley/internal/ops"
	"github.com/mcparley/mcparley/session/live/transport"
	"github.com/mcparley/mcparley/session/play/rerun"
	"github.com/mcparley/mcparley/tui"
)

// rerunner runs the views of the recording that the inspector shows.
type rerunner struct {
	app *app

	mu     sync.Mutex
	latest ops.ConnectedApp
}

func (r *rerunner) connect(ctx context.Context, plan *rerun.Plan) (tui.Rerun, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	program, err := os.Executable()
	if err != nil {
		return tui.Rerun{}, err
	}
	config, err := r.app.defaultConfig(transport.Target{Hints: advice}, func(string) {})
	if err != nil {
		return tui.Rerun{}, err
	}
	app := ops.NewRecordedApp(config, plan)
	if r.latest, err = ops.ConnectApp(ctx, app); err != nil {
		return tui.Rerun{}, err
	}
	arguments := []string{"open", "--theme=" + r.app.themeName, r.latest.Recording}
	for _, file := range r.app.extensionFiles {
		arguments = append(arguments, "--extension="+file)
	}
	return tui.Rerun{
		Views: r.latest.Views, Call: app.Call, Recording: r.latest.Recording, Close: r.latest.Close,
		Inspector: exec.Command(program, arguments...),
	}, nil
}

// close waits for a hidden browser to end, if the user quits while one runs.
func (r *rerunner) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.latest.Close != nil {
		_ = r.latest.Close() // The inspector has shown any failure.
	}
}
