package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/session"
)

// lastFilterTerm splits a filter before its last term, and after that term's sign.
var lastFilterTerm = lazy.Regexp(`(?s)^((?:.*\s)?[-!]?)(.*)$`)

// completeFilter completes the last term of a filter: first its field, and then its value.
func (comp completer) completeFilter(
	cmd *cobra.Command, args []string, typed string,
) ([]string, cobra.ShellCompDirective) {
	parts := lastFilterTerm().FindStringSubmatch(typed)
	earlier := parts[1]
	name, value, hasField := strings.Cut(parts[2], ":")
	var offered []string
	if hasField {
		values, directive := completeList(func() []string { return comp.filterValues(name) })(cmd, args, value)
		for _, value := range values {
			offered = append(offered, earlier+name+":"+value)
		}
		return offered, directive
	}
	for _, field := range session.FilterFields {
		if strings.HasPrefix(field.Name, name) {
			offered = append(offered, cobra.CompletionWithDesc(earlier+field.Name+":", field.Help))
		}
	}
	return offered, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}

// filterValues returns the values of a field that are known without reading a capture.
func (comp completer) filterValues(field string) (values []string) {
	switch field {
	case "method":
		values = []string{mcp.Discover, mcp.Initialize, mcp.CallTool, mcp.ReadResource, mcp.GetPrompt, mcp.GetTask}
		for _, listing := range mcp.Listings {
			values = append(values, listing.Method)
		}
	case "ext":
		values = comp.extensionNames()
	case "status":
		for status := session.Pending; status <= session.Unanswered; status++ {
			values = append(values, status.String())
		}
	case "rule":
		values = slices.Concat([]string{"any", rules.Error.String(), rules.Warning.String(), rules.Note.String()}, ruleIDs())
	case "from":
		senders := []capture.Source{capture.Client, capture.Server, capture.Stderr, decode.FromView, decode.FromHost}
		for _, sender := range senders {
			values = append(values, string(sender))
		}
	}
	return values
}
