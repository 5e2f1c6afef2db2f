package importer

import (
	"errors"
	"fmt"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/words"
)

// What the readers of hosts' logs share. They decide which lines are a host's errors; the rules decide what each means.

const maxErrorLength = 2000 // bytes kept of an error and the lines that continue it

var (
	// What Node's JSON.parse says of a line on the server's stdout. It quotes a few characters, or none.
	jsonParseError = lazy.Regexp(`Unexpected token .+?, (.*?) is not valid JSON|(".*") is not valid JSON|` +
		`((?:Unexpected|Expected|No number|Bad) [^{]* JSON at position \d+)`)
	cutMarks       = strings.NewReplacer(`..."`, "…", `"...`, "…")
	looksLikeError = lazy.Regexp(`^\w*(Error|Exception): |^panic: `)
	stackFrame     = lazy.Regexp(`^\s*at \S.*(:\d+\)?|<anonymous>\)|\(index \d+\))( \{)?\s*$`)
)

// addError keeps an error that the host logged. If the host could not parse a line of stdout, it adds that line.
func (s *stream) addError(text string) {
	noise := jsonParseError().FindStringSubmatch(text[:min(len(text), maxErrorLength)])
	if noise == nil || s.overHTTP {
		s.openError = s.put(s.errorFrame(text))
		return
	}
	s.addNoise(strings.Trim(cutMarks.Replace(noise[1]+noise[2]), `"`) + noise[3])
}

func (s *stream) errorFrame(text string) capture.Frame {
	// Masking comes first, since the start of a secret may not look like one.
	text = strings.Join(strings.Fields(s.conv.masked(text)), " ")
	return capture.Frame{Event: capture.LoggedError, Text: strings.ToValidUTF8(text[:min(len(text), maxErrorLength)], "")}
}

// continueError adds a line to the error before it, and reports whether there is one.
func (s *stream) continueError(line string) bool {
	if s.openError == nil || s.openError.written {
		return false
	}
	// Of a stack trace, only the frame of a sign-in's registration says more than the error does.
	if stackFrame().MatchString(line) && strings.Contains(line, " registerClient ") {
		line = "in registerClient"
	}
	if len(s.openError.Text) < maxErrorLength && !stackFrame().MatchString(line) {
		s.openError.Text = strings.TrimSpace(s.openError.Text + " " + s.errorFrame(line).Text)
	}
	return true
}

// addNoise adds a line of the server's stdout that is no message.
func (s *stream) addNoise(line string) { s.put(capture.Frame{From: capture.Server, Text: line}) }

// addConnected notes that the server has answered, unless that is known since the last error.
func (s *stream) addConnected() {
	if !s.working {
		s.put(capture.Frame{Event: capture.Connected})
	}
}

// useTransport notes how the host reaches the server: "stdio" or "http".
func (s *stream) useTransport(transport string) {
	s.overHTTP = transport == "http"
	if s.conv.header.Transport == "" {
		s.conv.header.Transport = transport
	}
}

// showsFault reports whether a frame gives the rules something to judge in a log without messages.
func showsFault(frame capture.Frame) bool {
	isNoise := frame.From == capture.Server && frame.Text != ""
	return isNoise || frame.Event == capture.LoggedError || frame.Event == capture.Exit && frame.Code != 0
}

// requireEvidence refuses a log that has neither a message nor a fault. The advice says how to get more.
func (conv *converter) requireEvidence(host, advice string) error {
	if conv.messages > 0 || conv.faults > 0 {
		return nil
	}
	shows := "shows no error"
	if conv.connected {
		shows = "shows that the server connected, and no error"
	}
	if conv.stderrError != "" {
		masking := conv.secretsCopy()
		masking.Guess = true
		shows = fmt.Sprintf("shows no error of the host, though the server's stderr says %q",
			words.Clip(masking.Text(conv.stderrError), maxPrefixLength))
	}
	return fmt.Errorf("this log of %s %s. %w. %s", host, shows, errNoEvidence, advice)
}

//nolint:staticcheck // It is a sentence in the middle of a message.
var errNoEvidence = errors.New("It holds no MCP messages, so there is nothing more to check")

const recordAdvice = "To record the messages, " + howToRecord
