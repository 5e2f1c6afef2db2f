package rules

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
)

// withLastWords is the start of a rule about a server that ends by itself.
func withLastWords(judge func(exit *decode.Message, lastWords string, report report)) func() check {
	const linesQuoted = 3
	return func() check {
		var lines []string
		return check{message: func(m *decode.Message, report report) {
			if m.Kind == decode.Stderr {
				// Frames of a stack trace would push out the error that it belongs to.
				if line := strings.TrimSpace(m.Record.Text); len(line) > 1 && !stackFrame.MatchString(m.Record.Text) {
					lines = append(lines[max(0, len(lines)+1-linesQuoted):], quote(line))
				}
			} else if m.Record.Event == capture.Exit && !m.Record.Stopped {
				lastWords := ""
				if lines != nil {
					lastWords = " Its last words: " + strings.Join(lines, ", ") + "."
				}
				judge(m, lastWords, report)
			}
		}}
	}
}

var stackFrame = regexp.MustCompile(`^\s+at |^Node\.js v`)

func howItEnded(exit *capture.Frame) string {
	if exit.Signal != "" {
		return fmt.Sprintf("was ended by a signal (%s)", clip(exit.Signal))
	}
	return fmt.Sprintf("exited with status %d", exit.Code)
}
