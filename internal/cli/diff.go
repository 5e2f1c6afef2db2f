package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/mcparley/mcparley/internal/ops"
	"github.com/mcparley/mcparley/internal/output/console"
	"github.com/mcparley/mcparley/internal/output/report"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/session/diff"
)

func diffCommand(a *app) *cobra.Command {
	var options diff.Options
	cmd := &cobra.Command{
		Use:   "diff A B",
		Short: "Print what changed between two captures",
		Long: "Print what changed between two captures: the negotiation, the findings, the definitions, " +
			"and the outcomes of the calls that are in both.\n" +
			"It ignores order, ids, durations, task ids, the number of polls or restarts, and notes about timing. " +
			"The exit status is 1 if there is a difference.",
		Example: `  mcparley diff yesterday.jsonl today.jsonl
  mcparley diff --ignore-path '/content/*/text' direct.jsonl gateway.jsonl`,
		ValidArgsFunction: completeFile,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 {
				return errors.New("diff takes two captures, as in `mcparley diff yesterday.jsonl today.jsonl`")
			}
			return nil
		},
	}
	format := addComparisonFlags(cmd, &options.IgnorePaths)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var sides [2]*session.Session
		for i := range sides {
			s, err := a.openWith(cmd.Context(), session.Opener{}, fileIn(args[i:]))
			if err != nil {
				return err
			}
			defer s.Close()
			sides[i] = s
		}
		if err := loadToCompare(cmd.Context(), sides); err != nil {
			return err
		}
		comparison, err := ops.Diff(cmd.Context(), sides[0], sides[1], options)
		if err != nil {
			return err
		}
		return a.printComparison(comparison, format)
	}
	return cmd
}

// loadToCompare loads both sides at once.
func loadToCompare(ctx context.Context, sides [2]*session.Session) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, s := range sides {
		group.Go(func() error {
			defer s.ReleaseDecoders()
			return s.Load(ctx)
		})
	}
	return group.Wait()
}

func addComparisonFlags(cmd *cobra.Command, ignorePaths *[]string) (format *choice) {
	cmd.Flags().StringArrayVar(ignorePaths, "ignore-path", nil,
		"ignore this JSON `POINTER` in results; * is any key or index; repeatable")
	return addChoice(cmd, "format", "how to print the differences", "text", "json")
}

// printComparison prints a comparison, and returns its exit status.
func (a *app) printComparison(comparison report.Comparison, format *choice) error {
	err := a.print(func(page *console.Page) {
		if format.value == "json" {
			page.JSON(comparison)
		} else {
			report.WriteComparison(page, comparison.Comparison)
		}
	})
	if err == nil && len(comparison.Differences) > 0 {
		return exitStatus(exitFindings)
	}
	return err
}
