package decode

import (
	"cmp"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/sse"
)

// Decoder reads the frames of one capture, in order.
type Decoder struct {
	Connections   []*Connection // in the order of their first frames
	ClientCommand string        // the capture header's By; set it before the first frame

	retries     retries
	catalog     *catalog.Catalog
	current     map[int]*Connection // by the frames' conn
	rows        int
	footprints  *footprintIndex
	parsedViews parsedViews
}

// New returns a decoder that knows the catalogue's extensions.
func New(extensions *catalog.Catalog) *Decoder {
	return &Decoder{
		catalog:     extensions,
		current:     map[int]*Connection{},
		footprints:  newFootprintIndex(extensions),
		parsedViews: parsedViews{},
	}
}

// Decode hands each message of a frame to visit, with its connection as that message left it.
func (d *Decoder) Decode(frame *capture.Frame, visit func(*Message)) {
	for _, envelope := range Parse(frame) {
		envelope.CheckShapeAhead()
		m := &Message{Envelope: envelope}
		d.Complete(m)
		visit(m)
	}
}

// Complete is Decode for the next message, which has only its Envelope from Parse.
// It completes that too: a response gets its request's method and row.
func (d *Decoder) Complete(m *Message) {
	c := d.connection(m)
	m.Conn = c
	m.Row = d.rows
	if m.Record.Event.IsView() {
		c.observeView(m)
		d.rows = max(d.rows, m.Row+1)
		return
	}
	c.calls.pair(m)
	if m.Row == d.rows { // Pairing did not file it under an earlier one.
		d.rows++
	}
	if m.IsRPC() {
		c.Messages++
		c.LastMessage = m.Frame
		c.identify(m)
		c.declarations.observe(m)
		c.Protocol.observe(m)
		c.readTools(m)
		d.readDocuments(m)
	}
	c.noteStrays(m)
	c.Examined.add(m)
	c.chains.link(m)
	d.retries.observe(m)
	c.Tasks.observe(m)
	if m.Kind == Request {
		m.Call.rootRow = m.RootRow
	}
	d.findUses(m)
	c.followSignIn(m)
	c.noteState(m)
}

// noteState updates what a message says of the connection itself.
func (c *Connection) noteState(m *Message) {
	frame := m.Record
	c.Revision++
	c.Now = max(c.Now, frame.Time)
	if m.From == capture.Client && m.Kind == Request {
		c.LastAsked = m.Call
	}
	if m.From == capture.Server && m.Kind == Request && m.Method != mcp.Ping {
		c.LastAskedBack = m.Call
	}
	if m.From == capture.Client && m.Kind == Notification {
		c.LastNotified = c.fromClient.notification
	}
	if m.Method == mcp.Progress && m.About != nil {
		m.About.Progressed = true
	}
	if m.Kind == Event {
		c.noteExpectedFailure(frame)
	}
	c.OnSSE = c.OnSSE || frame.HTTP != nil && frame.HTTP.Event == sse.Endpoint
	if c.Ending == nil {
		c.Ending = endingOf(m)
	}
	if m.Kind == Stderr {
		c.Stderr.add(m)
		c.NodeVersion = cmp.Or(nodeVersion(frame.Text), c.NodeVersion)
	}
	c.Damaged = c.Damaged || m.Kind == Unreadable || frame.Event == capture.Gap
}

// connection finds a message's connection. A file without conn fields starts one at each restart.
func (d *Decoder) connection(m *Message) *Connection {
	var latest *Connection
	if len(d.Connections) > 0 {
		latest = d.Connections[len(d.Connections)-1]
	}
	if m.Record.Damage != "" && latest != nil {
		return latest // A damaged record does not say whose it is.
	}
	c := d.current[m.Record.Conn]
	if c == nil && m.Record.Event.IsView() && latest != nil {
		return latest // A view is no connection of its own.
	}
	if c == nil || c.restartedBy(m) {
		c = newConnection(len(d.Connections)+1, d.catalog)
		c.previous = latest
		c.ClientCommand = d.ClientCommand
		d.current[m.Record.Conn] = c
		d.Connections = append(d.Connections, c)
	}
	return c
}

func (c *Connection) restartedBy(m *Message) bool {
	if m.Kind != Request || m.From != capture.Client {
		return false
	}
	return c.Ended() || c.Protocol.Accepted != nil && m.Method == mcp.Initialize
}
