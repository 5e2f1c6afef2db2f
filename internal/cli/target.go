package cli

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/net/http/httpguts"

	"github.com/mcparley/mcparley/session/transport"
)

var errNoTarget = errors.New("name a server: `-- COMMAND ARG...` to spawn one, or an http(s) URL to attach to one")

// targetFlags say how to reach a server and where to record.
type targetFlags struct {
	output  string
	env     []string
	headers []string
}

func (f *targetFlags) register(flags *pflag.FlagSet) {
	registerOutput(flags, &f.output)
	flags.StringArrayVar(&f.env, "env", nil, "`NAME=VALUE` for a spawned server's environment; repeatable")
}

func isURL(argument string) bool {
	lower := strings.ToLower(argument)
	return strings.HasPrefix(lower, "http://") || strings.HasPrefix(lower, "https://")
}

// target takes the TARGET off the end of a command's arguments. Without one, the error is errNoTarget.
func (f *targetFlags) target(cmd *cobra.Command, args []string) (target transport.Target, rest []string, err error) {
	switch dash, last := cmd.ArgsLenAtDash(), len(args)-1; {
	case dash >= 0 && dash == last && isURL(args[last]):
		target.URL, rest = args[last], args[:last]
	case dash >= 0 && dash <= last:
		target.Command, rest = args[dash:], args[:dash]
	case dash >= 0:
		return target, nil, errors.New("give the server's command after --")
	case last >= 0 && isURL(args[last]):
		target.URL, rest = args[last], args[:last]
	default:
		return target, args, errNoTarget
	}
	if target.URL != "" && f.env != nil {
		return target, nil, errors.New("--env is for a server that mcparley spawns; for a URL, use --header")
	} else if target.URL == "" && f.headers != nil {
		return target, nil, errors.New("--header is for a URL; for a spawned server, use --env")
	}
	if target.Env, err = parseEnvironment(f.env); err == nil {
		target.Header, err = parseHeaders(f.headers)
	}
	return target, rest, err
}

// Errors name a setting by its position, since its text may be a secret.

func parseEnvironment(settings []string) ([]string, error) {
	for i, setting := range settings {
		if name, _, found := strings.Cut(setting, "="); !found || name == "" {
			return nil, fmt.Errorf("--env number %d is not NAME=VALUE", i+1)
		}
	}
	return settings, nil
}

func parseHeaders(lines []string) (http.Header, error) {
	header := http.Header{}
	for i, line := range lines {
		name, value, found := strings.Cut(line, ":")
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		if !found || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, fmt.Errorf(`--header number %d is not "Name: value" on one line`, i+1)
		}
		header.Add(name, value)
	}
	return header, nil
}
