package cli

import (
	"errors"
	"os"
	"sync"

	"github.com/spf13/cobra"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/session/proxy"
	"github.com/mcparley/mcparley/session/transport"
)

func proxyCommand(*app) *cobra.Command {
	var flags targetFlags
	cmd := &cobra.Command{
		Use:   "proxy [flags] -- COMMAND ARG...",
		Short: "Stand between a real host and its server, and record",
		Long: "Stand between a real host and its server, and record. Put it before the server's command in the host's configuration,\n" +
			"then run `mcparley open` in a terminal. It changes no byte, and exits as the server does.",
		Example: "  mcparley proxy -- node server.js\n  mcparley proxy -o today.jsonl -- python server.py",
		RunE: func(cmd *cobra.Command, args []string) error {
			target, err := flags.onlyTarget(cmd, args)
			if err != nil {
				return err
			} else if target.URL != "" {
				return errors.New("proxy takes a server's command after --; to look at a URL, run `mcparley URL`")
			}
			write, finish := recordOrWarn(flags.output, target)
			defer finish()
			status, err := proxy.Stdio(cmd.Context(), target, write, os.Stdin, os.Stdout, os.Stderr)
			if err == nil && status != 0 {
				return exitStatus(status)
			}
			return err
		},
	}
	flags.register(cmd.Flags())
	return cmd
}

// recordOrWarn starts a recording whose failure is said once, and never stops the traffic.
func recordOrWarn(path string, target transport.Target) (write func(...capture.Frame), finish func()) {
	var once sync.Once
	warn := func(err error) { once.Do(func() { say(err.Error() + "; forwarding goes on without a recording") }) }
	recording, err := record(path, target.Describe())
	if err != nil {
		warn(err)
		return func(...capture.Frame) {}, func() {}
	}
	recording.Conceal(target.Env)
	write = func(frames ...capture.Frame) {
		if err := recording.Append(frames...); err != nil && !errors.Is(err, os.ErrClosed) {
			warn(err)
		}
	}
	return write, func() { _ = recording.Close() }
}
