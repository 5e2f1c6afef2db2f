package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/tui"
)

func openCommand(a *app) *cobra.Command {
	var filter string
	cmd := &cobra.Command{
		Use:     "open [FILE]",
		Short:   "Open the inspector on a capture, following it as it grows",
		Long:    "Open the inspector on a capture, following it as it grows.\n" + fileHelp,
		Example: "  mcparley open\n  mcparley open --filter rule:any today.jsonl",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if _, err := session.ParseFilter(filter); err != nil {
				return fmt.Errorf("--filter: %w", err)
			}
			s, err := a.open(args)
			if err != nil {
				return err
			}
			defer s.Close()
			theme, err := a.theme()
			if err := cmp.Or(err, needTerminal()); err != nil {
				return err
			}
			return tui.Run(cmd.Context(), s, tui.Options{Theme: theme, Filter: filter})
		},
	}
	cmd.Flags().StringVar(&filter, "filter", "", "start with these `TERMS` as the filter")
	return cmd
}

const fileHelp = "FILE may be - for standard input, or left out for the newest recording."
