package tui

import (
	"context"
	"slices"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/session"
)

// scope is the negotiation that Negotiation and Settings describe, and the extension that is selected in it.
type scope struct {
	whole  bool   // the user asked for the connection's, not the exchange's
	chosen string // the extension that the user selected, if any

	negotiation decode.Negotiation
	connection  session.Connection
	asOf        int // the frame of the request; 0 for the whole connection
	cursor      int
	job         loader[scopeKey]
}

type scopeKey struct {
	row     int
	whole   bool
	summary *session.Summary
}

func (s *scope) sync(a *app) {
	key, source, connection := scopeKey{a.timeline.selected, s.whole, a.summary}, a.session, a.connection()
	s.job.load(a, key, func(context.Context) result {
		negotiation, asOf := connection.Negotiation, 0
		if own, request, ok := source.NegotiationAt(key.row); ok && !key.whole {
			negotiation, asOf = own, request.Parts[0].Frame
		}
		return func() { s.negotiation, s.connection, s.asOf = negotiation, connection, asOf }
	})
	s.cursor = slices.IndexFunc(s.negotiation.Extensions, func(e decode.Agreement) bool { return e.Extension.ID == s.chosen })
	if s.cursor < 0 {
		s.cursor = s.mostTelling()
	}
}

// mostTelling prefers the extension with the gravest fault, and then one that works.
func (s *scope) mostTelling() (index int) {
	best := 0
	for i, e := range s.negotiation.Extensions {
		weight := 2 * int(s.connection.Verdicts[e.Extension.ID].Severity)
		if e.Effect == decode.On {
			weight++
		}
		if weight > best {
			index, best = i, weight
		}
	}
	return index
}

// agreement returns the selected extension's, or nil if there is none.
func (s *scope) agreement() *decode.Agreement {
	if s.cursor >= len(s.negotiation.Extensions) {
		return nil
	}
	return &s.negotiation.Extensions[s.cursor]
}
