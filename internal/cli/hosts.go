package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/mcparley/mcparley/decode/explain"
	"github.com/mcparley/mcparley/decode/hosts"
	"github.com/mcparley/mcparley/internal/lib/home"
	"github.com/mcparley/mcparley/internal/lib/sanitize"
	"github.com/mcparley/mcparley/internal/ops"
	"github.com/mcparley/mcparley/internal/output/console"
)

func hostsCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hosts [NAME | --draft [FILE]]",
		Short: "Print what is known of each host",
		Long: "Print what is known of each host: how it connects, what it refuses, its limits, " +
			"and the version, date and source of each fact. NAME may also be a profile's file.",
		Example: `  mcparley hosts
  mcparley hosts gemini-cli
  mcparley hosts --draft today.jsonl > my-host.yaml`,
		Args:              atMost(1),
		ValidArgsFunction: completeList(completer{a}.hostIDs),
	}
	draft := cmd.Flags().Bool("draft", false, "print a profile for the client in FILE, or in the latest recording")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *draft {
			return a.draftProfile(cmd.Context(), fileIn(args))
		}
		set, err := a.hosts()
		if err != nil {
			return err
		}
		if len(args) == 0 {
			return a.print(func(page *console.Page) { writeHosts(page, set) })
		}
		profile, err := findHost(set, args[0])
		if err != nil {
			return err
		}
		return a.print(func(page *console.Page) { writeProfile(page, explain.Host(profile)) })
	}
	return cmd
}

func (comp completer) hostIDs() []string {
	set, err := comp.app.hosts()
	if err != nil {
		return hosts.Builtin().IDs()
	}
	return set.IDs()
}

func (a *app) draftProfile(ctx context.Context, file string) error {
	s, err := a.load(ctx, file)
	if err != nil {
		return err
	}
	defer s.Close()
	draft, err := ops.DraftProfile(s)
	if err != nil {
		return err
	}
	if _, err := fmt.Print(sanitize.Lines(draft)); err != nil {
		return err
	}
	say(fmt.Sprintf("save this as a .yaml file in %s, or give the file to --host", home.Hosts()))
	return nil
}

func writeHosts(page *console.Page, set *hosts.Set) {
	rows := [][]console.Span{page.Heading("host", "name", "version", "date", "facts", "protocol")}
	for _, p := range set.All() {
		protocol := "unknown"
		if p.Client != nil {
			protocol = p.Client.Protocol
		}
		source := latestSource(p)
		rows = append(rows, console.PlainRow(p.ID, p.Name(), source.Version, source.Date, string(source.Basis), protocol))
	}
	page.Table(0, rows)
	page.Line(0)
	page.Paragraph(0, console.Plain("`mcparley hosts NAME` prints each fact with its source. "+
		"Your own profiles go in "+home.Hosts()+"."))
}

func latestSource(p *hosts.Profile) (latest hosts.Source) {
	for _, key := range slices.Sorted(maps.Keys(p.Sources)) {
		if source := p.Sources[key]; source.Date > latest.Date {
			latest = source
		}
	}
	return latest
}

func writeProfile(page *console.Page, profile explain.Page) {
	page.Line(0, console.In(page.Theme.Title, profile.Title), console.In(page.Theme.Muted, "  "+profile.Tag))
	if profile.Summary != "" {
		page.Paragraph(0, console.Plain(profile.Summary))
	}
	for _, fact := range profile.Facts {
		page.Paragraph(2, console.In(page.Theme.Accent, fact.Label+": "), console.Plain(fact.Text))
	}
}
