package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mcparley/mcparley/internal/ops"
)

func checkCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [FILE... | TARGET]",
		Short: "Report what is wrong with a server, a recording or a log",
		Long: "Report what is wrong with a server, a recording or a log, and how to fix it. " +
			"With a TARGET, check connects and lists what the server offers. It calls only the tools in --calls.\n" +
			"The exit status is 0 if all is well, 1 for findings at or above --fail-on or an unmet --require, " +
			"and 2 if there was nothing to check.\n" +
			fileHelp + "\n" + targetHelp,
		Example: `  mcparley check
  mcparley check --with ui --require ui -- node server.js
  mcparley check --all
  mcparley check clock.jsonl sales.jsonl
  mcparley check --format junit --fail-on warning --ignore degraded today.jsonl`,
		ValidArgsFunction: completeFile,
	}
	var flags clientFlags
	serverFlags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.register(serverFlags)
	var calls callsFlag
	calls.register(serverFlags, "run the saved calls in `FILE`, and judge what they expect")
	cmd.Flags().AddFlagSet(serverFlags)
	reporting := addReportFlags(cmd)
	all := cmd.Flags().Bool("all", false, "check every server in the hosts' configs, or in the one of --config")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *all {
			if err := refuseWithAll(args, serverFlags); err != nil {
				return err
			}
			return checker{a}.checkAll(cmd.Context(), &flags, reporting)
		}
		policy, err := reporting.policy(a)
		if err != nil {
			return err
		}
		target, files, err := flags.target(cmd, args)
		switch {
		case errors.Is(err, errNoTarget):
			return checker{a}.checkFiles(cmd.Context(), files, firstGiven(serverFlags), policy, reporting.format())
		case err != nil:
			return err
		case len(files) > 0:
			return fmt.Errorf("unexpected argument %q; check takes a file or a server, not both", files[0])
		}
		config, err := flags.connectConfig(a, target, say)
		if err != nil {
			return err
		}
		if err := calls.apply(&config); err != nil {
			return err
		}
		r, failure := ops.CheckServer(cmd.Context(), config, policy)
		return a.printServerReport(r, failure, reporting.format())
	}
	return cmd
}

// checker runs check on files and on configs.
type checker struct{ app *app }
