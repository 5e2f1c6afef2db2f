package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/loopback"
	"github.com/mcparley/mcparley/session/mock"
)

func mockCommand(a *app) *cobra.Command {
	var output, address string
	var options mock.Options
	cmd := &cobra.Command{
		Use:   "mock [FILE]",
		Short: "Serve a capture's server, so that a host can be tested without the real one",
		Long: "Serve a capture's server on stdio, or over Streamable HTTP with --listen. A request gets the recorded answer to the same\n" +
			"method and parameters, and never one that needs an extension which it did not advertise. Without FILE it serves the newest recording.",
		Example: "  mcparley mock today.jsonl\n  mcparley mock --listen 8080 --timing today.jsonl",
		Args:    atMost(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if slices.Contains(args, "-") && address == "" {
				return errors.New("on stdio, standard input is the client's; name a file, or use --listen")
			}
			source, err := a.load(cmd.Context(), args)
			if err != nil {
				return err
			}
			defer source.Close()
			server, err := mock.New(source, options)
			if err != nil {
				return err
			}
			header := capture.Header{Transport: "stdio", Label: "mock of " + cmp.Or(source.Header.Label, "a capture")}
			if address != "" {
				header.Transport = "http"
			}
			recording, err := record(output, header)
			if err != nil {
				return err
			}
			ctx, stop := context.WithCancel(cmd.Context())
			defer stop()
			write := func(frames ...capture.Frame) {
				if recording.Append(frames...) != nil {
					stop() // Close gives the reason.
				}
			}
			if address == "" {
				err = server.ServeStdio(ctx, write, os.Stdin, os.Stdout)
			} else {
				err = serveMock(ctx, address, server.Handler(write))
			}
			return cmp.Or(err, recording.Close())
		},
	}
	registerOutput(cmd.Flags(), &output)
	cmd.Flags().StringVar(&address, "listen", "", "serve HTTP on this `ADDRESS`; a bare port is on loopback")
	cmd.Flags().BoolVar(&options.Timing, "timing", false, "answer as slowly as the recorded server did")
	return cmd
}

func serveMock(ctx context.Context, address string, handler http.Handler) error {
	listener, err := loopback.Listen(address)
	if err != nil {
		return err
	}
	say(fmt.Sprintf("serving at http://%s/mcp", listener.Addr()))
	return loopback.Serve(ctx, listener, &http.Server{Handler: handler})
}
