package rules

import (
	"fmt"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/protocol"
)

var requestUnanswered = Rule{
	ID:       "request-unanswered",
	Severity: Warning,
	When:     "The conversation ended with a request neither answered nor cancelled. A subscription does not count, nor a probe that was followed by a good initialize, nor what a server asks after its client has left or before it crashes.",
	Fix:      "Answer every request, with an error if need be, and flush the output after each message.",
	Link:     spec + "basic#responses",
	start: func() check {
		var w endingWatch
		return check{message: w.observe, review: w.review}
	},
}

// endingWatch learns from a server's exit which of its requests the client could not have answered.
type endingWatch struct {
	crashed  bool
	deserted time.Duration // when the client closed the input of a server that ran on; else 0
}

func (w *endingWatch) observe(m *decode.Message, _ report) {
	exit := m.Record
	w.crashed = w.crashed || exit.Event == capture.Exit && exit.Code != 0 && !exit.Stopped
	if exit.Outlived > 0 {
		w.deserted = exit.Time - exit.Outlived
	}
}

func (w *endingWatch) review(c *decode.Connection, _ decode.Negotiation, report report) {
	if !c.Ended || c.Damaged {
		return
	}
	for _, call := range c.Pending() {
		outgrown := call.Method == protocol.Discover && (c.Accepted != nil || c.Resumed)
		unanswerable := call.From == server && (w.crashed || w.deserted > 0 && call.Time >= w.deserted)
		if call.Cancelled == nil && !call.Streams() && !outgrown && !unanswerable {
			report(sighting{at: call.Place, side: call.From.Peer(), subject: call.Method,
				message: fmt.Sprintf("The %s never answered %s, so the %s was left waiting.", call.From.Peer(), clip(call.Title()), call.From)})
		}
	}
}
