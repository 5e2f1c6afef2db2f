package rules

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/words"
)

var causePatterns = sync.OnceValue(func() (patterns []*regexp.Regexp) {
	for _, cause := range loggedCauses {
		patterns = append(patterns, regexp.MustCompile(`(?i)`+cause.pattern))
	}
	return patterns
})

var (
	// The SDKs log this when the host itself closes a connection.
	abortedByHost = lazy.Regexp(`AbortError|operation was aborted`)
	loggedStatus  = lazy.Regexp(`(?:HTTP(?:/[\d.]+)? |status(?: code)?:? \(?|\bcode: |error ')([45]\d\d)\b|` +
		`\b([45]\d\d) status `)
	// The first issue in an error of Zod, with which the TypeScript SDK checks messages.
	issuePath    = lazy.Regexp(`"path": ?\[([^\]]*)\]`)
	issueMessage = lazy.Regexp(`"message": ?"((?:[^"\\]|\\.)*)"`)
)

const maxLoggedError = 2000 // bytes of an error that are looked at

const maxKnownErrors = 256

// knownErrors spares the patterns, since every rule on logs asks about each error, and a host repeats its errors.
var knownErrors, _ = lru.New[string, *loggedCause](maxKnownErrors)

// causeOf returns what a host's error means, or nil if it means nothing.
func causeOf(text string) *loggedCause {
	text = words.Clip(text, maxLoggedError)
	cause, known := knownErrors.Get(text)
	if !known {
		cause = matchCause(text)
		knownErrors.Add(strings.Clone(text), cause)
	}
	return cause
}

func matchCause(text string) *loggedCause {
	if abortedByHost().MatchString(text) {
		return nil
	}
	if status := statusIn(text); status != 0 {
		text += fmt.Sprintf(" HTTP %d", status)
	}
	matches := func(pattern *regexp.Regexp) bool { return pattern.MatchString(text) }
	return loggedCauses[slices.IndexFunc(causePatterns(), matches)]
}

// statusIn returns the HTTP status that an error gives by its number, or by its name after a colon; else 0.
func statusIn(text string) int {
	if found := loggedStatus().FindStringSubmatch(text); found != nil {
		status, _ := strconv.Atoi(found[1] + found[2]) // The pattern takes only digits.
		return status
	}
	for status := http.StatusBadRequest; status <= http.StatusGatewayTimeout; status++ {
		if name := http.StatusText(status); name != "" && strings.Contains(text, "stream: "+name) {
			return status
		}
	}
	return 0
}

// quoteLogged quotes the part of an error that says most.
func quoteLogged(text string) string {
	text = words.Clip(text, maxLoggedError)
	path := issuePath().FindStringSubmatch(text)
	message := issueMessage().FindStringSubmatch(text)
	if path != nil && message != nil && !strings.Contains(text, "invalid_union") {
		pointer := strings.NewReplacer(`"`, "", " ", "", ",", "/").Replace(path[1])
		return fmt.Sprintf("%s at /%s", quote(message[1]), clip(pointer))
	}
	shown := words.Clip(strings.TrimSuffix(text, "."), 2*maxQuoted)
	if status := statusIn(text); status != 0 && !strings.Contains(shown, strconv.Itoa(status)) {
		return fmt.Sprintf(`"%s" (HTTP %d)`, shown, status)
	}
	return `"` + shown + `"`
}
