package hosts

import (
	"slices"
	"strings"
)

// Wrap returns the change that routes the entry through the proxy, which is the program given with its options.
// For an entry that is wrapped already, only the path of the program can change.
func (s Server) Wrap(program string, options ...string) (*Change, error) {
	if s.problem != nil {
		return nil, s.problem
	}
	e, opening := s.edit(), append([]string{proxyWord}, options...)
	switch {
	case s.Wrapped:
		if s.entry.Get("command").Text() != program {
			e.set("command", quote(program), "")
		}
	case s.real.url == "":
		command, _ := e.find("command")
		words := append(quoteAll(append(opening, "--")), e.at(command.value))
		e.replace(command.value, quote(program))
		if args, _ := e.find("args"); s.entry.Get("args").IsArray() {
			e.prepend(args, words)
		} else {
			e.set("args", listOf(words), "command")
		}
	case s.signInKey() != "":
		return nil, s.refuseSignIn(program, opening)
	case !IsURL(s.real.url) && !strings.HasPrefix(s.real.url, "$"):
		return nil, s.errorf("the proxy reaches only URLs that start http:// or https://")
	default:
		s.bridge(e, program, opening)
	}
	return s.change(e.text, true)
}

// refuseSignIn says how to wrap an entry whose host signs in by settings of its own. The proxy would sign in differently.
func (s Server) refuseSignIn(program string, opening []string) error {
	advice := `To sign in as the entry does, put --client-id ID, --scope "A B" or --redirect-uri URL before the URL, as it needs; see mcparley proxy --help`
	if s.signInKey() == "headersHelper" {
		advice = `The proxy runs no helper, so put "--header", "Name: value" before the URL for each header that it prints`
	}
	written := s.file.host.syntax
	arguments := s.secrets().Command(append(opening, s.real.bridge()...))
	return s.errorf("the proxy cannot take over its %q. To record it, disable the entry, and add this one, filling in any secret:\n  {%s, %s}\n%s", s.signInKey(),
		written.assign("command", quote(program)), written.assign("args", listOf(quoteAll(arguments))), advice)
}

// bridge turns a remote entry into one that spawns the proxy.
func (s Server) bridge(e *editor, program string, opening []string) {
	e.set("command", quote(program), urlKeyOf(s.entry))
	e.set("args", listOf(quoteAll(append(opening, s.real.bridge()...))), "command")
	if s.entry.Get("type").Exists() {
		e.set("type", quote("stdio"), "")
	}
	var passed []string
	for _, h := range s.real.envHeaders {
		passed = append(passed, variableIn(h))
	}
	if passed != nil {
		e.set("env_vars", listOf(quoteAll(passed)), "args")
	}
	e.remove(slices.Concat(urlKeys, []string{s.file.host.headersKey, "bearer_token_env_var", "env_http_headers"})...)
}

func variableIn(header pair) string {
	_, variable, _ := strings.Cut(header.value, "${")
	return strings.TrimSuffix(variable, "}")
}
