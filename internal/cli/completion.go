package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/sanitize"
	"github.com/mcparley/mcparley/session/live/hostconfig"
	"github.com/mcparley/mcparley/session/recordings"
	"github.com/mcparley/mcparley/themes"
)

// completer completes the values of flags in a shell.
type completer struct{ app *app }

// completeFlags registers the completions of shared flags, on a command and its subcommands.
func (comp completer) completeFlags(cmd *cobra.Command) {
	for name, choices := range map[string]func() []string{
		"with":     comp.extensionNames,
		"without":  comp.extensionNames,
		"require":  comp.extensionNames,
		"ignore":   ruleIDs,
		"host":     comp.hostIDs,
		"server":   serverNames,
		"auth":     func() []string { return authChoices },
		"protocol": func() []string { return mcp.Versions },
		"theme":    func() []string { return append(themes.Names(), ownThemes()...) },
	} {
		_ = cmd.RegisterFlagCompletionFunc(name, completeList(choices)) // Not every command has every flag.
	}
	_ = cmd.RegisterFlagCompletionFunc("filter", comp.completeFilter)
	for _, subcommand := range cmd.Commands() {
		comp.completeFlags(subcommand)
	}
}

// completeList completes the last item of a comma-separated list.
// It leaves out choices with control characters, since some choices come from files.
func completeList(choices func() []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) (offered []string, _ cobra.ShellCompDirective) {
		earlier := typed[:strings.LastIndex(typed, ",")+1]
		for _, choice := range choices() {
			if strings.HasPrefix(earlier+choice, typed) && sanitize.Line(choice) == choice {
				offered = append(offered, earlier+choice)
			}
		}
		return offered, cobra.ShellCompDirectiveNoFileComp
	}
}

// completeFile offers the latest recordings. Once what is typed matches none, the shell completes file names.
func completeFile(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	const maxOffered = 20
	paths, _ := completeList(func() (paths []string) {
		all, _ := recordings.List()
		for _, recording := range all[:min(len(all), maxOffered)] {
			paths = append(paths, recording.Path)
		}
		return paths
	})(cmd, args, typed)
	return paths, cobra.ShellCompDirectiveKeepOrder
}

func ruleIDs() (ids []string) {
	for _, rule := range rules.All() {
		ids = append(ids, rule.ID)
	}
	return ids
}

func (comp completer) extensionNames() (names []string) {
	known, err := comp.app.catalog()
	if err != nil {
		known = catalog.Builtin()
	}
	for _, extension := range known.All() {
		names = append(names, catalog.Short(extension.ID))
	}
	return names
}

// serverNames offers only plain names.
// A project's config comes with its repository, and some shells expand what is offered.
func serverNames() (names []string) {
	for _, server := range hostconfig.All().Servers {
		if plainName().MatchString(server.Name) {
			names = append(names, server.Name)
		}
	}
	return names
}

var plainName = lazy.Regexp(`^[\pL\pN_.@/:+-]+$`)
