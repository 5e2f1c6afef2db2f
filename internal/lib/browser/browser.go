// Package browser opens web pages in the user's browser.
package browser

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"runtime"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/program"
)

// Open shows an http(s) URL in the program that BROWSER names, or else in the system's browser.
// It does not wait for the browser, so callers show the URL as well.
func Open(address string) error {
	page, err := url.Parse(address)
	if err != nil || page.Host == "" || page.Scheme != "http" && page.Scheme != "https" {
		return errors.New("only http and https URLs are opened in a browser")
	}
	arguments := append(opener(), page.String())
	command := program.Command(arguments[0], arguments[1:]...)
	if err := command.Start(); err != nil {
		return fmt.Errorf("cannot start a browser: %w", err)
	}
	go command.Wait() //nolint:errcheck // A browser may outlive us, and its status says nothing of the page.
	return nil
}

// opener returns a command that takes the URL as one more argument, and involves no shell.
func opener() []string {
	if chosen := strings.TrimSpace(os.Getenv("BROWSER")); chosen != "" {
		return []string{chosen}
	}
	switch runtime.GOOS {
	case "darwin":
		return []string{"open"}
	case "windows":
		return []string{"rundll32", "url.dll,FileProtocolHandler"}
	}
	return []string{"xdg-open"}
}
