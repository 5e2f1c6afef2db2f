package cli

import (
	"fmt"
	"net/http"
	"os"
	"strings"

	"golang.org/x/net/http/httpguts"
)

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
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		if !found || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, fmt.Errorf(`--header number %d is not "Name: value" on one line`, i+1)
		}
		header.Add(name, value)
	}
	return header, nil
}
