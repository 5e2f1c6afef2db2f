package rules

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/lazy"
)

// onExit is the start of a rule about how the server's process ended.
func onExit(inspect func(c *decode.Connection, report report)) func() check {
	return stateless(check{event: func(m *decode.Message, report report) {
		if m.Record.Event == capture.Exit && m.Conn.Ending.Location == m.Location {
			inspect(m.Conn, report)
		}
	}})
}

// withoutStderr ends the subject of an exit that nothing explains. It is listed after one whose stderr shows why.
const withoutStderr = " without stderr"

func howItEnded(ending *decode.Ending) string {
	if ending.Stopped && ending.By != client {
		return "closed its stdout"
	}
	if ending.Signal != "" {
		return fmt.Sprintf("was ended by the signal %s", clip(ending.Signal))
	}
	return fmt.Sprintf("exited with status %d", ending.Code)
}

var errorLine = lazy.Regexp(`(Error|Exception)\b|\bERROR\b|^panic: |panicked at |(?i:\bfatal\b|^error\b)`)

// packageError is how npm and uv say that they could not fetch a server. Several lines of advice follow it.
var packageError = lazy.Regexp(`^npm (error|ERR!) code |^× `)

// lastStderr returns the last lines of stderr after a frame, and before them the latest that looks like an error.
func lastStderr(c *decode.Connection, afterFrame int) (lines []string) {
	const maxLines = 3
	hasError := false
	for _, line := range slices.Backward(c.Stderr) {
		if line.Frame <= afterFrame {
			break
		}
		isError := errorLine().MatchString(line.Text) || packageError().MatchString(line.Text)
		if len(lines) < maxLines || isError && !hasError {
			lines = append(lines, line.Text)
		}
		hasError = hasError || isError
	}
	slices.Reverse(lines)
	return lines
}

// withoutDigits makes a subject of lines of stderr, so that their times and process ids make no difference.
func withoutDigits(text string) string {
	return strings.Join(strings.FieldsFunc(text, unicode.IsDigit), "")
}

// quoteStderr returns a sentence to append to a message, or "" if there are no lines.
func quoteStderr(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	var quoted []string
	for _, line := range lines {
		quoted = append(quoted, `"`+line+`"`)
	}
	return " Its stderr says: " + strings.Join(quoted, ", ") + "."
}

var closedStream = lazy.Regexp(`(?i)\bEOF|EPIPE|broken ?pipe|clos(ed|ing)|interrupt|cancel`)

// onlyAfterTheClient reports whether a failure may be no more than the server's reaction to the client's leaving.
// It is more if a signal such as SIGSEGV ended the process, or stderr shows another error after a frame.
func onlyAfterTheClient(c *decode.Connection, afterFrame int) bool {
	if c.Ending.By != client || c.Ending.Signal != "" && c.Ending.Signal != "SIGPIPE" {
		return false
	}
	return !slices.ContainsFunc(lastStderr(c, afterFrame), func(line string) bool {
		return errorLine().MatchString(line) && !closedStream().MatchString(line)
	})
}
