package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcparley/mcparley/internal/hosts"
	"github.com/mcparley/mcparley/internal/text"
)

// editFlags are the flags of the commands that change a host's config.
type editFlags struct {
	config string
	dryRun bool
}

func addEditFlags(cmd *cobra.Command) *editFlags {
	f := &editFlags{}
	cmd.Args = cobra.MaximumNArgs(1)
	registerConfig(cmd.Flags(), &f.config)
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "show the change, and do not make it")
	return f
}

// entry finds the server that the NAME argument names. Without one, the error lists the names.
func (f *editFlags) entry(args []string, find func(hosts.Config, string) (hosts.Server, error)) (hosts.Server, error) {
	config, err := readConfig(f.config)
	if err != nil {
		return hosts.Server{}, err
	}
	return find(config, strings.Join(args, ""))
}

// apply makes a change, and shows it with advice on what comes next.
func (f *editFlags) apply(a *app, server hosts.Server, change *hosts.Change, ifEmpty string, advice ...string) error {
	if _, err := a.theme(); err != nil {
		return err
	}
	switch {
	case change.Empty():
		advice = []string{fmt.Sprintf("Nothing changed: %s %s.", server.Name, ifEmpty)}
	case f.dryRun:
		advice = []string{"Nothing changed: this was a dry run."}
	default:
		if err := change.Apply(); err != nil {
			return err
		}
	}
	return a.print(func(page *text.Page) {
		page.Line(0, text.In(page.Theme.Title, server.Name), text.Plain(" in "+server.Host+": "+server.File))
		removed, added := change.Diff()
		for _, line := range removed {
			page.Line(0, text.In(page.Theme.Error, "- "+line))
		}
		for _, line := range added {
			page.Line(0, text.In(page.Theme.Good, "+ "+line))
		}
		for _, line := range advice {
			page.Paragraph(0, text.Plain(line))
		}
	})
}
