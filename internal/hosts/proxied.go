package hosts

import (
	"errors"
	"os"
	"path"
	"slices"
	"strings"
)

// The words of the proxy's command line that wrapping writes and reads.
const (
	proxyWord     = "proxy"
	headerFlag    = "--header"
	envHeaderFlag = "--header-env"
)

func runsProxy(command []string) bool {
	if len(command) < 2 || command[1] != proxyWord {
		return false
	}
	self, _ := os.Executable()
	name := func(program string) string { return strings.ToLower(path.Base(strings.ReplaceAll(program, `\`, "/"))) }
	return strings.HasPrefix(name(command[0]), "mcparley") || name(command[0]) == name(self)
}

// proxied returns the server behind a definition that runs the proxy, whether wrap or a person wrote it.
func (d definition) proxied() (definition, error) {
	options, server := d.command[2:], []string(nil)
	dash := slices.Index(options, "--")
	if dash >= 0 {
		options, server = options[:dash], options[dash+1:]
	} else if last := len(options) - 1; last >= 0 && strings.ContainsAny(options[last], ":$") {
		options, server = options[:last], options[last:]
	}
	switch {
	case len(server) == 0:
		return d, errors.New("it runs the proxy, but on no command or URL")
	case dash < 0, len(server) == 1 && IsURL(server[0]):
		return definition{url: server[0], headers: valuesOf(options, headerFlag, ":"), envHeaders: valuesOf(options, envHeaderFlag, ":")}, nil
	}
	d.command, d.env = server, append(d.env, valuesOf(options, "--env", "=")...)
	if runsProxy(d.command) {
		return d.proxied()
	}
	return d, nil
}

// IsURL reports whether an argument is the address of a server to attach to.
func IsURL(argument string) bool {
	lower := strings.ToLower(argument)
	return strings.HasPrefix(lower, "http://") || strings.HasPrefix(lower, "https://")
}

// valuesOf returns the values of a repeatable flag, each split into a name and a value.
func valuesOf(options []string, flag, separator string) (pairs []pair) {
	for i, option := range options {
		if value, joined := strings.CutPrefix(option, flag+"="); joined || i > 0 && options[i-1] == flag {
			name, value, _ := strings.Cut(value, separator)
			pairs = append(pairs, pair{name, strings.TrimPrefix(value, " ")})
		}
	}
	return pairs
}

// bridge returns the arguments by which the proxy reaches a remote server.
func (d definition) bridge() (arguments []string) {
	for _, h := range d.headers {
		arguments = append(arguments, headerFlag, h.name+": "+h.value)
	}
	for _, h := range d.envHeaders {
		arguments = append(arguments, envHeaderFlag, h.name+": "+h.value)
	}
	return append(arguments, d.url)
}
