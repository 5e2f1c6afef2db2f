package cli

import (
	"embed"
	"strings"

	"github.com/spf13/cobra"
)

// detailFiles holds NAME.md for each command or help topic that needs more than its description.
// The files are printed nearly as they are, so they use only headings, paragraphs, lists and indented blocks.
//
//go:embed details/*.md
var detailFiles embed.FS

// helpTopics explain the flags that several commands share.
func helpTopics() []*cobra.Command {
	return []*cobra.Command{
		{Use: "connecting", Short: "How mcparley connects to a server, and stops it"},
		{Use: "signing-in", Short: "How mcparley signs in to a server with OAuth"},
		{Use: "watching", Short: "What --watch does when you save a file"},
	}
}

// details returns the Markdown that follows a command's examples, or "" if it has none.
func details(cmd *cobra.Command) string {
	text, _ := detailFiles.ReadFile("details/" + cmd.Name() + ".md")
	return string(text)
}

// plainText lays out details as the other sections of the help are: a title with a colon, and indented lines.
func plainText(markdown string) string {
	var out strings.Builder
	for _, section := range strings.Split("\n"+markdown, "\n## ")[1:] {
		title, body, _ := strings.Cut(section, "\n\n")
		out.WriteString("\n" + title + ":\n")
		for line := range strings.Lines(body) {
			out.WriteString(strings.TrimRight("  "+line, " \n") + "\n")
		}
	}
	return strings.TrimPrefix(out.String(), "\n")
}
