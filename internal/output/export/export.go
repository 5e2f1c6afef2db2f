// Package export writes a session for other people and other tools. `mcparley export --help` lists the formats.
package export

import (
	"bufio"
	"context"
	"errors"
	"io"
	"iter"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/session"
)

// Format is one way to write an excerpt.
type Format struct {
	Name       string
	Extensions []string // of the files that it is the default for; the usual one first
	Pictures   bool     // it shows the pictures of views, which cannot be masked
	write      func(context.Context, *bufio.Writer, *Excerpt) error
}

// Formats lists the formats; the first is the default.
var Formats = []Format{
	{Name: "capture", Extensions: []string{".jsonl", ".ndjson"}, write: writeCapture},
	{Name: "har", Extensions: []string{".har"}, write: writeHAR},
	{Name: "markdown", Extensions: []string{".md", ".markdown"}, write: writeMarkdown},
	{Name: "otlp", write: writeOTLP},
	{Name: "html", Extensions: []string{".html", ".htm"}, Pictures: true, write: writeHTML},
}

// Write writes an excerpt in the format.
func (f Format) Write(ctx context.Context, out io.Writer, e *Excerpt) error {
	buffered := bufio.NewWriterSize(out, 64<<10)
	if err := f.write(ctx, buffered, e); err != nil {
		return err
	}
	return buffered.Flush()
}

func frames(ctx context.Context, s *session.Session) iter.Seq2[capture.Frame, error] {
	return func(yield func(capture.Frame, error) bool) {
		for i := range s.State().Frames {
			if frame, err := s.Frame(i + 1); !yield(frame, errors.Join(err, ctx.Err())) {
				return
			}
		}
	}
}

func headerLine(header capture.Header) string { return string(rawjson.Marshal(header)) + "\n" }

// line returns a frame's record. A damaged one stays as it was found, so that it still reads as damaged.
func line(frame capture.Frame) parts {
	if frame.Damage != "" {
		return parts{strings.ReplaceAll(frame.Text, "\n", " "), "\n"}
	}
	before, after := frame.RecordAroundMsg()
	return parts{before, string(frame.Msg), after}
}
