// Package export writes a session for other people and other tools. docs/export.md describes the formats.
package export

import (
	"bufio"
	"context"
	"errors"
	"io"
	"iter"
	"os"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/rawjson"
	"github.com/mcparley/mcparley/internal/redact"
	"github.com/mcparley/mcparley/session"
)

// Format is one way to write an excerpt.
type Format struct {
	Name       string
	Extensions []string // of the files that it is the default for
	write      func(context.Context, *bufio.Writer, *Excerpt) error
}

// Formats lists the formats; the first is the default.
var Formats = []Format{
	{"capture", nil, writeCapture},
	{"har", []string{".har"}, writeHAR},
	{"markdown", []string{".md", ".markdown"}, writeMarkdown},
	{"otlp", nil, writeOTLP},
}

// Write writes an excerpt in the format.
func (f Format) Write(ctx context.Context, out io.Writer, e *Excerpt) error {
	buffered := bufio.NewWriterSize(out, 64<<10)
	if err := f.write(ctx, buffered, e); err != nil {
		return err
	}
	return buffered.Flush()
}

// Excerpt is the part of a session that is to be shared, already masked. A format sees nothing else, so none can leak a secret.
type Excerpt struct {
	*session.Session
	Masks   int    // how many values were masked
	Version string // of mcparley

	filtered bool
}

// Options say what an excerpt keeps.
type Options struct {
	Filter  session.Filter
	Rules   redact.Rules
	Version string
}

// New makes an excerpt of a loaded session. The caller closes it.
func New(ctx context.Context, source *session.Session, options Options) (*Excerpt, error) {
	kept, err := pick(ctx, source, options.Filter)
	if err != nil {
		return nil, err
	}
	c := copier{source: source, kept: kept}
	if !options.Rules.IsZero() {
		c.secrets = &redact.Secrets{Rules: options.Rules}
		if options.Rules.Guess {
			c.secrets.Environment(os.Environ())
		}
		// A secret may be repeated before the frame that gives it away, or that frame may be left out.
		if err := c.learn(ctx); err != nil {
			return nil, err
		}
	}
	reader, writer := io.Pipe()
	done := make(chan struct{})
	go func() {
		defer close(done)
		writer.CloseWithError(c.copy(ctx, writer))
	}()
	masked, err := session.Read(source.Name, reader, source.Catalog)
	reader.Close()
	<-done
	if err != nil {
		return nil, err
	}
	if err := masked.Load(ctx); err != nil {
		return nil, errors.Join(err, masked.Close())
	}
	return &Excerpt{masked, c.masks, options.Version, kept != nil}, nil
}

// copier writes the frames that are kept as a capture.
type copier struct {
	source  *session.Session
	kept    []bool          // by frame, from 1; nil keeps all
	secrets *redact.Secrets // nil masks nothing
	masks   int
}

func (c *copier) learn(ctx context.Context) error {
	c.source.Header.Masked(c.secrets)
	for frame, err := range frames(ctx, c.source) {
		if err != nil {
			return err
		}
		frame.Masked(c.secrets)
	}
	return nil
}

func (c *copier) copy(ctx context.Context, to io.Writer) error {
	out, header := bufio.NewWriterSize(to, 64<<10), c.source.Header
	write := func(before, after string) error {
		c.masks += max(0, redact.Count(after)-redact.Count(before))
		_, err := out.WriteString(after)
		return err
	}
	if c.secrets != nil {
		header = header.Masked(c.secrets)
	}
	if err := write(headerLine(c.source.Header), headerLine(header)); err != nil {
		return err
	}
	for frame, err := range frames(ctx, c.source) {
		if err != nil {
			return err
		}
		if c.kept != nil && !c.kept[frame.Number] {
			continue
		} else if c.kept != nil { // What told the connections apart may be left out.
			frame.Conn = c.source.Row(c.source.RowsOf(frame.Number)[0]).Connection - 1
		}
		before := line(frame)
		after := before
		if c.secrets != nil {
			after = line(frame.Masked(c.secrets))
		}
		if err := write(before, after); err != nil {
			return err
		}
	}
	return out.Flush()
}

func frames(ctx context.Context, s *session.Session) iter.Seq2[capture.Frame, error] {
	return func(yield func(capture.Frame, error) bool) {
		for number, last := 1, s.State().Frames; number <= last; number++ {
			if frame, err := s.Frame(number); !yield(frame, errors.Join(err, ctx.Err())) {
				return
			}
		}
	}
}

func headerLine(header capture.Header) string { return string(rawjson.Marshal(header)) + "\n" }

// line returns a frame's record. A damaged one stays as it was found, so that it still reads as damaged.
func line(frame capture.Frame) string {
	if frame.Damage != "" {
		return strings.ReplaceAll(frame.Text, "\n", " ") + "\n"
	}
	return string(frame.AppendRecord(nil))
}
