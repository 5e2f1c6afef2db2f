package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/session/transport"
	"github.com/mcparley/mcparley/tui"
)

func inspectCommand(a *app) *cobra.Command {
	var flags clientFlags
	cmd := &cobra.Command{
		Use:   "mcparley [flags] (-- COMMAND ARG... | URL)",
		Short: "A debugger for the Model Context Protocol",
		Long: "mcparley shows what an MCP client and server agreed on, and why an extension is not working.\n" +
			"Given a server, it connects as a client, records, and opens the inspector.",
		Example: `  mcparley demo
  mcparley --with ui -- npx -y @modelcontextprotocol/server-basic-vanillajs --stdio
  mcparley --header "Authorization: Bearer $TOKEN" https://mcp.example.com/mcp`,
		Args:                       cobra.ArbitraryArgs,
		SuggestionsMinimumDistance: 2,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 && cmd.Flags().NFlag() == 0 && cmd.ArgsLenAtDash() < 0 {
				return cmd.Help()
			}
			target, rest, err := flags.target(cmd, args)
			if len(rest) > 0 {
				return unknownCommand(cmd, rest[0])
			} else if err != nil {
				return err
			}
			return a.inspect(cmd.Context(), &flags, target)
		},
	}
	flags.register(cmd.Flags())
	return cmd
}

func unknownCommand(root *cobra.Command, name string) error {
	hint := fmt.Sprintf("To spawn a server, put its command after --, as in `mcparley -- %s`", name)
	if near := root.SuggestionsFor(name); len(near) > 0 {
		hint = fmt.Sprintf("Did you mean `mcparley %s`?", near[0])
	} else if filepath.Ext(name) == ".jsonl" {
		hint = fmt.Sprintf("To read a capture: `mcparley open %s`", name)
	}
	return fmt.Errorf("unknown command %q. %s", name, hint)
}

func needTerminal() error {
	if !term.IsTerminal(os.Stdout.Fd()) {
		return errors.New("the inspector needs a terminal; without one, use `mcparley check` or `mcparley log`")
	}
	return nil
}

func (a *app) inspect(ctx context.Context, flags *clientFlags, target transport.Target) error {
	if err := needTerminal(); err != nil {
		return err
	}
	notices := make(chan tui.Notice, 16)
	notify := func(text string) {
		select {
		case notices <- tui.Notice{Text: text}:
		default:
		}
	}
	d, err := flags.prepare(a, target, notify)
	if err != nil {
		return err
	}
	return a.watch(ctx, d.recording, notices, func(ctx context.Context) error {
		c, err := d.survey(ctx, notify)
		if err != nil {
			return err
		}
		<-ctx.Done()
		return c.Close()
	})
}

// watch opens the inspector on a recording while talk makes it. Quitting ends talk, and talk's failure ends the inspector.
func (a *app) watch(ctx context.Context, recording *capture.Writer, notices <-chan tui.Notice, talk func(context.Context) error) error {
	defer recording.Close()
	theme, err := a.theme()
	if err != nil {
		return err
	}
	s, err := a.open([]string{recording.Path()})
	if err != nil {
		return err
	}
	defer s.Close()
	ctx, quit := context.WithCancel(ctx)
	talked := make(chan error, 1)
	go func() {
		defer quit()
		talked <- talk(ctx)
	}()
	shown := tui.Run(ctx, s, tui.Options{Theme: theme, Notices: notices})
	quit()
	if err := <-talked; err != nil && !errors.Is(err, context.Canceled) {
		return err
	}
	say("recorded to " + recording.Path())
	return shown
}
