package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcparley/mcparley/internal/report"
	"github.com/mcparley/mcparley/internal/text"
	"github.com/mcparley/mcparley/session"
)

func logCommand(a *app) *cobra.Command {
	var terms string
	var follow bool
	cmd := &cobra.Command{
		Use:     "log [FILE]",
		Short:   "Print a capture's frames",
		Long:    "Print a capture's frames, one to a line.\n" + fileHelp + "\n\n" + filterHelp(),
		Example: "  mcparley log --follow\n  mcparley log --filter 'method:tools/call -status:ok' today.jsonl",
		Args:    atMost(1),
	}
	cmd.Flags().StringVar(&terms, "filter", "", "print only the exchanges that match these `TERMS`")
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "go on printing as the file grows, until interrupted")
	format := addChoice(cmd, "format", "how to print each frame", "text", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		filter, err := session.ParseFilter(terms)
		if err != nil {
			return fmt.Errorf("--filter: %w", err)
		}
		s, err := a.load(cmd.Context(), args)
		if err != nil {
			return err
		}
		defer s.Close()
		log := report.Log{Session: s, Filter: filter, JSON: format.value == "json"}
		var failure error
		err = a.print(func(page *text.Page) {
			if failure = log.WriteNew(cmd.Context(), page); failure != nil || !follow {
				return
			}
			for range s.Follow(cmd.Context()) {
				if failure = cmp.Or(log.WriteNew(cmd.Context(), page), s.State().Err); failure != nil {
					return
				}
			}
		})
		return cmp.Or(failure, err)
	}
	return cmd
}

func filterHelp() string {
	lines := []string{"A filter is terms that must all hold. A leading - negates one, and commas give alternatives."}
	for _, field := range session.FilterFields {
		lines = append(lines, fmt.Sprintf("  %-8s %s", field.Name+":", field.Help))
	}
	return strings.Join(append(lines, `  Any other word, or "quoted text", is looked for in the messages.`), "\n")
}
