package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mcparley/mcparley/internal/output/console"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/themes"
)

// signInFlag is the annotation of the flags for signing in. They are many and seldom needed, so help lists them apart.
const signInFlag = "sign-in"

// flagGroups divides a command's own flags into the usual ones and those for signing in.
func flagGroups(cmd *cobra.Command) (usual, signIn *pflag.FlagSet) {
	usual = pflag.NewFlagSet("", pflag.ContinueOnError)
	signIn = pflag.NewFlagSet("", pflag.ContinueOnError)
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if _, marked := flag.Annotations[signInFlag]; marked {
			signIn.AddFlag(flag)
		} else {
			usual.AddFlag(flag)
		}
	})
	return usual, signIn
}

// help wraps a command's description to the terminal, and adds its usage.
func help(cmd *cobra.Command, _ []string) {
	width, _, _ := term.GetSize(os.Stdout.Fd())
	page := console.NewPage(cmd.OutOrStdout(), themes.Theme{}, width)
	for line := range strings.Lines(strings.TrimSpace(cmp.Or(cmd.Long, cmd.Short))) {
		page.Paragraph(len(line)-len(strings.TrimLeft(line, " \t")), console.Plain(strings.TrimSpace(line)))
	}
	page.Line(0)
	if cmd.IsAdditionalHelpTopicCommand() {
		page.Document(plainText(details(cmd)))
	} else {
		page.Document(cmd.UsageString())
	}
	_ = page.Flush()
}

// usage is the part of a command's help below its description.
func usage(cmd *cobra.Command) error {
	var out strings.Builder
	section := func(title, body string) {
		if body != "" {
			fmt.Fprintf(&out, "\n%s:\n%s\n", title, strings.TrimRight(body, "\n"))
		}
	}
	var commands, topics strings.Builder
	for _, sub := range cmd.Commands() {
		line := fmt.Sprintf("  %-*s %s\n", sub.NamePadding(), sub.Name(), sub.Short)
		if sub.IsAdditionalHelpTopicCommand() {
			topics.WriteString(line)
		} else if !sub.Hidden {
			commands.WriteString(line)
		}
	}
	width, _, _ := term.GetSize(os.Stdout.Fd())
	usual, signIn := flagGroups(cmd)
	usual.AddFlagSet(cmd.InheritedFlags())
	section("Usage", "  "+useLine(cmd))
	section("Examples", cmd.Example)
	if text := details(cmd); text != "" {
		out.WriteString("\n" + plainText(text))
	}
	section("Commands, each with its own --help", commands.String())
	section("Topics for `mcparley help TOPIC`", topics.String())
	section("Flags", usual.FlagUsagesWrapped(width))
	section("Flags for signing in", signIn.FlagUsagesWrapped(width))
	if signIn.HasFlags() && cmd.HasParent() {
		out.WriteString("\nSee also `mcparley help connecting` and `mcparley help signing-in`.\n")
	}
	_, err := fmt.Fprint(cmd.OutOrStderr(), out.String()[1:])
	return err
}

// useLine puts the flags before the arguments, since any that follow a TARGET's -- would be the server's.
func useLine(cmd *cobra.Command) string {
	_, arguments, _ := strings.Cut(cmd.Use, " ")
	return strings.TrimSpace(cmd.CommandPath() + " [flags] " + arguments)
}

// addHelpAndCompletion adds the help topics and Cobra's two commands, and makes those refuse an unknown name.
func addHelpAndCompletion(root *cobra.Command) {
	root.AddCommand(helpTopics()...)
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	helpCommand, _, _ := root.Find([]string{"help"})
	helpCommand.Args = func(_ *cobra.Command, args []string) error {
		if found, _, _ := root.Find(args); found == root && len(args) > 0 {
			return unknownCommand(root, args)
		}
		return nil
	}
	completion, _, _ := root.Find([]string{"completion"})
	completion.Args = cobra.ArbitraryArgs
	completion.RunE = func(*cobra.Command, []string) error {
		return errors.New("name a shell: bash, zsh, fish or powershell; " +
			"`mcparley completion SHELL --help` says where its script goes")
	}
}

func filterHelp() string {
	lines := []string{
		"A filter is a list of terms, and all must match. A leading - negates a term. Commas give alternatives.",
	}
	for _, field := range session.FilterFields {
		lines = append(lines, fmt.Sprintf("  %-8s %s", field.Name+":", field.Help))
	}
	return strings.Join(append(lines, `  Any other word, or "quoted text", is searched for in the messages.`), "\n")
}
