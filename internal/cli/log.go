package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/mcparley/mcparley/internal/output/console"
	"github.com/mcparley/mcparley/internal/output/report"
)

// maxFrameOnScreen, in bytes, keeps an App's view or an image from scrolling everything else away.
const maxFrameOnScreen = 600

func logCommand(a *app) *cobra.Command {
	var filter filterFlag
	var follow bool
	cmd := &cobra.Command{
		Use:   "log [FILE]",
		Short: "Print a capture's frames",
		Long: "Print a capture's frames, one per line. At a terminal, long frames are truncated. " +
			"A pipe and --format json get whole frames.\n" + fileHelp + "\n\n" + filterHelp(),
		Example:           "  mcparley log --follow\n  mcparley log --filter 'method:tools/call -status:ok' today.jsonl",
		Args:              atMost(1),
		ValidArgsFunction: completeFile,
	}
	cmd.Flags().Var(&filter, "filter", "print only the exchanges that match these `TERMS`")
	cmd.Flags().BoolVarP(&follow, "follow", "f", false,
		"keep printing as the file grows, until interrupted or until a pipe ends")
	format := addChoice(cmd, "format", "how to print each frame", "text", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, stop := signal.NotifyContext(cmd.Context(), syscall.SIGPIPE) // A closed pipe ends --follow.
		defer stop()
		open := a.load
		if follow {
			open = a.openEarly
		}
		s, err := open(ctx, fileIn(args))
		if err != nil {
			return err
		}
		defer s.Close()
		log := &report.Log{Session: s, Filter: filter.parsed, JSON: format.value == "json"}
		if term.IsTerminal(os.Stdout.Fd()) {
			log.MaxBytes = maxFrameOnScreen
		}
		var failure error
		err = a.print(func(page *console.Page) {
			if follow {
				failure = followLog(ctx, log, page)
			} else {
				failure = log.WriteNew(ctx, page)
			}
		})
		if err = cmp.Or(failure, err); isClosedOutput(err) { // The reader has what it wanted.
			return nil
		}
		return err
	}
	return cmd
}

// followLog prints frames as they come, until ctx ends or no more can come.
func followLog(ctx context.Context, log *report.Log, page *console.Page) (failure error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s := log.Session
	s.Watch(ctx, func() {
		state := s.State()
		if ctx.Err() != nil || state.Progress < 1 && state.Err == nil { // A frame's mark may depend on a later frame.
			return
		}
		if kept, revised := s.TakeRevision(); revised && log.ForgetAfter(kept) {
			say(fmt.Sprintf("new lines of the log changed the frames from %d on, so those are printed again", kept+1))
		}
		if failure = cmp.Or(log.WriteNew(ctx, page), state.Err); failure != nil || s.Ended() {
			stop()
		}
	})
	return failure
}
