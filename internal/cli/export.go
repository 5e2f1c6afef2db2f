package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/mcparley/mcparley/internal/export"
	"github.com/mcparley/mcparley/internal/newfile"
	"github.com/mcparley/mcparley/internal/text"
	"github.com/mcparley/mcparley/internal/words"
	"github.com/mcparley/mcparley/session"
)

type exportFlags struct {
	format                  *choice
	output, terms, endpoint string
	headers                 []string
	noMask                  bool
}

func exportCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export [FILE]",
		Short: "Write a capture for sharing: masked, filtered, or in another format",
		Long: "Write a capture for sharing: masked, filtered, or in another format. Secrets are masked by their names and shapes,\n" +
			"which cannot find them all: read the result before you publish it.\n" + fileHelp + "\n\n" + filterHelp(),
		Example: `  mcparley export --filter tool:chart -o bug.jsonl
  mcparley export --format markdown --redact email --redact '/acme-\d+/' today.jsonl
  mcparley export --endpoint http://localhost:4318`,
		Args: atMost(1),
	}
	var names []string
	for _, format := range export.Formats {
		names = append(names, format.Name)
	}
	f := exportFlags{format: addChoice(cmd, "format", "what to write, if the name given with -o does not say", names...)}
	flags := cmd.Flags()
	flags.StringVarP(&f.output, "output", "o", "", "`FILE` to write, never overwritten (default: standard output)")
	flags.StringVar(&f.terms, "filter", "", "keep only the exchanges that match these `TERMS`, with the handshake and listings that they need")
	flags.Var(&redactions, "redact", "also mask the values of a key, or the matches of a pattern; repeatable")
	flags.BoolVar(&f.noMask, "no-mask", false, "do not look for secrets to mask")
	flags.StringVar(&f.endpoint, "endpoint", "", "send OTLP spans to the collector at this `URL`")
	flags.StringArrayVar(&f.headers, "header", nil, "`\"Name: value\"` to send to the collector; repeatable")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		deliver, err := f.destination(a, flags.Changed("format"))
		if err != nil {
			return err
		}
		excerpt, err := f.excerpt(cmd.Context(), a, args)
		if err != nil {
			return err
		}
		defer excerpt.Close()
		done, err := deliver(cmd.Context(), excerpt)
		if err != nil {
			return err
		}
		if redactions.IsZero() {
			say(done + "; nothing was masked, because of --no-mask")
		} else {
			say(done + "; masked " + words.Count(excerpt.Masks, "value"))
		}
		return nil
	}
	return cmd
}

func (f *exportFlags) excerpt(ctx context.Context, a *app, file []string) (*export.Excerpt, error) {
	filter, err := session.ParseFilter(f.terms)
	if err != nil {
		return nil, fmt.Errorf("--filter: %w", err)
	}
	s, err := a.load(ctx, file)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	redactions.Guess = !f.noMask
	return export.New(ctx, s, export.Options{Filter: filter, Rules: redactions, Version: version()})
}

// delivery puts an excerpt where it is wanted, and says what it did.
type delivery func(context.Context, *export.Excerpt) (done string, err error)

// destination checks the flags before anything is read.
func (f *exportFlags) destination(a *app, formatGiven bool) (delivery, error) {
	switch {
	case f.endpoint != "" && (f.output != "" || formatGiven && f.format.value != "otlp"):
		return nil, errors.New("--endpoint sends OTLP and writes nothing, so it goes with neither -o nor another --format")
	case f.endpoint != "":
		return f.toCollector()
	case f.headers != nil:
		return nil, errors.New("--header is for the collector given with --endpoint")
	}
	format := export.Formats[slices.Index(f.format.allowed, f.format.value)]
	for _, other := range export.Formats {
		if !formatGiven && slices.Contains(other.Extensions, strings.ToLower(filepath.Ext(f.output))) {
			format = other
		}
	}
	return func(ctx context.Context, e *export.Excerpt) (string, error) {
		done := "exported " + words.Count(e.State().Frames, "frame")
		if f.output == "" || f.output == "-" {
			return done, a.printExport(ctx, format, e)
		}
		path, err := writeExport(ctx, f.output, format, e)
		return done + " to " + path, err
	}, nil
}

func (f *exportFlags) toCollector() (delivery, error) {
	header, err := parseHeaders(f.headers)
	if err != nil {
		return nil, err
	}
	collector, err := export.NewCollector(f.endpoint, header)
	if err != nil {
		return nil, fmt.Errorf("--endpoint: %w", err)
	}
	return func(ctx context.Context, e *export.Excerpt) (string, error) {
		sent, err := collector.Send(ctx, e)
		return fmt.Sprintf("sent %s to %s", words.Count(sent, "span"), collector.Host()), err
	}, nil
}

// printExport writes to standard output. A pipe gets the very bytes, and a terminal nothing that could act on it.
func (a *app) printExport(ctx context.Context, format export.Format, e *export.Excerpt) error {
	if !term.IsTerminal(os.Stdout.Fd()) {
		return format.Write(ctx, os.Stdout, e)
	}
	var whole strings.Builder
	if err := format.Write(ctx, &whole, e); err != nil {
		return err
	}
	return a.print(func(page *text.Page) { page.Document(whole.String()) })
}

// writeExport writes a new file, and leaves none behind if it fails. It returns the name that the file took.
func writeExport(ctx context.Context, path string, format export.Format, e *export.Excerpt) (string, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("cannot export to %s: -o takes the name of a file", path)
	}
	file, err := newfile.Create(path)
	if err != nil {
		return "", fmt.Errorf("cannot export: %w", err)
	}
	if err := cmp.Or(format.Write(ctx, file, e), file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	if file.Name() != path {
		say(fmt.Sprintf("%s exists, so this is written to %s", path, file.Name()))
	}
	return file.Name(), nil
}
