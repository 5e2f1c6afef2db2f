package session

import (
	"cmp"
	"strconv"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/words"
)

// index is all that stays in memory of each frame and row.
// Its two long lists hold no pointers, which spares the garbage collector.
type index struct {
	frames       paged[indexedFrame]
	rows         paged[indexedRow]
	frameServers paged[uint8] // beside frames, whose items would grow by half with this in them
	connections  []indexedConnection
	batches      map[int32][]int32 // by frame: the rows of its messages after the first
	chains       rowChains
	// What only a few rows have, by row.
	events     map[int]stringID // of the capture, or of an SSE stream
	advertises map[int]stringID // lists of extensions

	tasks   taskIndex
	strings stringTable
}

type indexedConnection struct {
	server    int           // an index into Session.Servers
	ownNumber int32         // among the connections of that server
	start     time.Duration // of that server's capture, from which its rows count their times
	ended     bool
}

type indexedFrame struct {
	offset int64
	length uint32
	row    int32
}

// part locates a message: its frame, and its position in a batch counting from 1.
type part struct{ frame, item int32 }

func partOf(m *decode.Message) part {
	p := part{frame: int32(m.Frame)}
	if m.Pointer != "" {
		p.item = int32(rawjson.Value(m.Pointer[1:]).Int() + 1)
	}
	return p
}

func (p part) location(row int) decode.Location {
	location := decode.Location{Row: row, Frame: int(p.frame)}
	if p.item > 0 {
		location.Pointer = rawjson.Pointer("/" + strconv.Itoa(int(p.item-1)))
	}
	return location
}

// indexedRow is a Row in compact form.
type indexedRow struct {
	time, end, callEnd time.Duration
	paramsHash         uint64 // see decode.Call
	first, reply       part
	head               int32 // a frame with only the HTTP response's status and headers
	root, conn         int32
	bytes              uint32

	from, method, name, outcome stringID
	uses                        stringID // a list of extensions

	httpStatus uint16
	kind       decode.Kind
	status     Status

	advertsChanged, continued, rewritten, resent, task, signIn bool
}

// total returns the time until the latest message of the row, or of the call that it begins.
func (r *indexedRow) total() time.Duration { return max(0, r.end-r.time, r.callEnd-r.time) }

func newIndex() index {
	return index{
		batches:    map[int32][]int32{},
		chains:     rowChains{latest: map[int32]int32{}},
		events:     map[int]stringID{},
		advertises: map[int]stringID{},
		tasks:      newTaskIndex(),
		strings:    newStringTable(),
	}
}

func (x *index) connectionOf(row *indexedRow) *indexedConnection { return &x.connections[row.conn-1] }

func (x *index) unanswered(row *indexedRow) bool {
	return row.status == Pending && x.connectionOf(row).ended
}

func (x *index) addFrame(span capture.Span, server int) {
	x.frameServers.add(uint8(server))
	x.frames.add(indexedFrame{offset: span.Offset, length: uint32(span.Length), row: -1})
}

func (x *index) add(m *decode.Message, conn int32, own outcome) {
	if m.Conn.Ended() {
		x.connections[conn-1].ended = true
	}
	if frame := x.frames.at(m.Frame - 1); frame.row < 0 {
		frame.row = int32(m.Row)
	} else {
		x.batches[int32(m.Frame)] = append(x.batches[int32(m.Frame)], int32(m.Row))
	}
	if m.Row == x.rows.len {
		x.addRow(m, conn, own)
	} else {
		x.addReply(m, own)
	}
	x.noteFacts(x.rows.at(m.Row), m)
	x.tasks.linkProgress(m, conn)
	if m.RootRow != m.Row {
		x.continueCall(m, own)
	}
	if x.rows.at(m.RootRow).task {
		x.tasks.observe(m)
	}
	if m.Resends != nil {
		x.rows.at(m.Resends.Row).resent = true
	}
	if call := m.CancelledCall(); call != nil && x.rows.at(call.Row).status == Pending {
		cancelled := x.rows.at(call.Row)
		x.setOutcome(cancelled, outcome{status: Cancelled, text: "cancelled"})
		cancelled.end = m.Record.Time
	}
}

func (x *index) setOutcome(row *indexedRow, o outcome) {
	row.status = o.status
	row.outcome = x.strings.intern(o.text)
	row.httpStatus = uint16(o.httpStatus)
}

func (x *index) addRow(m *decode.Message, conn int32, own outcome) {
	method, name := title(m.Envelope)
	row := indexedRow{
		time:   m.Record.Time,
		first:  partOf(m),
		root:   int32(m.Row),
		conn:   conn,
		kind:   m.Kind,
		signIn: m.IsSignIn(),
		from:   x.strings.intern(string(m.From)),
		method: x.strings.intern(method),
		name:   x.strings.intern(name),
	}
	if m.Kind == decode.Event {
		x.events[m.Row] = x.strings.intern(words.Clip(string(m.Record.Event), maxLabel))
	} else if m.Kind == decode.Transport && m.Record.HTTP != nil && m.Record.HTTP.Event != "" {
		x.events[m.Row] = x.strings.intern(words.Clip(m.Record.HTTP.Event, maxLabel))
	}
	x.setOutcome(&row, own)
	x.rows.add(row)
}

// addReply adds a response, or the head of an HTTP response, to its request's row.
func (x *index) addReply(m *decode.Message, own outcome) {
	row := x.rows.at(m.Row)
	ends := m.Call != nil || m.ViewCall != nil || own.status == Failed
	if !ends && row.kind == decode.Request {
		row.head = cmp.Or(row.head, int32(m.Frame))
		return
	}
	row.reply = partOf(m)
	row.end = m.Record.Time
	if ends || row.kind == decode.Transport {
		x.setOutcome(row, own)
	}
}

// continueCall links a message's row to the first row of its call, which shows the outcome of the whole call.
func (x *index) continueCall(m *decode.Message, own outcome) {
	rootRow := int32(m.RootRow)
	if row := x.rows.at(m.Row); row.root != rootRow {
		row.root = rootRow
		x.chains.add(rootRow, int32(m.Row))
	}
	root := x.rows.at(m.RootRow)
	root.continued = true
	root.callEnd = m.Record.Time
	root.task = root.task || m.Task != nil
	if whole, changed := callOutcome(m, root.status, own); changed {
		x.setOutcome(root, whole)
	}
}

func (x *index) noteFacts(row *indexedRow, m *decode.Message) {
	if m.Kind == decode.Request {
		row.paramsHash = m.Call.ParamsHash
	}
	row.bytes += uint32(len(m.Raw) + len(m.Record.Text))
	row.rewritten = row.rewritten || m.Record.Original.Exists()
	row.task = row.task || m.Task != nil
	for _, use := range m.Uses {
		x.strings.addItem(&row.uses, use.Extension.ID)
	}
	if m.View != nil {
		x.noteViewEvent(row, m)
	}
	if callsToolWithView(m) {
		x.strings.addItem(&row.uses, mcp.UI)
	}
	if m.AdvertsChanged {
		row.advertsChanged = true
		list := x.advertises[m.Row]
		for _, advertisement := range m.Declared.Advertisements {
			x.strings.addItem(&list, advertisement.ID)
		}
		x.advertises[m.Row] = list
	}
}

// callsToolWithView reports whether a call relies on Apps, which such a call does not name.
func callsToolWithView(m *decode.Message) bool {
	return m.Kind == decode.Request && m.Method == mcp.CallTool && m.Conn.Tools[m.Call.Name].View != ""
}
