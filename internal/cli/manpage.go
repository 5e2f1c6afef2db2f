package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// manPage returns mcparley(1) in roff, made from the help of every command.
func manPage(root *cobra.Command) string {
	var page roff
	page.macro(`TH MCPARLEY 1 "" mcparley "User Commands"`)
	page.macro("nh")      // A flag must not be hyphenated.
	page.macro("nr HY 0") // Some macros set hyphenation again, from this register.
	page.macro("ad l")
	page.macro("SH NAME")
	page.text(root.Name() + " - " + root.Short)
	page.macro("SH SYNOPSIS")
	page.text(useLine(root))
	page.macro("br")
	page.text(root.Name() + " COMMAND [flags] [ARG...]")
	page.macro("SH DESCRIPTION")
	page.help(root)

	page.macro("SH COMMANDS")
	for _, cmd := range root.Commands() {
		if cmd.Runnable() && !cmd.Hidden {
			page.macro("SS")
			page.text(useLine(cmd))
			page.help(cmd)
		}
	}
	for _, topic := range helpTopics() {
		page.macro("SH")
		page.text(strings.ToUpper(topic.Name()))
		page.text(topic.Short + ".")
		page.preformatted(plainText(details(topic)))
	}

	page.macro(`SH "FLAGS OF EVERY COMMAND"`)
	page.flags(root.PersistentFlags())
	page.macro(`SH "FLAGS FOR SIGNING IN"`)
	_, signIn := flagGroups(root)
	page.flags(signIn)
	return page.String()
}

// roff is a page in the language of man(7).
type roff struct{ strings.Builder }

func (r *roff) macro(call string) { fmt.Fprintf(r, ".%s\n", call) }

// text adds a line that prints as it is written, so that an example can be copied into a shell.
func (r *roff) text(line string) { fmt.Fprintf(r, "\\&%s\n", escapeRoff(line)) }

// preformatted adds a paragraph that keeps its lines and their indents, unless it is empty.
func (r *roff) preformatted(text string) {
	if text == "" {
		return
	}
	r.macro("PP")
	r.macro("EX")
	for line := range strings.Lines(text) {
		r.text(strings.TrimSuffix(line, "\n"))
	}
	r.macro("EE")
}

// help adds a command's description, examples, details and own flags.
func (r *roff) help(cmd *cobra.Command) {
	for line := range strings.SplitSeq(strings.TrimSpace(cmp.Or(cmd.Long, cmd.Short+".")), "\n") {
		if line == "" {
			r.macro("sp")
		} else {
			r.text(line)
			r.macro("br")
		}
	}
	r.preformatted(cmd.Example)
	r.preformatted(plainText(details(cmd)))
	usual, signIn := flagGroups(cmd)
	signIn.VisitAll(func(flag *pflag.Flag) {
		if shared := cmd.Root().Flags().Lookup(flag.Name); shared == nil || shared.Usage != flag.Usage {
			usual.AddFlag(flag)
		}
	})
	r.flags(usual)
	if signIn.HasFlags() {
		r.macro("PP")
		r.text("It also takes the flags for signing in, below.")
	}
}

// flags adds each flag as --help words it, with its description below its name.
func (r *roff) flags(flags *pflag.FlagSet) {
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden {
			return
		}
		alone := pflag.NewFlagSet("", pflag.ContinueOnError)
		alone.AddFlag(flag)
		name, description, _ := strings.Cut(strings.TrimSpace(alone.FlagUsages()), "   ")
		r.macro("TP")
		r.macro("B")
		r.text(name)
		r.text(strings.Join(strings.Fields(description), " "))
	})
}

// escapeRoff keeps roff from reading a backslash as a command, and from printing typographic dashes and quotes.
func escapeRoff(text string) string {
	return strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, "~", `\(ti`, "^", `\(ha`).Replace(text)
}
