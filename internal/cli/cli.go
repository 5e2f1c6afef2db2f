// Package cli is the command line: flags in, exit status out. Each command has a file; the use cases are in ops.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/mcparley/mcparley/internal/lib/heap"
	"github.com/mcparley/mcparley/internal/lib/sanitize"
	"github.com/mcparley/mcparley/internal/ops"
	"github.com/mcparley/mcparley/session/recordings"
)

// commands lists every command but the root, in the order of the help.
var commands = []func(*app) *cobra.Command{
	demoCommand,
	proxyCommand,
	openCommand,
	checkCommand,
	logCommand,
	diffCommand,
	callCommand,
	appCommand,
	replayCommand,
	mockCommand,
	probeCommand,
	exportCommand,
	explainCommand,
	skillCommand,
	hostsCommand,
	wrapCommand,
	unwrapCommand,
	pruneCommand,
	signOutCommand,
}

// Exit statuses other than 0.
const (
	exitFindings = 1 // findings, differences or a failed call
	exitError    = 2 // the job could not be done
)

// exitStatus is an error that has been reported already.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

// Main runs a command line, and returns the exit status.
func Main(args []string) int {
	heap.Pace()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// Without a handler, a closed pipe would end the program before it has removed its temporary files,
	// and the proxy before it has stopped its server and recorded the exit.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	root := rootCommand()
	addHelpAndCompletion(root)
	root.SetArgs(args)
	err := root.ExecuteContext(ctx)
	if recordings.Recorded() {
		remindOfPrune()
	}
	var status exitStatus
	switch {
	case err == nil:
		return 0
	case errors.As(err, &status):
		return int(status)
	case errors.As(err, new(*ops.CallError)):
		say(errorText(err))
		return exitFindings
	case errors.Is(err, context.Canceled):
		say("interrupted")
	case !isClosedOutput(err):
		say(errorText(err))
	}
	return exitError
}

// isClosedOutput reports whether the reader of standard output has left, as head does.
func isClosedOutput(err error) bool {
	write, isWrite := errors.AsType[*os.PathError](err)
	return isWrite && write.Path == os.Stdout.Name() && errors.Is(err, syscall.EPIPE)
}

// say tells the user something on standard error.
func say(text string) { fmt.Fprintln(os.Stderr, "mcparley:", sanitize.Lines(text)) }

func rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	a := &app{}
	root := inspectCommand(a)
	root.Version = versionText(version())
	root.SilenceErrors = true
	root.SilenceUsage = true
	// Cobra's own --version would take -v, which people type for verbose.
	root.Flags().Bool("version", false, "print the version")
	root.SetFlagErrorFunc(flagError)
	root.SetUsageFunc(usage)
	root.SetHelpFunc(help)
	a.register(root.PersistentFlags())
	for _, command := range commands {
		root.AddCommand(command(a))
	}
	root.PersistentPreRunE = a.applyDefaults
	completer{a}.completeFlags(root)
	return root
}
