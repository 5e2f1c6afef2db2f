package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/output/report"
	"github.com/mcparley/mcparley/session/play/demo"
	"github.com/mcparley/mcparley/tui"
	"github.com/mcparley/mcparley/tui/tour"
)

func demoCommand(a *app) *cobra.Command {
	var flags recordFlags
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Find and fix three faults in a built-in server, led by hints",
		Long: "Open the inspector on a built-in server that has three faults: a misspelt extension, a result that " +
			"breaks its outputSchema, and a view that its CSP blocks. Hints lead you to each cause and its fix. " +
			"The demo needs no browser and no network.\n\n" +
			"Without a terminal, it prints the report of `mcparley check` and exits with 0.",
		Example: "  mcparley demo\n  mcparley demo -o demo.jsonl --theme light",
		Args:    atMost(0),
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.demo(cmd.Context(), &flags) },
	}
	flags.register(cmd.Flags())
	return cmd
}

func (a *app) demo(ctx context.Context, flags *recordFlags) error {
	recording, err := flags.record(demo.Header())
	if err != nil {
		return err
	}
	if needTerminal() == nil {
		return a.inspectDemo(ctx, recording)
	}
	if err := errors.Join(demo.Run(ctx, recording), recording.Close()); err != nil {
		return err
	}
	say("there is no terminal for the inspector, so this is the report of `mcparley check` on the demo")
	r, err := a.buildReport(ctx, recording.Path(), report.Policy{})
	if err != nil {
		return err
	}
	return a.printReport(r, report.Formats[0])
}

func (a *app) inspectDemo(ctx context.Context, recording *capture.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	answerer := tui.NewAnswerer()
	d := demo.New(ctx, recording, demo.Pace, answerer)
	options := tui.Options{Client: d.Client, Answerer: answerer, Guide: tour.Of(d)}
	err := a.runInspector(ctx, recording, options, func(ctx context.Context) error {
		context.AfterFunc(ctx, cancel)
		// A restart by the user ends the demo early, which is no error. Close reports a failure to record.
		_ = d.Play(ctx)
		return nil
	})
	if err == nil {
		say("to inspect your own server, run `mcparley -- COMMAND` or `mcparley URL`")
	}
	return err
}
