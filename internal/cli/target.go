package cli

import (
	"cmp"
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/session/live/hostconfig"
	"github.com/mcparley/mcparley/session/live/transport"
)

const targetHelp = "TARGET is `-- COMMAND ARG...` to spawn a server, an http(s) URL to attach to one, " +
	"or --server NAME from a host's config."

var errNoTarget = errors.New("name a server: `-- COMMAND ARG...` to spawn one, " +
	"an http(s) URL to attach to one, or --server NAME from a host's config")

// targetFlags say how to reach a server and where to record.
type targetFlags struct {
	recordFlags
	label      string
	server     string
	config     string
	env        []string
	headers    []string
	envHeaders []string
	headerVars []string
	urlVar     string
}

func (f *targetFlags) register(flags *pflag.FlagSet) {
	f.recordFlags.register(flags)
	flags.StringVar(&f.label, "label", "", "`NAME` for the recording (default: the server's entry, command or host)")
	flags.StringArrayVar(&f.env, "env", nil, "`NAME=VALUE` for a spawned server's environment; repeatable")
	flags.StringArrayVar(&f.headers, "header", nil, "`\"Name: value\"` to send to a URL; repeatable")
	flags.StringArrayVar(&f.envHeaders, "header-env", nil,
		"`'Name: ${VARIABLE}'` to send to a URL, with its secret off the command line; repeatable")
	flags.StringArrayVar(&f.headerVars, "header-var", nil,
		"send the \"Name: value\" that this environment `VARIABLE` holds to a URL; repeatable")
	flags.StringVar(&f.urlVar, "url-var", "", "attach to the URL that this environment `VARIABLE` holds")
	flags.StringVar(&f.server, "server", "", "take the server with this `NAME` from a host's config")
	registerConfig(flags, &f.config)
}

var hostAndPort = lazy.Regexp(`^[\w.-]+:\d+(/|$)`)

// lacksScheme reports whether an argument such as localhost:3000/mcp was meant as a URL.
func lacksScheme(argument string) bool {
	_, err := os.Stat(argument)
	return hostAndPort().MatchString(argument) && err != nil
}

// splitTarget takes the command after -- or the last URL out of a command's arguments.
// Without either, the error is errNoTarget.
func splitTarget(args []string, dash int) (target transport.Target, rest []string, err error) {
	address := len(args) - 1
	for address >= 0 && !hostconfig.IsURL(args[address]) {
		address--
	}
	switch {
	case dash == len(args):
		return target, nil, errors.New("give the server's command after --")
	case dash >= 0 && (address != dash || dash < len(args)-1):
		return transport.Target{Command: args[dash:]}, args[:dash], nil
	case address >= 0:
		return transport.Target{URL: args[address]}, slices.Concat(args[:address], args[address+1:]), nil
	case slices.ContainsFunc(args, lacksScheme):
		return target, nil, errors.New("a server's URL starts with http:// or https://")
	}
	return target, args, errNoTarget
}

// target returns the TARGET, from the arguments or from --server, and the other arguments.
// Without one, the error is errNoTarget.
func (f *targetFlags) target(cmd *cobra.Command, args []string) (target transport.Target, rest []string, err error) {
	target, rest, err = splitTarget(args, cmd.ArgsLenAtDash())
	if f.urlVar != "" {
		if !errors.Is(err, errNoTarget) {
			return target, nil, errors.New("give one server: with --url-var, or a command or URL")
		}
		if target.URL, err = urlIn(f.urlVar); err != nil {
			return target, nil, err
		}
	}
	configured := f.server != "" || cmd.Flags().Changed("server") || cmd.Flags().Changed("config")
	switch {
	case configured && !errors.Is(err, errNoTarget):
		return target, nil, errors.New("give one server: from a host's config with --server, or a command or URL")
	case !configured && err != nil:
		return target, rest, err
	case target.URL != "" && f.env != nil:
		return target, nil, errors.New("--env is for a server that mcparley spawns; for a URL, use --header")
	case target.Command != nil && len(f.headers)+len(f.headerVars)+len(f.envHeaders) > 0:
		return target, nil, errors.New("--header is for a URL; for a spawned server, use --env")
	}
	warnOfMisplacedFlags(target.Command)
	target.Hints = advice
	target.Env = f.env
	target.Header, err = f.header()
	if err = cmp.Or(checkEnvironment(f.env), err); err == nil && configured {
		target, err = f.configured(cmd.Context(), target.Env, target.Header)
	}
	target.Label = cmp.Or(f.label, target.Label)
	return target, rest, err
}

// onlyTarget is target for a command that takes nothing else.
func (f *targetFlags) onlyTarget(cmd *cobra.Command, args []string) (transport.Target, error) {
	target, rest, err := f.target(cmd, args)
	if len(rest) > 0 {
		return target, strayArgument(rest[0])
	}
	return target, err
}
