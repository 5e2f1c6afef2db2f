// Package session is a conversation, live or recorded, indexed for viewing. Its subpackages make one.
package session

import (
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/catalog"
)

// Session is an open capture. Bodies stay on disk.
// All its methods are safe for concurrent use, but only one goroutine may Load or Follow.
type Session struct {
	Name    string // the file, as the user knows it
	Header  capture.Header
	Catalog *catalog.Catalog
	Servers []string // their names; there is one, unless the session comes from Merge

	source         frameSource
	lastFrameMoved chan struct{} // has a value after ShowUntil
	published      atomic.Pointer[snapshot]

	// Decoding a huge message takes a while, so it has a lock of its own, which drawing never needs.
	decoding  sync.Mutex
	state     State
	keepsIdle bool // see releaseIdle

	batches batchCache

	mu    sync.Mutex
	index index
	times paged[time.Duration] // of every frame that was ever indexed
}

// snapshot is a state with the summary that covers its rows.
type snapshot struct {
	state   State
	summary *Summary
}

// State is how far a session has got.
type State struct {
	Rows, Frames int
	Messages     int           // JSON-RPC messages
	Bodies       int           // those of them whose bodies were kept
	Rewritten    int           // frames that a proxy changed
	PrefixFrames int           // frames at the start that come from another recording
	PrefixFile   string        // that recording
	Elapsed      time.Duration // the time of the latest frame
	Transport    string        // "stdio", "http" or "sse"
	Live         bool          // a writer holds the file
	Progress     float64       // the share of the file, or of what ShowUntil asks for, that is indexed
	Generation   int           // changes if the rows were numbered anew
	Err          error         // why the file is no longer followed

	liveServers uint64 // one bit for each
}

// IsLive reports whether a writer holds the file of one of the Servers.
func (s State) IsLive(server int) bool { return s.liveServers&(1<<server) != 0 }

func newSession(name string, reader *capture.Reader, extensions *catalog.Catalog, cleanUp func()) *Session {
	s := &Session{Name: name, Header: reader.Header, Catalog: extensions}
	s.Servers = []string{serverName(name, reader.Header)}
	loader{s}.begin([]*input{{reader: reader, cleanUp: cleanUp}})
	return s
}

func (ld loader) begin(inputs []*input) {
	s := ld.session
	s.lastFrameMoved = make(chan struct{}, 1)
	s.source.inputs = inputs
	s.source.lastFrame.Store(Whole)
	ld.reset()
	ld.publish()
}

// State returns how far the session has got. It never waits.
func (s *Session) State() State { return s.published.Load().state }

// Frame reads a frame from the file. Frames count from 1.
func (s *Session) Frame(number int) (capture.Frame, error) {
	frame, _, err := s.readFrame(number)
	return frame, err
}

// readFrame is Frame, and for a batch also returns its messages, which the caller must not change.
func (s *Session) readFrame(number int) (capture.Frame, []*decode.Envelope, error) {
	s.mu.Lock()
	if number < 1 || number > s.index.frames.len {
		s.mu.Unlock()
		return capture.Frame{}, nil, errors.New("no such frame")
	}
	stored := *s.index.frames.at(number - 1)
	server := int(*s.index.frameServers.at(number - 1))
	s.mu.Unlock()
	if cached := s.batches.find(number, stored); cached != nil {
		return cached.frame, cached.messages, nil
	}
	in := s.source.inputs[server]
	frame, err := in.at(capture.Span{Offset: stored.offset, Length: int64(stored.length)})
	frame.Number = number
	frame.Time += in.start
	frame.Conn = frame.Conn*len(s.Servers) + server // Each file numbers its connections from 0.
	if frame.Msg.IsArray() {
		return frame, s.batches.add(frame, stored).messages, err
	}
	return frame, nil, err
}

// Close releases the file, and removes it if it was only a temporary copy.
func (s *Session) Close() (err error) {
	for _, in := range s.source.inputs {
		err = errors.Join(err, in.reader.Close())
		in.cleanUp()
	}
	return err
}
