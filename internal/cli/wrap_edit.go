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
	cmd.Args, cmd.ValidArgsFunction = atMost(1), offer(serverNames)
	registerConfig(cmd.Flags(), &f.config)
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "show the change, and do not make it")
	return f
}

// withEntry returns a command that edits the entry which its NAME argument names, or without one lists the names.
func (f *editFlags) withEntry(a *app, find func(hosts.Config, string) (hosts.Server, error), edit func(hosts.Server) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		config, err := readConfig(f.config)
		if err != nil {
			return err
		}
		if len(args) == 0 && len(config.Servers) > 0 {
			return a.print(func(page *text.Page) {
				page.Document(fmt.Sprintf("`%s NAME` takes one of these servers:%s\n", cmd.CommandPath(), config.List()))
			})
		}
		server, err := find(config, strings.Join(args, ""))
		if err != nil {
			return err
		}
		return edit(server)
	}
}

// apply makes a change, and shows it with advice on what comes next.
func (f *editFlags) apply(a *app, server hosts.Server, change *hosts.Change, ifEmpty string, advice ...string) error {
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
