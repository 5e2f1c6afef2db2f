// Package decode turns frames into meaning: messages, exchanges, advertisements and what was negotiated.
// It does no I/O and reads no clock, and keeps no message once the next has come.
package decode

import (
	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/mcp"
)

// Message is an Envelope with what it means in its conversation. A Decoder fills it in.
// A later frame overwrites it, its Envelope and Record, and the members of its Body and Meta, which TaskReport.State
// and ToolResult may share. Copy what must last.
type Message struct {
	*Envelope

	Conn          *Connection
	Call          *Call // the call that this request opens, or that this response, status or event ends
	Resends       *Call // the call that the server rejected without running it, and that this request sends again
	About         *Call // the call that this notification or event reports on or cancels
	ReusesIDOf    *Call // the unanswered call that has the same id as this request
	ReusesTokenOf *Call // the unanswered call that has the same progress token
	RootRow       int   // the row of the first request in its chain of polls, retries and progress; else its own row

	Notification *Sent // the notification that this response answers, although none may be answered

	Declared        *Declaration    // the capabilities that it states
	Replaces        *Declaration    // what the server stated before, if that was different
	NewCapabilities bool            // Declared was not seen before on this connection
	Advertises      []Advertisement // those of its advertisements that were not made before
	AdvertsChanged  bool            // an advertisement first appears or changes here
	Uses            []ExtensionUse  // the extensions' methods, result types and fields in it

	View     capture.ViewPayload // the content of a view's event; nil for any other frame
	Run      *ViewRun            // the run that it belongs to; nil if the capture lacks its start
	Posted   *Envelope           // the message in a view-message
	ViewCall *Call               // the request that Posted makes, answers or cancels

	Task       *Task       // the task that it is about
	TaskReport *TaskReport // what it says of that task's state
}

// Era returns the era of m's request, and that of its connection if it has none.
func (m *Message) Era() mcp.Era {
	if m.Call != nil {
		return m.Call.Era
	}
	return m.Conn.Protocol.Era
}

// CancelledCall returns the call that m cancels, or nil.
func (m *Message) CancelledCall() *Call {
	if call := m.About; call != nil && call.Cancelled != nil && call.Cancelled.Location == m.Location {
		return call
	}
	return nil
}
