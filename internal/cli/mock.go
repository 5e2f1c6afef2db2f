package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"

	"github.com/spf13/cobra"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/loopback"
	"github.com/mcparley/mcparley/session/play/mock"
)

type mockFlags struct {
	recordFlags
	listen  string
	options mock.Options
}

func mockCommand(a *app) *cobra.Command {
	var f mockFlags
	cmd := &cobra.Command{
		Use:   "mock [FILE]",
		Short: "Answer as a recorded server did, to test a host without it",
		Long: "Serve a capture's server on stdio, or over Streamable HTTP with --listen. " +
			"A request gets the recorded answer to the same method and parameters.\n" + fileHelp,
		Example:           "  mcparley mock today.jsonl\n  mcparley mock --listen 8080 --timing today.jsonl",
		Args:              atMost(1),
		ValidArgsFunction: completeFile,
		RunE: func(cmd *cobra.Command, args []string) error {
			return f.run(cmd.Context(), a, fileIn(args))
		},
	}
	f.register(cmd.Flags())
	registerListen(cmd.Flags(), &f.listen)
	cmd.Flags().BoolVar(&f.options.Timing, "timing", false, "answer as slowly as the recorded server did")
	return cmd
}

func (f *mockFlags) run(ctx context.Context, a *app, file string) error {
	if file == standardInput && f.listen == "" {
		return errors.New("the mock needs standard input for its client; name a file, or use --listen")
	}
	source, err := a.load(ctx, file)
	if err != nil {
		return err
	}
	defer source.Close()
	server, err := mock.New(source, f.options)
	if err != nil {
		return err
	}
	header := capture.Header{Transport: "stdio", Label: "mock of " + cmp.Or(source.Header.Label, "a capture")}
	if f.listen != "" {
		header.Transport = "http"
	}
	recording, err := f.record(header)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	write := func(frames ...capture.Frame) {
		if recording.Append(frames...) != nil {
			stop() // Close gives the reason.
		}
	}
	if f.listen == "" {
		err = server.ServeStdio(ctx, write, os.Stdin, os.Stdout)
	} else {
		err = serveMock(ctx, f.listen, server.HTTPHandler(write, recording.NewConnection))
	}
	return cmp.Or(err, recording.Close())
}

func serveMock(ctx context.Context, address string, handler http.Handler) error {
	listener, err := loopback.Listen(address)
	if err != nil {
		return err
	}
	say(fmt.Sprintf("serving at http://%s/mcp", listener.Addr()))
	return loopback.Serve(ctx, listener, &http.Server{Handler: handler})
}
