package cli

import (
	"fmt"
	"os"
	"slices"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/internal/report"
	"github.com/mcparley/mcparley/internal/text"
)

// print writes a page to standard output, wrapped to the terminal if that is one.
func (a *app) print(write func(*text.Page)) error {
	theme, err := a.theme()
	if err != nil {
		return err
	}
	width, _, _ := term.GetSize(os.Stdout.Fd())
	page := text.NewPage(os.Stdout, theme, width)
	write(page)
	return page.Flush()
}

func flagNames(flags *pflag.FlagSet) (names []string) {
	flags.VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	return names
}

// reportFlags are the flags of every command that prints findings.
type reportFlags struct {
	formatName, failOn *choice
	ignore, require    []string
}

func addReportFlags(cmd *cobra.Command) *reportFlags {
	var names []string
	for _, format := range report.Formats {
		names = append(names, format.Name)
	}
	f := &reportFlags{
		formatName: addChoice(cmd, "format", "how to print the report", names...),
		failOn:     addChoice(cmd, "fail-on", "the least severity that exits 1", "error", "warning", "note", "never"),
	}
	cmd.Flags().StringSliceVar(&f.ignore, "ignore", nil, "leave out the findings of this `RULE`; repeatable")
	cmd.Flags().StringSliceVar(&f.require, "require", nil, "exit 1 unless the extension `ID` is on; repeatable")
	return f
}

func (f *reportFlags) format() report.Format {
	return report.Formats[slices.Index(f.formatName.allowed, f.formatName.value)]
}

func (f *reportFlags) policy(a *app) (policy report.Policy, err error) {
	policy.FailOn, _ = rules.ParseSeverity(f.failOn.value) // "never" is no severity.
	for _, id := range f.ignore {
		rule := rules.Find(id)
		if rule == nil {
			return policy, fmt.Errorf("--ignore: there is no rule %q; `mcparley explain` lists them", id)
		}
		policy.Ignore = append(policy.Ignore, rule)
	}
	known, err := a.catalog()
	if err != nil {
		return policy, err
	}
	for _, name := range f.require {
		id, err := extensionID(known, "--require", name)
		if err != nil {
			return policy, err
		}
		policy.Require = append(policy.Require, id)
	}
	return policy, nil
}
