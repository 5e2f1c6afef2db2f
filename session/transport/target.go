// Package transport carries a client's messages to a server, over stdio or HTTP, and records all that passes.
package transport

import (
	"cmp"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/redact"
	"github.com/mcparley/mcparley/internal/remote"
)

// Target says how to reach a server: by URL if that is set, else by Serve if that is, else by Command.
type Target struct {
	Label string // names its recordings; by default, its command or host does

	Command []string
	Env     []string // NAME=value, added to our own environment
	Dir     string

	URL    string
	Header http.Header
	// Authorize, if set, stands between the client and the URL; a Dialer calls it once. Next is for MCP requests only,
	// which must keep their context, and records each attempt as an exchange. No timeout runs outside next, so the
	// wrapper must bound its own waits. Its error ends the request, and reaches the user as it is.
	Authorize func(next http.RoundTripper, log Log) http.RoundTripper

	// Serve is a stdio server inside this program. It must return when stdin ends.
	Serve func(stdin io.Reader, stdout, stderr io.Writer)
}

// Describe returns the header for a capture of the target. The capture's Writer masks its secrets.
func (t Target) Describe() capture.Header {
	if t.URL == "" {
		var secrets redact.Secrets
		return capture.Header{Transport: "stdio", Command: t.Command, Label: cmp.Or(t.Label, label(secrets.Command(t.Command)))}
	}
	header := capture.Header{Transport: "http", URL: t.URL}
	if address, err := url.Parse(t.URL); err == nil {
		header.Label = cmp.Or(t.Label, address.Host)
	}
	return header
}

// secrets returns what must not appear in a message about the target.
func (t Target) secrets() *redact.Secrets {
	secrets := new(redact.Secrets)
	secrets.Environment(append(os.Environ(), t.Env...))
	secrets.Command(t.Command)
	secrets.URL(t.URL)
	secrets.RequestHeaders(remote.Flatten(t.Header))
	return secrets
}

var (
	launcher = regexp.MustCompile(`^(npx|npm|pnpm|pnpx|yarn|bunx?|node|tsx|deno|uvx?|pipx|poetry|py|python[\d.]*|` +
		`go|cargo|java|dotnet|ruby|php|docker|podman|(ba|z)?sh|cmd|env|run|exec|dlx|tool)$`)
	flagWithValue = regexp.MustCompile(`^(-[eprvw]|--(env|env-file|volume|mount|name|network|directory|project|from|with|python|require|import))$`)
	fileSuffix    = regexp.MustCompile(`(?i)\.([cm]?[jt]s|py|rb|php|go|sh|jar|dll|exe|cmd|bat)$`)
	versionSuffix = regexp.MustCompile(`[@:=].*`)
	// Names of files and folders that every project has.
	commonNames = []string{"", ".", "..", "index", "main", "__main__", "dist", "build", "src", "lib", "bin"}
)

// label names a server after the first word of its command that is not a launcher or a launcher's option.
func label(command []string) string {
	for i, word := range command {
		isOption := strings.HasPrefix(word, "-") || word == "/c" || i > 0 && flagWithValue.MatchString(command[i-1])
		isSetting := strings.Count(word, "=") == 1 // Two pin a version.
		if word == "-c" {
			break
		}
		if name := shortName(word); name != "" && !isOption && !isSetting && !launcher.MatchString(name) {
			return name
		}
	}
	if len(command) == 0 {
		return ""
	}
	return shortName(command[0])
}

// shortName returns the last telling part of a path or a package's name.
func shortName(word string) string {
	parts := strings.Split(path.Clean(strings.ReplaceAll(word, `\`, "/")), "/")
	for _, part := range slices.Backward(parts) {
		name := fileSuffix.ReplaceAllString(versionSuffix.ReplaceAllString(part, ""), "")
		if !slices.Contains(commonNames, name) {
			return name
		}
	}
	return ""
}
