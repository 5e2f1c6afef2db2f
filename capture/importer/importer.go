// Package importer turns other tools' logs into captures. docs/reference/log-formats.md describes what it accepts.
package importer

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// format is one kind of log.
type format struct {
	name       string                 // what one file of it is, for the capture's label
	accepted   string                 // how the list of accepted files names it; empty if it leaves it out
	recognises func(head string) bool // by the start of a file
	inAnyText  bool                   // it finds what it reads in whatever text is around it
	isDocument bool                   // it is one JSON value, which gives no frame before its end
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

// logText is a log of which the start has been read, to tell its format.
type logText struct {
	source *source
	reader *bufio.Reader // from the start
	head   string
	format format
}

func openText(log io.Reader) (*logText, error) {
	source, err := newSource(log, maxInflated)
	if err != nil {
		return nil, err
	}
	t := &logText{source: source}
	t.readHead(source)
	return t, nil
}

func (t *logText) readHead(text io.Reader) {
	t.reader = bufio.NewReaderSize(text, maxHeadSize)
	head, _ := t.reader.Peek(maxHeadSize) // The source keeps any error.
	t.head = string(head)
	t.format = formatOf(t.head)
	// A log has to be taken out of a Markdown quotation.
	if t.format.inAnyText {
		if quoted := formatOf(quotedIn(t.head)); !quoted.inAnyText {
			t.format = quoted
			t.reader = bufio.NewReaderSize(&quotationReader{text: t.reader}, maxHeadSize)
		}
	}
}

// isShort reports whether the head is all of the log.
func (t *logText) isShort() bool { return len(t.head) < maxHeadSize }

// canGrow reports whether the log is of a kind that a program adds lines to.
func (t *logText) canGrow() bool { return !t.source.compressed && !t.format.isDocument }

// dropLastLine takes the unended line off a short log.
func (t *logText) dropLastLine() {
	t.readHead(strings.NewReader(t.head[:strings.LastIndex(t.head, "\n")+1]))
}

// convert reads the log to its end. It writes the frames that come before an error, too.
func (t *logText) convert(conv *converter) error {
	conv.kind = t.format.name
	err := t.format.read(t.reader, conv)
	if err == nil && t.source.cut {
		conv.markCut()
	}
	err = cmp.Or(t.source.err, err, conv.finish())
	switch {
	case t.source.err == nil && t.isShort() && strings.TrimSpace(t.head) == "":
		return errors.New("it is empty")
	case errors.Is(err, errUnrecognised):
		return unrecognised()
	}
	return err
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
