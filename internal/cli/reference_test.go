package cli

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

var update = flag.Bool("update", false, "rewrite docs/reference/commands.md")

func TestTheCommandReferenceIsTheHelp(t *testing.T) {
	var doc strings.Builder
	doc.WriteString("# Commands\n\n<!-- Generated from each command's help by: go test ./internal/cli -update -->\n\n" +
		"Every command also takes `--extension` and `--theme`.\n")
	root := rootCommand()
	_, allSignIn := flagGroups(root)
	for _, cmd := range append([]*cobra.Command{root}, root.Commands()...) {
		if !strings.Contains(cmd.Example, "mcparley") {
			t.Errorf("%s has no example", cmd.Name())
		}
		usual, signIn := flagGroups(cmd)
		fmt.Fprintf(&doc, "\n## %s\n\n%s\n\n```\n%s\n\n%s\n\n%s```\n", cmd.Name(), cmp.Or(cmd.Long, cmd.Short+"."),
			useLine(cmd), cmd.Example, usual.FlagUsages())
		if signIn.HasFlags() {
			doc.WriteString("\nIt also takes the [flags for signing in](#signing-in).\n")
		}
	}
	fmt.Fprintf(&doc, "\n## Signing in\n\nSee [Authorization](authorization.md).\n\n```\n%s```\n",
		allSignIn.FlagUsages())

	const path = "../../docs/reference/commands.md"
	want := strings.ReplaceAll(doc.String(), "\n\n```\n\n", "\n```\n\n")
	if *update {
		_ = os.WriteFile(path, []byte(want), 0o644)
	}
	if got, err := os.ReadFile(path); err != nil || strings.ReplaceAll(string(got), "\r\n", "\n") != want {
		t.Errorf("%s is stale; run go test ./internal/cli -update (%v)", path, err)
	}
}
