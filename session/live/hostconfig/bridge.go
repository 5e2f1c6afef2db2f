package hostconfig

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/capture/redact"
	"github.com/mcparley/mcparley/internal/lib/home"
	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// The variables by which a wrapped entry passes its URL and headers. Any user can list a process's arguments, but
// not its environment. The arguments name them without a $, which a host would try to fill in.
const (
	urlVariable    = "MCPARLEY_URL"
	headerVariable = "MCPARLEY_HEADER_" // and a number
)

// plainURL has no room for a credential: no user, query or placeholder, and only short words in its path.
var plainURL = lazy.Regexp(`^https?://[\w.:\[\]-]+(/[a-z]{0,12}\d?)*$`)

// bridge returns the arguments and the variables by which the proxy reaches a remote server.
func (d definition) bridge() (arguments []string, env []pair) {
	for i, h := range d.headers {
		variable := fmt.Sprint(headerVariable, i+1)
		arguments = append(arguments, headerVarFlag, variable)
		env = append(env, pair{variable, h.name + ": " + h.value})
	}
	for _, h := range d.envHeaders {
		arguments = append(arguments, envHeaderFlag, h.name+": "+h.value)
	}
	if plainURL().MatchString(d.url) {
		return append(arguments, d.url), env
	}
	return append(arguments, urlVarFlag, urlVariable), append(env, pair{urlVariable, d.url})
}

// exposesCredentials reports whether a remote server's credentials may be on the command line.
func (l proxyLine) exposesCredentials() bool {
	return len(l.command) == 0 && (l.flags[headerFlag] != nil || l.url != "" && !plainURL().MatchString(l.url))
}

// bridge turns a remote entry into one that spawns the proxy.
func (s Server) bridge(e *editor, program string, opening []string) error {
	if err := s.setBridge(e, program, opening); err != nil {
		return err
	}
	if s.entry.Get("type").Exists() {
		e.set("type", quote(e.format.localType), "")
	}
	var passed []string
	for _, h := range s.real.envHeaders {
		passed = append(passed, variableIn(h))
	}
	if passed != nil {
		e.set("env_vars", listOf(quoteAll(passed)), "args")
	}
	e.remove(urlKeys...)
	e.remove(e.format.headersKey, "bearer_token_env_var", "env_http_headers", "oauth") // The last can only be false.
	return nil
}

// setBridge writes the entry's command line and env.
func (s Server) setBridge(e *editor, program string, opening []string) error {
	arguments, env := s.real.bridge()
	if slices.ContainsFunc(env, s.file.changesInEnv) {
		return s.errorf("its URL or a header has text between two %% signs, which %s would replace in env; "+
			"put that value in a variable, and write ${NAME} in the entry", s.Host)
	}
	e.setCommand(program, slices.Concat(opening, arguments), urlKeyOf(s.entry))
	return s.setBridgeEnv(e, env)
}

// changesInEnv reports whether the host would take a part of a value for a placeholder in env, and nowhere else.
func (f *file) changesInEnv(setting pair) bool {
	notation := f.host.variables
	if f.machine.os != "windows" || notation.windowsEnv == nil {
		return false
	}
	inEnv := notation.windowsEnv().FindAllString(setting.value, -1)
	return !slices.Equal(inEnv, notation.pattern().FindAllString(setting.value, -1))
}

// setBridgeEnv replaces the bridge's variables in the entry's env, and keeps the user's own.
func (s Server) setBridgeEnv(e *editor, variables []pair) error {
	all, err := settings(s.entry, e.format.envKey, rawjson.KindObject)
	own := slices.DeleteFunc(slices.Clone(all), func(setting pair) bool { return isBridgeVariable(setting.name) })
	if len(variables) == 0 && len(own) == len(all) {
		return nil
	}
	if err != nil {
		return s.errorf("%w", err)
	}
	e.remove(e.format.envKey) // TOML may spread it over several lines.
	if env := slices.Concat(own, variables); len(env) > 0 {
		e.set(e.format.envKey, e.mapOf(env), e.argumentsKey())
	}
	return nil
}

func isBridgeVariable(name string) bool {
	return name == urlVariable || strings.HasPrefix(name, headerVariable)
}

// maskVariable masks the value of a variable in env, and leaves readable what wrap itself adds, but for secrets.
func maskVariable(secrets *redact.Secrets, setting pair) string {
	if setting.name == home.StateVariable {
		return setting.value
	}
	if setting.name == urlVariable {
		return secrets.URL(setting.value)
	}
	if name, value, found := strings.Cut(setting.value, ": "); found && isBridgeVariable(setting.name) {
		return name + ": " + maskHeader(secrets, pair{name, value})
	}
	return maskHeader(secrets, setting)
}

func maskHeader(secrets *redact.Secrets, header pair) string {
	return secrets.RequestHeaders(map[string]string{header.name: header.value})[header.name]
}

func variableIn(header pair) string {
	_, variable, _ := strings.Cut(header.value, "${")
	return strings.TrimSuffix(variable, "}")
}
