package export

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"os"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/capture/redact"
	"github.com/mcparley/mcparley/session"
)

// Excerpt is the part of a session that is to be shared, already masked.
// A format sees nothing else, so none can leak a secret, except in Pictures.
type Excerpt struct {
	*session.Session
	Masks    int       // how many values were masked
	Version  string    // of mcparley
	Pictures []Picture // only if Options asks for them

	path     string // of the temporary capture
	filtered bool
	masked   bool
}

// Options say what an excerpt keeps.
type Options struct {
	Filter   session.Filter
	Rows     []int // if set, these are picked in place of the filter's matches
	Rules    redact.Rules
	Pictures bool // keep the pictures of views
	Followed bool // the source may change meanwhile
	Version  string
}

// New makes an excerpt of a loaded session. The caller closes it.
func New(ctx context.Context, source *session.Session, options Options) (*Excerpt, error) {
	if options.Followed { // Filtering, collecting secrets and copying must all see the same frames.
		snapshot, err := (&copier{source: source}).load(ctx)
		if err != nil {
			return nil, err
		}
		defer snapshot.Close()
		source = snapshot.Session
	}
	kept, err := filterFrames(ctx, source, options)
	if err != nil {
		return nil, err
	}
	c := copier{source: source, kept: kept}
	if !options.Rules.IsZero() {
		c.secrets = &redact.Secrets{Rules: options.Rules}
		if options.Rules.Guess {
			c.secrets.LearnEnvironment(os.Environ())
		}
		// A secret may be repeated before the frame that shows it to be a secret, or that frame may be left out.
		if err := c.collectSecrets(ctx); err != nil {
			return nil, err
		}
	}
	e, err := c.load(ctx)
	if err != nil {
		return nil, err
	}
	e.Version = options.Version
	e.filtered = kept != nil
	e.masked = options.Rules.Guess
	if options.Pictures {
		e.Pictures = picturesOf(source, kept)
	}
	return e, nil
}

// Close releases the excerpt, and removes its file.
func (e *Excerpt) Close() error { return errors.Join(e.Session.Close(), os.Remove(e.path)) }

// copier writes the frames that are kept as a capture.
type copier struct {
	source  *session.Session
	kept    []bool          // by frame, from 1; nil keeps all
	secrets *redact.Secrets // nil masks nothing
	masks   int
	// cleanAt has for each frame the revision of the secrets that found nothing to mask in its message, or -1.
	cleanAt []int
}

// load makes the copy, and indexes it. The caller closes it.
func (c *copier) load(ctx context.Context) (*Excerpt, error) {
	file, err := os.CreateTemp("", "mcparley-*.jsonl")
	if err != nil {
		return nil, err
	}
	e := &Excerpt{path: file.Name()}
	if err = cmp.Or(c.copy(ctx, file), file.Close()); err == nil {
		e.Session, err = session.Open(e.path, c.source.Catalog)
	}
	if err != nil {
		return nil, errors.Join(err, os.Remove(e.path))
	}
	e.Name = c.source.Name
	e.Masks = c.masks
	if err := e.Load(ctx); err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return e, nil
}

func (c *copier) collectSecrets(ctx context.Context) error {
	c.source.Header.Masked(c.secrets)
	for frame, err := range frames(ctx, c.source) {
		if err != nil {
			return err
		}
		frame = frame.WithoutPicture()
		revision := c.secrets.Revision()
		if frame.Masked(c.secrets).Msg != frame.Msg {
			revision = -1
		}
		c.cleanAt = append(c.cleanAt, revision)
	}
	return nil
}

// mask masks a frame. It searches a clean message again only if there is a new secret to search for.
func (c *copier) mask(frame capture.Frame) capture.Frame {
	frame = frame.WithoutPicture() // A picture cannot be masked.
	if c.cleanAt[frame.Number-1] != c.secrets.Revision() {
		return frame.Masked(c.secrets)
	}
	message := frame.Msg
	frame.Msg = ""
	frame = frame.Masked(c.secrets)
	frame.Msg = message
	return frame
}

func (c *copier) copy(ctx context.Context, to io.Writer) error {
	out := bufio.NewWriterSize(to, 64<<10)
	header := c.source.Header
	write := func(before, after parts) {
		c.masks += max(0, after.countMasks()-before.countMasks())
		after.write(out)
	}
	if c.secrets != nil {
		header = header.Masked(c.secrets)
	}
	write(parts{headerLine(c.source.Header)}, parts{headerLine(header)})
	for frame, err := range frames(ctx, c.source) {
		if err != nil {
			return err
		}
		if c.kept != nil && !c.kept[frame.Number] {
			continue
		}
		if c.kept != nil { // The frames that separate the connections may be left out.
			frame.Conn = c.source.Row(c.source.RowsOf(frame.Number)[0]).Connection - 1
		}
		before := line(frame)
		after := before
		if c.secrets != nil {
			after = line(c.mask(frame))
		}
		write(before, after)
	}
	return out.Flush()
}
