// Package importer turns other tools' logs into captures. docs/reference/log-formats.md describes what it accepts.
package importer

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/capture"
)

// format is one kind of log.
type format struct {
	name       string                 // what one file of it is, for the capture's label
	accepted   string                 // how the list of accepted files names it; empty if it leaves it out
	recognises func(head string) bool // by the start of a file
	inAnyText  bool                   // it finds what it reads in whatever text is around it
	read       func(*bufio.Reader, *converter) error
}

// formats are tried in order: logs before documents, since a server may print anything.
// The last takes whatever is left.
var formats = []format{
	captureFormat,
	mcpsnoopFormat,
	desktopFormat,
	vscodeFormat,
	goSDKFormat,
	claudeCodeFormat,
	cursorFormat,
	pythonFormat,
	inspectorConsoleFormat,
	mcpRemoteFormat,
	harFormat,
	inspectorFormat,
	errorLinesFormat,
	bareFormat,
}

const maxHeadSize = 1 << 20

const howToRecord = "put `mcparley proxy --` before the server's command in the host's configuration " +
	"(`mcparley wrap NAME` does that), restart the host, and run `mcparley check`"

// Convert writes a log of any accepted format, gzipped or not, as a capture with its credentials masked.
// Much of a header is known only at the end of a log, so the one returned replaces the one written.
func Convert(out io.Writer, log io.Reader) (capture.Header, error) {
	source, err := newSource(log, maxInflated)
	if err != nil {
		return capture.Header{}, err
	}
	text, head := withHead(source)
	if strings.TrimSpace(head) == "" && source.err == nil && len(head) < maxHeadSize {
		return capture.Header{}, errors.New("it is empty")
	}
	chosen := formatOf(head)
	// A log has to be taken out of a Markdown quotation.
	if chosen.inAnyText {
		if quoted := formatOf(quotedIn(head)); !quoted.inAnyText {
			chosen = quoted
			text, _ = withHead(&quotationReader{text: text})
		}
	}
	conv := newConverter(out)
	err = chosen.read(text, conv)
	switch {
	case source.err != nil:
		return capture.Header{}, source.err
	case errors.Is(err, errUnrecognised):
		return capture.Header{}, unrecognised()
	case err != nil:
		return capture.Header{}, err
	case source.cut:
		conv.markCut()
	}
	return conv.finish(chosen.name)
}

// withHead returns a reader of the whole text, and the start of that.
func withHead(text io.Reader) (*bufio.Reader, string) {
	buffered := bufio.NewReaderSize(text, maxHeadSize)
	head, _ := buffered.Peek(maxHeadSize) // The source keeps any error.
	return buffered, string(head)
}

func formatOf(head string) format {
	return formats[slices.IndexFunc(formats, func(f format) bool { return f.recognises(head) })]
}

var errUnrecognised = errors.New("not a mcparley capture, nor a log that mcparley knows")

func unrecognised() error {
	var list strings.Builder
	for _, f := range formats {
		if f.accepted != "" {
			list.WriteString("\n  " + f.accepted)
		}
	}
	return fmt.Errorf("%w. mcparley reads these, gzipped or not:%s\nTo make a capture, %s",
		errUnrecognised, list.String(), howToRecord)
}
