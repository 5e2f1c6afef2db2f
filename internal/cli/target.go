package cli

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/net/http/httpguts"

	"github.com/mcparley/mcparley/internal/hosts"
	"github.com/mcparley/mcparley/session/transport"
)

var errNoTarget = errors.New("name a server: `-- COMMAND ARG...` to spawn one, an http(s) URL to attach to one, or --server NAME from a host's config")

// targetFlags say how to reach a server and where to record.
type targetFlags struct {
	output, label  string
	server, config string
	env            []string
	headers        []string
	envHeaders     []string
}

func (f *targetFlags) register(flags *pflag.FlagSet) {
	registerOutput(flags, &f.output)
	flags.StringVar(&f.label, "label", "", "`NAME` for the recording (default: the server's entry, command or host)")
	flags.StringArrayVar(&f.env, "env", nil, "`NAME=VALUE` for a spawned server's environment; repeatable")
	flags.StringArrayVar(&f.envHeaders, "header-env", nil, "`'Name: ${VARIABLE}'` to send to a URL, with its secret off the command line; repeatable")
	flags.StringVar(&f.server, "server", "", "take the server with this `NAME` from a host's config")
	registerConfig(flags, &f.config)
}

func isURL(argument string) bool { return hosts.IsURL(argument) }

var hostAndPort = regexp.MustCompile(`^[\w.-]+:\d+(/|$)`)

// lacksScheme reports whether an argument such as localhost:3000/mcp was meant as a URL.
func lacksScheme(argument string) bool {
	_, notFile := os.Stat(argument)
	return hostAndPort.MatchString(argument) && notFile != nil
}

// target takes the TARGET off the end of a command's arguments, or from --server. Without one, the error is errNoTarget.
func (f *targetFlags) target(cmd *cobra.Command, args []string) (target transport.Target, rest []string, err error) {
	configured := cmd.Flags().Changed("server") || f.config != ""
	switch dash, last := cmd.ArgsLenAtDash(), len(args)-1; {
	case configured && (dash >= 0 || last >= 0 && isURL(args[last])):
		return target, nil, errors.New("give one server: from a host's config with --server, or a command or URL")
	case configured:
		rest = args
	case dash >= 0 && dash == last && isURL(args[last]):
		target.URL, rest = args[last], args[:last]
	case dash >= 0 && dash <= last:
		target.Command, rest = args[dash:], args[:dash]
	case dash >= 0:
		return target, nil, errors.New("give the server's command after --")
	case last >= 0 && isURL(args[last]):
		target.URL, rest = args[last], args[:last]
	case last >= 0 && lacksScheme(args[last]):
		return target, nil, errors.New("a server's URL starts with http:// or https://")
	default:
		return target, args, errNoTarget
	}
	if target.URL != "" && f.env != nil {
		return target, nil, errors.New("--env is for a server that mcparley spawns; for a URL, use --header")
	} else if target.Command != nil && len(f.headers)+len(f.envHeaders) > 0 {
		return target, nil, errors.New("--header is for a URL; for a spawned server, use --env")
	}
	if target.Env, err = parseEnvironment(f.env); err == nil {
		target.Header, err = parseHeaders(slices.Concat(f.headers, expandHeaders(f.envHeaders)))
	}
	if err == nil && configured {
		target, err = f.configured(target.Env, target.Header)
	}
	target.Label = cmp.Or(f.label, target.Label)
	return target, rest, err
}

// expandHeaders fills in variables. It leaves out a header whose variable is not set, as Codex does.
func expandHeaders(templates []string) (lines []string) {
	for _, template := range templates {
		complete := true
		line := os.Expand(template, func(variable string) string {
			if os.Getenv(variable) == "" {
				complete = false
				say(fmt.Sprintf("--header-env: %s is not set, so its header is left out", variable))
			}
			return os.Getenv(variable)
		})
		if complete {
			lines = append(lines, line)
		}
	}
	return lines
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
