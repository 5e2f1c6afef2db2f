package cli

import (
	"cmp"
	"context"
	"sync"

	"github.com/spf13/cobra"

	"github.com/mcparley/mcparley/session/diff"
	"github.com/mcparley/mcparley/session/play/replay"
	"github.com/mcparley/mcparley/tui"
)

func openCommand(a *app) *cobra.Command {
	var filter filterFlag
	var play bool
	cmd := &cobra.Command{
		Use:   "open [FILE...]",
		Short: "Open the inspector on captures or logs",
		Long: "Open the inspector on a file, or on several as one timeline. " +
			"It follows a capture, a log or a pipe that is still growing. " +
			"With --play, it shows the frames with their recorded timing.\n" +
			fileHelp + "\n\n" + filterHelp(),
		Example: "  mcparley open\n  mcparley open --filter rule:any today.jsonl\n" +
			"  mcparley open --play mcp-server-weather.log\n  mcparley open clock.jsonl sales.jsonl\n" +
			"  docker logs -f weather 2>&1 | mcparley open -",
		Args:              onlyFiles,
		ValidArgsFunction: completeFile,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.inspectFiles(cmd.Context(), filesIn(args), tui.Options{Filter: filter.terms, Play: play})
		},
	}
	cmd.Flags().Var(&filter, "filter", "start with these `TERMS` as the filter")
	cmd.Flags().BoolVar(&play, "play", false, "play the conversation from its start")
	return cmd
}

// inspectFiles opens the inspector on FILE arguments.
func (a *app) inspectFiles(ctx context.Context, files []string, options tui.Options) error {
	s, err := a.openAll(ctx, files)
	if err != nil {
		return err
	}
	defer s.Close()
	options.Theme, err = a.theme()
	if err := cmp.Or(err, needTerminal()); err != nil {
		return err
	}
	options.Hints = advice
	if s.IsMerged() { // A replay, or a view that runs again, would take several servers' calls for those of one.
		return tui.Run(ctx, s, options)
	}
	var replaying sync.Mutex // Held so that we do not leave before a replay has ended its server.
	defer replaying.Lock()
	options.Replayer = func(
		ctx context.Context, plan *replay.Plan, server string, notify func(string),
	) (*diff.Comparison, error) {
		replaying.Lock()
		defer replaying.Unlock()
		return a.replayFromInspector(ctx, plan, server, notify)
	}
	reruns := &rerunner{app: a}
	defer reruns.close()
	options.Rerunner = reruns.connect
	options.Exporter = exportFromInspector
	return tui.Run(ctx, s, options)
}
