package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcparley/mcparley/internal/lib/sanitize"
	"github.com/mcparley/mcparley/internal/lib/words"
	"github.com/mcparley/mcparley/internal/ops"
	"github.com/mcparley/mcparley/internal/output/report"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/session/live/transport"
	"github.com/mcparley/mcparley/session/play/replay"
)

type replayFlags struct {
	clientFlags
	filter      filterFlag
	ignorePaths []string
	format      *choice
	yes         bool
}

func replayCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "replay [FILE] TARGET",
		Short: "Send a capture's requests again, and print what changed",
		Long: "Send the recorded client's messages to a live server, with the recorded capabilities, " +
			"and compare the two runs as diff does. The exit status is 1 if there is a difference. " +
			"Replay asks before it calls a tool.\n" +
			fileHelp + "\n" + targetHelp,
		ValidArgsFunction: completeFile,
		Example: `  mcparley replay today.jsonl -- node server.js
  mcparley replay --yes --without ui --filter tool:chart --server weather`,
	}
	var f replayFlags
	f.register(cmd.Flags())
	f.format = addComparisonFlags(cmd, &f.ignorePaths)
	cmd.Flags().Var(&f.filter, "filter",
		"replay only the calls that match these `TERMS`, besides the handshake and the lists")
	cmd.Flags().BoolVarP(&f.yes, "yes", "y", false, "make the recorded calls without asking")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		target, files, err := f.target(cmd, args)
		if len(files) > 1 {
			return strayArgument(files[1])
		}
		if err != nil {
			return err
		}
		return f.run(cmd.Context(), a, fileIn(files), target)
	}
	return cmd
}

func (f *replayFlags) run(ctx context.Context, a *app, file string, target transport.Target) error {
	source, err := a.load(ctx, file)
	if err != nil {
		return err
	}
	defer source.Close()
	plan, err := f.plan(source)
	if err != nil {
		return err
	}
	mask := report.TextMask(source)
	if err := f.approve(ctx, plan, mask); err != nil {
		return err
	}
	config, err := f.connectConfig(a, target, func(line string) { say(mask(line)) })
	if err != nil {
		return err
	}
	comparison, err := ops.ReplayReport(ctx, config, plan, source)
	if err != nil {
		return err
	}
	err = a.printComparison(comparison, f.format)
	if err == nil && plan.AllSkipped() {
		return errors.New("every call was skipped, so only the handshake and any lists were compared")
	}
	return err
}

func (f *replayFlags) plan(source *session.Session) (*replay.Plan, error) {
	changes, err := f.changes(source.Catalog)
	if err != nil {
		return nil, err
	}
	options := replay.Options{Filter: f.filter.parsed, Changes: changes, IgnorePaths: f.ignorePaths}
	return replay.NewPlan(source, options)
}

func (f *replayFlags) approve(ctx context.Context, plan *replay.Plan, mask func(string) string) error {
	if f.yes || len(plan.Effects) == 0 {
		return nil
	}
	calls := words.Count(len(plan.Effects), "call")
	lines := []string{"this replay makes " + calls + " that may have effects (--filter picks some):"}
	for _, effect := range plan.Effects {
		lines = append(lines, sanitize.Line(mask(effect)))
	}
	say(strings.Join(lines, "\n  "))
	if agreed, err := confirm(ctx, "Make them?"); err != nil || agreed {
		return err
	}
	return errors.New("nothing was sent")
}
