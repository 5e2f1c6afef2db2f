package cli

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

var update = flag.Bool("update", false, "rewrite docs/reference/commands.md")

const commandsIntroduction = `<!-- Written by: go test ./internal/cli -update -->

# Commands

This page is the built-in help. ` + "`mcparley COMMAND --help` and `mcparley help TOPIC`" + ` print the same text.
Every command also takes ` + "`--extension` and `--theme`. `mcparley completion SHELL --help`" + ` says how to install
completions.

| Command or topic | Is for |
|---|---|
`

func TestTheCommandReferenceIsTheHelp(t *testing.T) {
	root := rootCommand()
	commands := append([]*cobra.Command{root}, root.Commands()...)
	connecting := pflag.NewFlagSet("", pflag.ContinueOnError)
	new(targetFlags).register(connecting)
	_, signingIn := flagGroups(root)
	flagsOfTopic := map[string]*pflag.FlagSet{"connecting": connecting, "signing-in": signingIn}

	var doc strings.Builder
	doc.WriteString(commandsIntroduction)
	for _, cmd := range slices.Concat(commands, helpTopics()) {
		fmt.Fprintf(&doc, "| [%s](#%[1]s) | %s |\n", cmd.Name(), cmd.Short)
	}
	for _, cmd := range commands {
		writeCommand(&doc, cmd, connecting)
	}
	for _, topic := range helpTopics() {
		fmt.Fprintf(&doc, "\n## %s\n\n%s.\n", topic.Name(), topic.Short)
		if flags := flagsOfTopic[topic.Name()]; flags != nil {
			fmt.Fprintf(&doc, "\n```\n%s```\n", flags.FlagUsages())
		}
		writeDetails(&doc, topic)
	}

	const path = "../../docs/reference/commands.md"
	if *update {
		_ = os.WriteFile(path, []byte(doc.String()), 0o644)
	}
	if got, err := os.ReadFile(path); err != nil || strings.ReplaceAll(string(got), "\r\n", "\n") != doc.String() {
		t.Errorf("%s is stale; run go test ./internal/cli -update (%v)", path, err)
	}
}

// writeCommand leaves the flags for connecting and signing in to their topics.
func writeCommand(doc *strings.Builder, cmd *cobra.Command, connecting *pflag.FlagSet) {
	usual, signIn := flagGroups(cmd)
	connects := signIn.HasFlags()
	own := pflag.NewFlagSet("", pflag.ContinueOnError)
	usual.VisitAll(func(flag *pflag.Flag) {
		if !connects || connecting.Lookup(flag.Name) == nil {
			own.AddFlag(flag)
		}
	})
	description := strings.Replace(cmp.Or(cmd.Long, cmd.Short+"."), filterHelp(), "See [Filters](filters.md).", 1)
	paragraphs := regexp.MustCompile(`\n+`).ReplaceAllString(description, "\n\n")
	synopsis := strings.TrimRight(useLine(cmd)+"\n\n"+cmd.Example+"\n\n"+own.FlagUsages(), "\n")
	fmt.Fprintf(doc, "\n## %s\n\n%s\n\n```\n%s\n```\n", cmd.Name(), paragraphs, synopsis)
	if connects {
		doc.WriteString("\nIt also takes the flags for [connecting](#connecting) and [signing in](#signing-in).\n")
	}
	writeDetails(doc, cmd)
}

func writeDetails(doc *strings.Builder, cmd *cobra.Command) {
	if text := details(cmd); text != "" {
		doc.WriteString(strings.ReplaceAll("\n"+text, "\n## ", "\n### "))
	}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	root := rootCommand()
	for _, cmd := range append(root.Commands(), root) {
		if !cmd.Hidden && !strings.Contains(cmd.Example, "mcparley") {
			t.Errorf("%s has no example", cmd.Name())
		}
	}
}

func TestAllDetailsAreInTheHelpAndFitEightyColumns(t *testing.T) {
	files, err := detailFiles.ReadDir("details")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		root := rootCommand()
		addHelpAndCompletion(root)
		var printed strings.Builder
		root.SetOut(&printed)
		cmd, _, _ := root.Find([]string{strings.TrimSuffix(file.Name(), ".md")})
		help(cmd, nil)
		if !strings.HasPrefix(details(cmd), "## ") || !strings.Contains(printed.String(), plainText(details(cmd))) {
			t.Errorf("%s is in no command's help, or does not start with a heading", file.Name())
		}
		for line := range strings.SplitSeq(plainText(details(cmd)), "\n") {
			if utf8.RuneCountInString(line) > 80 {
				t.Errorf("%s has a line that is too long: %s", file.Name(), line)
			}
		}
	}
}
