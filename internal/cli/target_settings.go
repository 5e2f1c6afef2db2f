package cli

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/session/live/hostconfig"
)

// header returns the headers of --header, --header-env and --header-var.
func (f *targetFlags) header() (http.Header, error) {
	lines := slices.Concat(f.headers, expandHeaders(f.envHeaders))
	for _, variable := range f.headerVars {
		line, err := readVariable("--header-var", variable)
		if err != nil {
			return nil, err
		}
		if _, err := parseHeaders([]string{line}); err != nil {
			return nil, fmt.Errorf(`--header-var: %s does not hold "Name: value" on one line`, variable)
		}
		lines = append(lines, line)
	}
	return parseHeaders(lines)
}

// urlIn returns the URL of --url-var.
func urlIn(variable string) (string, error) {
	address, err := readVariable("--url-var", variable)
	if err == nil && !hostconfig.IsURL(address) {
		return "", fmt.Errorf("--url-var: %s does not hold a URL that starts with http:// or https://", variable)
	}
	return address, err
}

var variableName = lazy.Regexp(`^[A-Za-z_]\w*$`)

func readVariable(flag, variable string) (string, error) {
	if !variableName().MatchString(variable) { // It may be the secret itself, which the shell has filled in.
		return "", fmt.Errorf("%s takes the name of an environment variable, without a $", flag)
	}
	value := os.Getenv(variable)
	if value == "" {
		return "", fmt.Errorf("%s: the environment variable %s is not set", flag, variable)
	}
	return value, nil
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

func checkEnvironment(settings []string) error {
	for i, setting := range settings {
		if name, _, found := strings.Cut(setting, "="); !found || name == "" {
			return fmt.Errorf("--env number %d is not NAME=VALUE", i+1)
		}
	}
	return nil
}

func parseHeaders(lines []string) (http.Header, error) {
	header := http.Header{}
	for i, line := range lines {
		name, value, found := strings.Cut(line, ":")
		name = strings.TrimSpace(name)
		value = strings.TrimSpace(value)
		if !found || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, fmt.Errorf(`--header number %d is not "Name: value" on one line`, i+1)
		}
		header.Add(name, value)
	}
	return header, nil
}
