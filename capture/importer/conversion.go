package importer

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/wait"
)

// Conversion writes a log of any accepted format, gzipped or not, to a temporary capture in the background.
// It masks credentials.
//
// One that follows its log keeps the capture as it would be if the log ended now. A later line can change
// earlier frames, so whoever reads the capture has to call Revise from time to time.
type Conversion struct {
	log Log
	out *output

	startsEarly bool // Start may return before the log's end
	follows     bool // it starts early, and the log has not turned out to be of a kind that cannot grow

	stop   context.CancelFunc
	header capture.Header // set before ready is closed
	ready  chan struct{}
	status atomic.Pointer[Status]
}

// Status is how far a Conversion has got.
type Status struct {
	Transport string
	Progress  float64 // the share of the log that is read; 1 if its size is not known
	CaughtUp  bool    // the capture has held all that the log had, at some time
	Live      bool    // the log is being written
	Ended     bool    // the capture is complete, unless there is an Err
	Unjudged  error   // why the log would be refused if it ended now
	Err       error
}

// Start converts a log, and takes it over. It returns at the log's end or, if it follows the log, at the first frames.
// The context governs only that wait.
func Start(ctx context.Context, log Log, follow bool) (*Conversion, error) {
	out, err := newOutput()
	if err != nil {
		log.close()
		return nil, err
	}
	running, stop := context.WithCancel(context.WithoutCancel(ctx))
	c := &Conversion{log: log, out: out, startsEarly: follow, follows: follow, stop: stop, ready: make(chan struct{})}
	c.status.Store(&Status{})
	out.cancelled = running.Done()
	ended := make(chan error, 1)
	go c.run(running, ended)
	select {
	case <-c.ready:
		return c, nil
	case err = <-ended:
	case <-ctx.Done():
		err = ctx.Err()
	}
	c.Close()
	return nil, err
}

// Path returns the name of the capture.
func (c *Conversion) Path() string { return c.out.file.Name() }

// Header returns the header as it was known when Start returned. It replaces the one in the capture.
func (c *Conversion) Header() capture.Header { return c.header }

// Status returns how far the conversion has got. The capture has all that the status speaks of.
func (c *Conversion) Status() Status { return *c.status.Load() }

// Revise takes frames off the end of the capture, if the conversion waits to replace them.
// It first calls forget with the number of the frames that stay. Nothing else may read the capture in order meanwhile.
func (c *Conversion) Revise(forget func(keptFrames int)) { c.out.grantRevision(forget) }

// Close stops the conversion and removes the capture.
func (c *Conversion) Close() {
	c.stop()
	_ = c.out.file.Close() // Nothing in it is needed any more.
	_ = os.Remove(c.Path())
}

// run sends refusal an error that comes before the conversion is ready.
func (c *Conversion) run(ctx context.Context, refusal chan<- error) {
	var err error
	defer func() {
		if problem := recover(); problem != nil {
			err = fmt.Errorf("a bug in mcparley stopped the conversion: %v", problem)
		}
		c.log.close()
		c.status.Store(&Status{Transport: c.Status().Transport, Progress: 1, CaughtUp: true, Ended: true, Err: err})
		if err != nil && !c.out.hasReader {
			refusal <- err
		} else {
			c.setReady()
		}
	}()
	for again := true; again && err == nil; {
		again, err = c.convertOnce(ctx)
	}
}

// convertOnce converts the log from its start. If that ends at a pause, it waits for the log to change.
func (c *Conversion) convertOnce(ctx context.Context) (again bool, err error) {
	started := time.Now()
	p := &pass{ctx: ctx, conversion: c}
	if err = p.run(); !p.paused || p.failed() {
		return false, err
	}
	if c.follows {
		if err := c.reportPause(p, err); err != nil {
			return false, err
		}
		// A busy log must not keep a core busy.
		if err := wait.For(ctx, min(4*time.Since(started), time.Second)); err != nil {
			return false, err
		}
		if err := c.log.awaitChange(ctx); err != nil {
			return false, err
		}
	}
	c.log.rewind()
	c.out.rewind()
	return true, nil
}

// reportPause takes the outcome of a pass that ended at a pause. It returns an error if the log is to be refused.
func (c *Conversion) reportPause(p *pass, outcome error) error {
	isLog := outcome == nil || errors.Is(outcome, errNoEvidence)
	if !isLog && !c.out.hasReader {
		if c.log.isStream() || p.hasPendingLine() {
			return nil
		}
		return outcome
	}
	c.report(p.conv, true, outcome)
	c.setReady()
	return nil
}

func (c *Conversion) report(conv *converter, caughtUp bool, unjudged error) {
	status := Status{Transport: conv.header.Transport, Progress: 1, Live: c.log.isLive(), Unjudged: unjudged}
	status.CaughtUp = caughtUp || c.Status().CaughtUp
	if !status.CaughtUp {
		status.Progress = c.log.progress()
	}
	c.status.Store(&status)
	c.noteHeader(conv)
}

func (c *Conversion) noteHeader(conv *converter) {
	if !c.out.hasReader {
		c.header = conv.currentHeader()
	}
}

func (c *Conversion) setReady() {
	if !c.out.hasReader {
		c.out.hasReader = true
		close(c.ready)
	}
}
