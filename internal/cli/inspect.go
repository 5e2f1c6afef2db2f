package cli

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/ops"
	"github.com/mcparley/mcparley/session/live/apps"
	"github.com/mcparley/mcparley/session/live/client"
	"github.com/mcparley/mcparley/session/live/transport"
	"github.com/mcparley/mcparley/tui"
)

// inspectFlags are the flags of the inspector on a live server.
type inspectFlags struct {
	clientFlags
	watch watchFlags
	calls callsFlag
}

func inspectCommand(a *app) *cobra.Command {
	flags := inspectFlags{calls: callsFlag{mayBeEmpty: true}}
	cmd := &cobra.Command{
		Use:   "mcparley [TARGET]",
		Short: "A debugger for the Model Context Protocol",
		Long: "mcparley records what an MCP client and server say to each other, and names what is wrong.\n" +
			"Given a TARGET, it connects as a client, records, and opens the inspector.\n" +
			"Without one, it lists recordings and configured servers.\n" + targetHelp,
		Example: `  mcparley demo
  mcparley --watch src -- node src/server.js
  mcparley --with ui -- python server.py
  mcparley --header "Authorization: Bearer $TOKEN" https://mcp.example.com/mcp`,
		Args:                       cobra.ArbitraryArgs,
		SuggestionsMinimumDistance: 2,
		RunE: func(cmd *cobra.Command, args []string) error {
			target, rest, err := flags.target(cmd, args)
			switch {
			case len(rest) > 0:
				return unknownCommand(cmd, rest)
			case errors.Is(err, errNoTarget):
				return a.home(cmd, &flags)
			case err != nil:
				return err
			}
			return a.inspectServer(cmd.Context(), &flags, target)
		},
	}
	flags.register(cmd.Flags())
	a.addHostFlag(cmd)
	flags.watch.register(cmd.Flags())
	flags.calls.register(cmd.Flags(), "run the saved calls in `FILE` at the start; ctrl+s adds a call to it")
	return cmd
}

func needTerminal() error {
	if !term.IsTerminal(os.Stdout.Fd()) {
		return errors.New("the inspector needs a terminal; without one, use `mcparley check` or `mcparley log`")
	}
	return nil
}

// notices carries a live client's messages to the inspector.
type notices chan tui.Notice

func newNotices() notices { return make(notices, 16) }

func (n notices) tell(text string) { n.send(tui.Notice{Text: text}) }

func (n notices) fail(text string) { n.send(tui.Notice{Text: text, Failed: true}) }

func (n notices) send(notice tui.Notice) {
	select {
	case n <- notice:
	default: // The inspector is behind, and the client must not wait for it.
	}
}

func (a *app) inspectServer(ctx context.Context, flags *inspectFlags, target transport.Target) error {
	if err := needTerminal(); err != nil {
		return err
	}
	notices := newNotices()
	config, err := flags.connectConfig(a, target, notices.tell)
	if err != nil {
		return err
	}
	if err := flags.calls.apply(&config); err != nil {
		return err
	}
	ctx, stopWatching := context.WithCancel(ctx)
	defer stopWatching()
	var excluded []string
	if config.Record.Path != "" {
		excluded = append(excluded, config.Record.Path)
	}
	saves, err := flags.watch.start(ctx, excluded, notices)
	if err != nil {
		return err
	}
	recording, err := config.StartRecording(capture.ByInspector)
	if err != nil {
		return err
	}
	answerer := tui.NewAnswerer()
	config.Client.Answerer = answerer
	if config.SavedCalls != nil {
		config.Client.Answerer = config.SavedCalls.Attach(recording, answerer)
	}
	config.Client.Watch = true
	c := client.New(config.Target, recording, config.Client)
	options := tui.Options{Notices: notices, Client: c, Answerer: answerer}
	options.Saves = saves
	options.Calls = config.SavedCalls
	options.Sources = sourceFiles(target)
	options.Arguments = openArguments(target)
	defer saveArguments(options.Arguments, config)
	return a.runInspector(ctx, recording, options, func(ctx context.Context) error {
		if err := c.Restart(ctx); err != nil && saves != nil {
			return nil // The inspector shows why, and the next save tries again.
		} else if err != nil {
			return &ops.RecordedError{Err: err, Recording: recording.Path()}
		}
		// A connection that is lost from here on shows in the inspector, which can make another.
		if err := c.Survey(ctx); err != nil && c.State().Err == nil && !errors.Is(err, context.Canceled) {
			notices.fail(errorText(err))
		}
		runSavedCalls(ctx, config.SavedCalls, c, notices)
		return nil
	})
}

// runInspector shows a client's recording while connect starts the conversation.
// If connect fails, the inspector closes.
func (a *app) runInspector(
	ctx context.Context, recording *capture.Writer, options tui.Options, connect func(context.Context) error,
) error {
	defer recording.Close()
	var err error
	if options.Theme, err = a.theme(); err != nil {
		return err
	}
	s, err := a.open(recording.Path())
	if err != nil {
		return err
	}
	defer s.Close()
	ctx, quit := context.WithCancel(ctx)
	connected := make(chan error, 1)
	go func() {
		err := connect(ctx)
		connected <- err
		if err != nil {
			quit()
		}
	}()
	options.Hints = advice
	options.Exporter = exportFromInspector
	if options.Views == nil {
		options.Views = ops.NewViewRunner(options.Client, recording, version(), apps.Display{})
	}
	inspectorErr := tui.Run(ctx, s, options)
	quit()
	if err = <-connected; errors.Is(err, context.Canceled) {
		err = nil
	}
	if err := cmp.Or(options.Views.Close(), options.Client.Close(), err); err != nil {
		return err
	}
	say("recorded to " + recording.Path())
	return inspectorErr
}
