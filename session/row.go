package session

import (
	"slices"
	"strconv"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/words"
)

// Status is the state of a row.
type Status uint8

// The statuses.
const (
	NoStatus   Status = iota // nothing is awaited: a notification, a line of stderr
	Pending                  // a request awaits its response
	Waiting                  // answered, but the call goes on: a task at work, or a round of input
	OK                       // done
	Failed                   // an error of any kind, a tool's own included
	Cancelled                // given up by its sender
	Unanswered               // still pending when its connection ended
)

var statusNames = []string{"", "pending", "waiting", "ok", "error", "cancelled", "unanswered"}

// String returns the name that a filter's status: takes.
func (s Status) String() string { return statusNames[s] }

// Row is one line of the timeline: an exchange, a notification, a line of stderr or an event.
// Its texts come from peers. Method, Name and Outcome are for showing; the typed fields are for deciding.
type Row struct {
	Index      int // counts from 0, and equals decode.Location.Row
	Connection int // counts from 1
	Server     int // an index into Session.Servers
	Kind       decode.Kind
	From       capture.Source
	Method     string // or a few words for what is no message
	Name       string // the tool, prompt, resource or task; or the start of a line's text
	Status     Status
	Outcome    string // the status in a few words, such as "3 tools"

	Time  time.Duration // since the capture started
	Took  time.Duration // until the reply; 0 without one
	Total time.Duration // until the latest message of the call that it begins; else the same as Took

	Event          capture.Event // if Kind is decode.Event
	SSEEvent       string        // the name of an SSE event that holds no message, such as "endpoint"
	HTTPStatus     int           // if the Outcome is an HTTP status
	SignIn         bool          // it is a step of a sign-in, and Name says which
	Task           bool          // it is about a task, or begins a call that became one
	AdvertsChanged bool          // an advertisement first appears or changes here
	Rewritten      bool          // a proxy changed one of its messages; capture.Frame.Original has what was sent
	Uses           []string      // the extensions that it uses

	TaskState TaskState // if it begins a task

	RootRow   int  // the first row of its call, which may be this one
	Continued bool // later rows continue its call
	Resent    bool // HTTP refused it, and a later row sends it again

	Parts []decode.Location // its messages in order: the first, any HTTP status, the reply

	advertises []string // the extensions that it advertises, if they are new or changed
	untitled   bool     // the index did not keep Method or Name
}

// Last returns the location of the row's latest message, which is its reply if it has one.
func (r Row) Last() decode.Location { return r.Parts[len(r.Parts)-1] }

// Row returns a row, which must be below State.Rows.
func (s *Session) Row(index int) Row {
	row := s.rowWithoutText(index)
	if row.Kind == decode.Stderr || row.Kind == decode.Noise || row.Kind == decode.Unreadable {
		if frame, err := s.Frame(row.Parts[0].Frame); err == nil {
			row.Name = words.Clip(frame.Content(), 5*maxLabel)
		}
	}
	return row
}

// rowWithoutText is Row without the text of a line, which a filter seldom needs.
func (s *Session) rowWithoutText(index int) Row {
	s.mu.Lock()
	row := s.index.row(index)
	s.mu.Unlock()
	if row.untitled {
		if m, err := s.Message(row.Parts[0]); err == nil {
			row.Method, row.Name = title(m)
		}
	}
	return row
}

func (x *index) row(index int) Row {
	if index >= x.rows.len { // The file is being read anew.
		parts := []decode.Location{{Row: index}}
		return Row{Index: index, Connection: 1, RootRow: index, Kind: decode.Event, Parts: parts}
	}
	stored := x.rows.at(index)
	connection := x.connectionOf(stored)
	row := Row{
		Index:          index,
		Connection:     int(stored.conn),
		Server:         connection.server,
		Kind:           stored.kind,
		From:           capture.Source(x.strings.text(stored.from)),
		Method:         x.strings.text(stored.method),
		Name:           x.strings.text(stored.name),
		Status:         stored.status,
		Outcome:        x.strings.text(stored.outcome),
		Time:           connection.start + stored.time,
		Took:           max(0, stored.end-stored.time),
		Total:          stored.total(),
		HTTPStatus:     int(stored.httpStatus),
		SignIn:         stored.signIn,
		Task:           stored.task,
		TaskState:      x.tasks.states[index],
		AdvertsChanged: stored.advertsChanged,
		Rewritten:      stored.rewritten,
		Uses:           x.strings.items(stored.uses),
		RootRow:        int(stored.root),
		Continued:      stored.continued,
		Resent:         stored.resent,
		advertises:     x.strings.items(x.advertises[index]),
		untitled:       stored.method == notInterned || stored.name == notInterned,
	}
	if stored.kind == decode.Event {
		row.Event = capture.Event(x.strings.text(x.events[index]))
	} else {
		row.SSEEvent = x.strings.text(x.events[index])
	}
	if x.unanswered(stored) {
		row.Status = Unanswered
		row.Outcome = "unanswered"
	}
	for _, p := range []part{stored.first, {frame: stored.head}, stored.reply} {
		if p.frame != 0 {
			row.Parts = append(row.Parts, p.location(index))
		}
	}
	return row
}

// RowsOf returns the row of each message in a frame: one, unless the frame is a batch.
func (s *Session) RowsOf(frame int) []int {
	s.mu.Lock()
	defer s.mu.Unlock()
	if frame < 1 || frame > s.index.frames.len {
		return nil
	}
	rows := []int{int(s.index.frames.at(frame - 1).row)}
	for _, row := range s.index.batches[int32(frame)] {
		rows = append(rows, int(row))
	}
	return rows
}

// Message reads again the message at one of a row's Parts, with what its frame alone tells.
func (s *Session) Message(part decode.Location) (*decode.Envelope, error) {
	frame, messages, err := s.readFrame(part.Frame)
	if err != nil {
		return nil, err
	}
	if messages == nil {
		messages = decode.Parse(&frame)
	}
	m := *messages[0]
	if keys := part.Pointer.Keys(); len(messages) > 1 && len(keys) > 0 {
		if item, err := strconv.Atoi(keys[0]); err == nil && item >= 0 && item < len(messages) {
			m = *messages[item]
		}
	}
	m.Record = &frame
	m.Row = part.Row
	return &m, nil
}

// CallRows returns the rows of the call that a row belongs to, in order: its retries, polls, progress and cancellation.
func (s *Session) CallRows(index int) []int {
	s.mu.Lock()
	defer s.mu.Unlock()
	if index >= s.index.rows.len {
		return nil
	}
	root := s.index.rows.at(index).root
	rows := []int{int(root)}
	for row := range s.index.chains.of(root) {
		if s.index.rows.at(int(row)).root == root {
			rows = append(rows, int(row))
		}
	}
	slices.Sort(rows)
	return slices.Compact(rows)
}
