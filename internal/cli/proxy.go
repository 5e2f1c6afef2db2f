package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"runtime"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/bug"
	"github.com/mcparley/mcparley/internal/lib/heap"
	"github.com/mcparley/mcparley/internal/lib/loopback"
	"github.com/mcparley/mcparley/internal/lib/remote"
	"github.com/mcparley/mcparley/internal/ops"
	"github.com/mcparley/mcparley/session/live/proxy"
	"github.com/mcparley/mcparley/session/live/transport"
)

type proxyFlags struct {
	targetFlags
	rewriting rewriteFlags
	auth      authFlags
	listen    string
}

func proxyCommand(a *app) *cobra.Command {
	var flags proxyFlags
	cmd := &cobra.Command{
		Use:   "proxy TARGET",
		Short: "Record the traffic between a real host and its server",
		Long: "Forward and record the traffic between a real host and its server. " +
			"`mcparley open` shows the recording as it grows.\n" +
			"For a stdio server, put `mcparley proxy --` before the server's command in the host's config. " +
			"The proxy exits with the server's exit status.\n" +
			"For a URL, the proxy serves the host on stdio and signs in to the server itself. " +
			"With --listen, it serves the host over HTTP.\n" +
			"Only --with and --without change a message.\n" + targetHelp,
		Example: "  mcparley proxy -- node server.js\n  mcparley proxy --without ui -- python server.py\n" +
			"  mcparley proxy https://mcp.example.com/mcp\n  mcparley proxy --listen 8080 http://localhost:3001/mcp",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			p := proxy.Proxy{Notify: say}
			if p.Target, err = flags.onlyTarget(cmd, args); err != nil {
				return err
			}
			if p.Rewrite, err = flags.rewriting.rewrite(a, cmd); err != nil {
				return err
			}
			listener, err := flags.prepare(&p.Target, flags.listen != "" || cmd.Flags().Changed("listen"))
			if err != nil {
				return err
			}
			finish := flags.recordOrWarn(&p)
			defer finish()
			return runProxy(cmd.Context(), p, listener)
		},
	}
	registerListen(cmd.Flags(), &flags.listen)
	flags.rewriting.register(cmd)
	flags.register(cmd.Flags())
	flags.auth.register(cmd.Flags())
	cmd.Flags().Lookup("auth").Usage = authUsage + " (default browser)"
	return cmd
}

func registerListen(flags *pflag.FlagSet, address *string) {
	flags.StringVar(address, "listen", "", "serve HTTP at this `ADDR`: a port on 127.0.0.1, or HOST:PORT")
}

// prepare checks that the flags suit the target, and returns a listener if they ask for one.
func (f *proxyFlags) prepare(target *transport.Target, listens bool) (net.Listener, error) {
	if _, err := remote.Parse(target.URL); err != nil && target.URL != "" {
		return nil, err
	}
	switch {
	case !listens:
		f.auth.options.Attended = true // A host gives us no terminal, yet its user is there.
		return nil, f.auth.apply(target, say)
	case target.URL == "":
		return nil, errors.New("--listen is for a server with a URL; " +
			"for one on stdio, have the host run `mcparley proxy -- COMMAND`")
	}
	if err := f.auth.refuseFlags("--listen, where the host signs in"); err != nil {
		return nil, err
	}
	return loopback.Listen(f.listen)
}

func runProxy(ctx context.Context, p proxy.Proxy, listener net.Listener) error {
	heap.LimitForRelaying()
	if p.Target.URL == "" {
		// Each stream's read blocks a processor. With none left idle, the runtime moves them between threads all the time.
		runtime.GOMAXPROCS(4)
	}
	if listener != nil {
		// net/http hands each request between several goroutines, and waking another thread costs more than their work.
		runtime.GOMAXPROCS(1)
		say(fmt.Sprintf("give the host http://%s%s, and watch with `mcparley open`",
			listener.Addr(), proxy.Path(p.Target.URL)))
	}
	status, err := p.Run(ctx, proxy.Host{Listener: listener, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr})
	if err == nil && status != 0 {
		return exitStatus(status)
	}
	return err
}

// recordOrWarn gives the proxy a recording. A failure to record is reported once, and never stops the traffic.
func (f *proxyFlags) recordOrWarn(p *proxy.Proxy) (finish func()) {
	var once sync.Once
	warn := func(err error) { once.Do(func() { say(err.Error() + "; forwarding continues without a recording") }) }
	recording, err := f.startRecording(p.Target)
	if err != nil {
		warn(err)
		p.Record = func(...capture.Frame) {}
		p.NewConnection = func() int { return 0 }
		return func() {}
	}
	p.NewConnection = recording.NewConnection
	p.Record = func(frames ...capture.Frame) {
		if err := recording.Append(frames...); err != nil && !errors.Is(err, os.ErrClosed) {
			warn(err)
		}
	}
	return func() { _ = recording.Close() }
}

func (f *proxyFlags) startRecording(target transport.Target) (_ *capture.Writer, err error) {
	defer bug.Recover(func(caught error) { err = caught }) // The command and the environment are masked here.
	options, err := f.recordOptions()
	if err != nil {
		return nil, err
	}
	return ops.RecordServer(target, "", options)
}
