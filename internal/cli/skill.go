package cli

import (
	_ "embed"
	"fmt"

	"github.com/spf13/cobra"
)

//go:embed skill.md
var skillFile string

func skillCommand(*app) *cobra.Command {
	return &cobra.Command{
		Use:   "skill",
		Short: "Print instructions for a coding agent",
		Long: "Print a short SKILL.md for a coding agent that writes an MCP server. " +
			"Save it where your agent looks for skills, or add it to AGENTS.md.",
		Example: "  mkdir -p .claude/skills/mcparley && mcparley skill > .claude/skills/mcparley/SKILL.md",
		Args:    atMost(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprint(cmd.OutOrStdout(), skillFile)
			return err
		},
	}
}
