package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/mcparley/mcparley/capture/redact"
	"github.com/mcparley/mcparley/internal/lib/words"
	"github.com/mcparley/mcparley/internal/ops"
	"github.com/mcparley/mcparley/internal/output/console"
	"github.com/mcparley/mcparley/internal/output/export"
)

type exportFlags struct {
	format     *choice
	filter     filterFlag
	redactions redact.Rules
	output     string
	endpoint   string
	headers    []string
	noMask     bool
	noPictures bool
}

func exportCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export [FILE]",
		Short: "Write a masked capture or report for sharing",
		Long: "Write a capture for sharing: masked, filtered, or in another format.\n" +
			"Secrets are recognised by their names and patterns, so some may be missed. " +
			"Read the result before you publish it.\n" + fileHelp,
		Example: `  mcparley export -o report.html
  mcparley export --filter tool:chart -o bug.jsonl
  mcparley export --format markdown --redact email --redact '/acme-\d+/'
  mcparley export --endpoint http://localhost:4318`,
		Args:              atMost(1),
		ValidArgsFunction: completeFile,
	}
	var names []string
	for _, format := range export.Formats {
		names = append(names, format.Name)
	}
	f := exportFlags{format: addChoice(cmd, "format", "the format, if the name given with -o does not show it", names...)}
	flags := cmd.Flags()
	flags.StringVarP(&f.output, "output", "o", "",
		"`FILE` to write, never overwritten, and compressed if it ends in .gz (default: standard output)")
	flags.Var(&f.filter, "filter",
		"keep only the exchanges that match these `TERMS`, with the handshake and listings that they need")
	flags.Var(&f.redactions, "redact", "also mask the values of a key, or the matches of a pattern; repeatable")
	flags.BoolVar(&f.noMask, "no-mask", false, "do not look for secrets to mask")
	flags.BoolVar(&f.noPictures, "no-pictures", false, "leave the pictures of views out of an HTML page")
	flags.StringVar(&f.endpoint, "endpoint", "", "send OTLP spans to the collector at this `URL`")
	flags.StringArrayVar(&f.headers, "header", nil, "`\"Name: value\"` to send to the collector; repeatable")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		to, err := f.destination(flags.Changed("format"))
		if err != nil {
			return err
		}
		return f.run(cmd.Context(), a, fileIn(args), to)
	}
	return cmd
}

func (f *exportFlags) run(ctx context.Context, a *app, file string, to ops.Destination) error {
	s, err := a.load(ctx, file)
	if err != nil {
		return err
	}
	defer s.Close()
	// A pipe gets the exact bytes. A terminal gets them through a page, which escapes control characters.
	var forTerminal strings.Builder
	if to.Writer != nil && term.IsTerminal(os.Stdout.Fd()) {
		to.Writer = &forTerminal
	}
	f.redactions.Guess = !f.noMask
	options := export.Options{Filter: f.filter.parsed, Rules: f.redactions, Pictures: !f.noPictures, Version: version()}
	done, err := ops.Export(ctx, s, options, to)
	if to.Collector != nil && to.Collector.Warning != "" {
		say("the collector warns: " + to.Collector.Warning)
	}
	if err == nil && forTerminal.Len() > 0 {
		err = a.print(func(page *console.Page) { page.Document(forTerminal.String()) })
	}
	if err != nil {
		return err
	}
	if done.Path != to.Path {
		say(fmt.Sprintf("%s exists, so this is written to %s", to.Path, done.Path))
	}
	say(f.summary(done, to))
	if done.Pictures > 0 {
		say(pictureWarning(done.Pictures) + " --no-pictures leaves pictures out.")
	}
	return nil
}

func pictureWarning(count int) string {
	return "the page has " + words.Count(count, "picture") + " of a view. " +
		"A picture cannot be masked, so look at the page before you send it."
}

func (f *exportFlags) summary(done ops.Exported, to ops.Destination) string {
	summary := "exported " + words.Count(done.Frames, "frame")
	if to.Collector != nil {
		summary = fmt.Sprintf("sent %s to %s", words.Count(done.Spans, "span"), to.Collector.Host())
	} else if done.Path != "" {
		summary += " to " + done.Path
	}
	if f.redactions.IsZero() {
		return summary + "; nothing was masked, because of --no-mask"
	}
	return summary + "; masked " + words.Count(done.Masks, "value")
}
