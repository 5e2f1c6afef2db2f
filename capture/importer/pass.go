package importer

import (
	"cmp"
	"context"
	"errors"
	"io"
)

// pass is one conversion of a log from its start. It stands between the log and its reader, to act on each pause.
//
// More lines can change the format of a short log, so there a pause ends the pass, and the next starts again.
// In a long log the pass shows the frames that are held back, and waits.
type pass struct {
	ctx        context.Context
	conversion *Conversion
	text       *logText   // nil while the head is read
	conv       *converter // the same
	paused     bool       // the log was taken to end at a pause
}

func (p *pass) run() error {
	c := p.conversion
	text, err := openText(p)
	if err != nil {
		return err
	}
	p.text = text
	if text.source.err != nil {
		return text.source.err
	}
	if !text.isShort() && !p.paused { // Unpacking reads ahead, so the bytes that fill the head may end at a pause.
		c.log.expectNoRewind()
	}
	if !text.canGrow() {
		c.follows = false
		if p.paused {
			return nil
		}
	}
	if p.hasPendingLine() {
		text.dropLastLine()
	}
	p.conv = newConverter(p)
	err = text.convert(p.conv)
	if p.failed() {
		return err
	}
	if err := c.out.cut(); err != nil {
		return err
	}
	c.noteHeader(p.conv)
	return err
}

// failed reports whether the log could not be read, or the capture could not be written.
func (p *pass) failed() bool {
	return p.text != nil && p.text.source.err != nil || p.conversion.out.err != nil
}

// hasPendingLine reports whether a short log paused in a line that its writer may yet finish.
func (p *pass) hasPendingLine() bool {
	return p.paused && p.text != nil && p.text.isShort() && p.text.source.midLine && !p.conversion.log.isSettled()
}

// Read gives the log's bytes. All the lines that it gave before have been converted by the time of the next call.
func (p *pass) Read(buffer []byte) (int, error) {
	c := p.conversion
	for !p.paused {
		if err := cmp.Or(p.ctx.Err(), p.flush()); err != nil {
			return 0, err
		}
		n, err := c.log.read(p.ctx, buffer, c.follows)
		if !errors.Is(err, errPause) {
			return n, err
		}
		p.paused = p.endsAtPause()
		if p.paused {
			break
		}
		if err := p.showHeldFrames(); err != nil {
			return 0, err
		}
		if err := c.log.awaitChange(p.ctx); err != nil {
			return 0, err
		}
	}
	return 0, io.EOF
}

// endsAtPause reports whether only the log's end can show what the log holds now.
func (p *pass) endsAtPause() bool {
	log := p.conversion.log
	if p.conv == nil {
		return true
	}
	return !log.isStream() && (!p.conv.hasFrames || p.text.source.midLine && log.isSettled())
}

// Write takes the converter's records.
func (p *pass) Write(records []byte) (int, error) {
	n, err := p.conversion.out.Write(records)
	p.reportProgress()
	return n, err
}

// flush keeps a log with few frames from holding them in a buffer.
func (p *pass) flush() error {
	if p.conv == nil || !p.conversion.startsEarly {
		return nil
	}
	p.reportProgress()
	return p.conv.out.Flush()
}

// reportProgress says nothing of a short log, so that one that is refused at its end is never shown.
func (p *pass) reportProgress() {
	if c := p.conversion; c.startsEarly && !p.text.isShort() && p.conv.hasFrames {
		c.report(p.conv, false, nil)
		c.setReady()
	}
}

// showHeldFrames writes the frames that a later line may still change. They are written again once they are final.
func (p *pass) showHeldFrames() error {
	c := p.conversion
	if !p.conv.hasFrames {
		return nil
	}
	p.conv.writeHeaderOnce()
	if err := p.conv.out.Flush(); err != nil {
		return err
	}
	if err := c.out.writeProvisional(p.conv.heldRecords()); err != nil {
		return err
	}
	c.report(p.conv, true, nil)
	return nil
}
