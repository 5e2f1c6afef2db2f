package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/mcparley/mcparley/internal/report"
	"github.com/mcparley/mcparley/internal/text"
	"github.com/mcparley/mcparley/session/transport"
)

func checkCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [FILE | TARGET]",
		Short: "Print the negotiation and the findings",
		Long: "Print the negotiation and the findings. With a TARGET (`-- COMMAND ARG...` or a URL) it connects and lists, and calls no tool.\n" +
			fileHelp + "\nIt exits 0 if all is well, 1 for findings at or above --fail-on or an unmet --require, and 2 if there was nothing to judge.",
		Example: `  mcparley check
  mcparley check --with ui --require ui -- node server.js
  mcparley check --format junit --fail-on warning --ignore degraded today.jsonl`,
	}
	var flags clientFlags
	flags.register(cmd.Flags())
	connecting := flagNames(cmd.Flags())
	judging := addReportFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		policy, err := judging.policy(a)
		if err != nil {
			return err
		}
		target, files, err := flags.target(cmd, args)
		switch {
		case errors.Is(err, errNoTarget) && len(files) > 1:
			return errors.New("check takes one file; a server's command goes after --")
		case errors.Is(err, errNoTarget):
			if index := slices.IndexFunc(connecting, cmd.Flags().Changed); index >= 0 {
				return fmt.Errorf("--%s is for connecting to a server, and does nothing to a file", connecting[index])
			}
		case err != nil:
			return err
		case len(files) > 0:
			return errors.New("check takes a file or a server, not both")
		default:
			path, err := a.visit(cmd.Context(), &flags, target)
			if err != nil {
				return err
			}
			files = []string{path}
		}
		return a.judge(cmd.Context(), files, policy, judging.format())
	}
	return cmd
}

// visit surveys a server and leaves. It returns the path of the recording.
func (a *app) visit(ctx context.Context, flags *clientFlags, target transport.Target) (string, error) {
	d, err := flags.prepare(a, target, say)
	if err != nil {
		return "", err
	}
	defer d.recording.Close()
	c, err := d.survey(ctx, say)
	if err != nil {
		return "", err
	}
	return d.recording.Path(), c.Close()
}

// judge prints the report on a FILE argument, and returns the exit status that it earns.
func (a *app) judge(ctx context.Context, file []string, policy report.Policy, format report.Format) error {
	s, err := a.load(ctx, file)
	if err != nil {
		return err
	}
	defer s.Close()
	return a.printReport(report.New(s, policy), format)
}

func (a *app) printReport(r *report.Report, format report.Format) error {
	if r.Messages > 0 || len(r.Findings) > 0 {
		if err := a.print(func(page *text.Page) { format.Write(page, r) }); err != nil {
			return err
		}
	}
	switch {
	case r.Messages == 0:
		return fmt.Errorf("%s holds no JSON-RPC message, so there is nothing to judge", r.File)
	case !r.Passed:
		return exitStatus(exitFindings)
	}
	return nil
}
