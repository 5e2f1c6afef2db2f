package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/ops"
	"github.com/mcparley/mcparley/session/matrix"
	"github.com/mcparley/mcparley/session/play/probe"
)

type probeFlags struct {
	clientFlags
	calls []string
	saved callsFlag
	like  string
}

func probeCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "probe TARGET",
		Short: "Try a server with and without each extension",
		Long: "Connect as several clients: with no extensions, with all, without each one in turn, " +
			"and with an unknown one. Each client tries protocol " + decode.VersionsOf(mcp.EraModern) + ", and " +
			decode.VersionsOf(mcp.EraLegacy) + ". The report shows how the server responds to each.\n" +
			"Then send harmless wrong requests, such as an unknown method, tool name or header, and judge the answers.\n" +
			"Each --host adds a row, in which the client connects as that host does.\n" +
			"Only the tools named with --call or in --calls are called. " +
			"The formats and exit statuses are the same as for check.\n" +
			targetHelp,
		Example: `  mcparley probe --call chart --call 'report={"city":"Lisbon"}' -- ./server
  mcparley probe --like host.jsonl https://mcp.example.com/mcp`,
	}
	var f probeFlags
	f.register(cmd.Flags())
	reporting := addReportFlags(cmd)
	cmd.Flags().StringArrayVar(&f.calls, "call", nil,
		"call `TOOL[=JSON]` with these arguments, once for each client; repeatable")
	f.saved.register(cmd.Flags(), "run the saved calls in `FILE` once for each client, and judge what they expect")
	cmd.Flags().StringVar(&f.like, "like", "", "start from the capabilities of the host recorded in `FILE`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		target, err := f.onlyTarget(cmd, args)
		if err != nil {
			return err
		}
		options, err := f.options(cmd.Context(), a)
		if err != nil {
			return err
		}
		if options.Policy, err = reporting.policy(a); err != nil {
			return err
		}
		var progress progressLine
		options.OnScenario = func(scenario string) { progress.show("trying " + scenario) }
		config, err := f.ownConfig(a, target, progress.say)
		if err != nil {
			return err
		}
		if err := f.saved.apply(&config); err != nil {
			return err
		}
		r, failure := ops.Probe(cmd.Context(), config, options)
		progress.clear()
		return a.printServerReport(r, failure, reporting.format())
	}
	return cmd
}

func (f *probeFlags) options(ctx context.Context, a *app) (options ops.ProbeOptions, err error) {
	known, err := a.catalog()
	if err != nil {
		return options, err
	}
	if options.Changes, err = f.changes(known); err != nil {
		return options, err
	}
	for _, call := range f.calls {
		tool, text, given := strings.Cut(call, "=")
		arguments, _ := rawjson.Parse(text)
		if given && !arguments.IsObject() {
			return options, fmt.Errorf(`--call %s: the arguments are not a JSON object; `+
				`quote them for the shell, as in --call '%[1]s={"key":"value"}'`, tool)
		}
		options.Calls = append(options.Calls, probe.Call{Tool: tool, Arguments: cmp.Or(arguments, "{}")})
	}
	if f.like != "" {
		options.Like, err = a.hostCapabilities(ctx, f.like)
	}
	return options, err
}

func (a *app) hostCapabilities(ctx context.Context, file string) (rawjson.Value, error) {
	s, err := a.load(ctx, file)
	if err != nil {
		return "", err
	}
	defer s.Close()
	capabilities := ops.HostCapabilities(s)
	if !capabilities.Exists() {
		return "", fmt.Errorf("--like: %s does not show the host's capabilities; "+
			"record the start of a connection with `mcparley proxy`", s.Name)
	}
	return capabilities, nil
}

// neverWorkedError explains a --call that failed for every client.
func neverWorkedError(m *matrix.Matrix) error {
	tool := m.NeverWorked[0]
	if !slices.Contains(m.Listed, tool) {
		return fmt.Errorf("--call %s: %sthe server lists no such tool, and the call failed for every client",
			tool, didYouMean(similarNames(tool, m.Listed)))
	}
	return fmt.Errorf(`--call %s: the call failed for every client, so the tool was not tested; `+
		`if the tool needs arguments, use --call '%[1]s={"key":"value"}'`, tool)
}
