package hosts

import (
	"reflect"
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
		return nil, s.errorf("the proxy cannot take over its %q; wrap it by hand, with the proxy's sign-in flags", s.signInKey())
	case !IsURL(s.real.url) && !strings.HasPrefix(s.real.url, "$"):
		return nil, s.errorf("the proxy reaches only URLs that start http:// or https://")
	default:
		s.bridge(e, program, opening)
	}
	return s.change(e.text, true)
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

// Unwrap returns the change that takes the proxy out of the entry.
func (s Server) Unwrap() (*Change, error) {
	if !s.Wrapped {
		return &Change{from: s, to: s}, nil
	} else if s.problem != nil {
		return nil, s.problem
	}
	kept := s.loadReceipt()
	if change := kept.restore(s); change != nil {
		return change, nil
	}
	text, err := s.unwrapped(kept.remoteForm)
	if err != nil {
		return nil, err
	}
	return s.change(text, false)
}

// remoteForm is what the proxy's arguments do not tell of a remote entry.
type remoteForm struct {
	URLKey string `json:"url_key,omitempty"`
	Type   string `json:"type,omitempty"`
}

// unwrapped rebuilds the entry from the proxy's arguments.
func (s Server) unwrapped(form remoteForm) (string, error) {
	e, h := s.edit(), s.file.host
	if s.real.url == "" {
		args, _ := e.find("args")
		program := len(args.items) - len(s.real.command)
		literal := e.at(args.items[program])
		if len(s.real.command) == 1 {
			e.remove("args")
		} else {
			e.cut(span{args.items[0].start, args.items[program].end}, 0)
		}
		e.set("command", literal, "")
		return e.text, nil
	}
	if form.URLKey == "" {
		if form.URLKey = h.urlKey; h.urlKey == "" {
			return "", s.errorf("%s cannot reach a URL from this file without the proxy", h.name)
		} else if h.typed || s.entry.Get("type").Exists() {
			form.Type = "http"
		}
	}
	if form.Type != "" {
		e.set("type", quote(form.Type), "command")
	}
	var byName []pair
	for _, header := range s.real.envHeaders {
		if header.name == "Authorization" && strings.HasPrefix(header.value, "Bearer ") {
			e.set("bearer_token_env_var", quote(variableIn(header)), "args")
		} else {
			byName = append(byName, pair{header.name, variableIn(header)})
		}
	}
	if byName != nil {
		e.set("env_http_headers", e.mapOf(byName), "args")
	}
	if s.real.headers != nil {
		e.set(h.headersKey, e.mapOf(s.real.headers), "args")
	}
	e.set(form.URLKey, quote(s.real.url), "args")
	e.remove("command", "args", "env_vars")
	return e.text, nil
}

// change checks that new text has the same real server, wrapped or not as intended, before anything is written.
func (s Server) change(text string, wrapped bool) (*Change, error) {
	if !strings.HasSuffix(s.file.stored, s.file.text) {
		return nil, s.errorf("the file is in UTF-16, which %s does not read; save it as UTF-8", s.Host)
	}
	edited := *s.file
	edited.text = text
	content, err := edited.host.syntax.parse(text)
	edited.content = content
	to := edited.server(s.keys, content.Get(s.keys...))
	if err != nil || to.problem != nil || to.Wrapped != wrapped || !reflect.DeepEqual(to.real, s.real) {
		return nil, s.errorf("changing it would alter the server's settings, so the file is left as it is; edit it by hand")
	}
	return &Change{from: s, to: to}, nil
}
