package mock

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/session/internal/recorded"
)

// miss returns the error object for a request that no exchange answers. It names the nearest exchange.
func (s *Server) miss(m *decode.Envelope, declared rawjson.Value) rawjson.Value {
	nearest := s.nearest(m)
	code, why := s.explainMiss(m, declared, nearest)
	frame := nearest.row.Parts[0].Frame
	message := fmt.Sprintf("mcparley mock has no recording that answers %s. The nearest is #%d %s, %s.",
		strings.TrimSpace(m.Method+" "+m.Subject()), frame, recorded.Title(nearest.row), why)
	data := rawjson.Object{}.With(mcp.MockNearestFrame, rawjson.Marshal(frame))
	if request, err := s.source.Message(nearest.row.Parts[0]); err == nil {
		data = data.With("nearestParams", request.Body.With("_meta", "").Value())
	}
	return mcp.ErrorObject(code, message, data.Value())
}

func (s *Server) explainMiss(m *decode.Envelope, declared rawjson.Value, nearest *recordedExchange) (int, string) {
	k := keyOf(m)
	wasRecorded := len(s.exchanges[k]) > 0
	switch {
	case wasRecorded && !s.canServe(nearest):
		return mcp.CodeInvalidParams, "which the recorded server did not answer"
	case wasRecorded:
		return mcp.CodeInvalidParams, "but its answer " + s.mismatchReason(nearest, declared)
	case nearest.era != k.era:
		return mcp.CodeMethodNotFound, fmt.Sprintf("with protocol %s, but this request uses %s",
			decode.VersionsOf(nearest.era), decode.VersionsOf(k.era))
	case nearest.row.Method == m.Method:
		return mcp.CodeInvalidParams, "with other parameters"
	case s.advertises(m.Method):
		return mcp.CodeInvalidParams, "with another method"
	}
	return mcp.CodeMethodNotFound, "with another method"
}

// advertises reports whether the recorded server declared the feature that a method belongs to.
func (s *Server) advertises(method string) bool {
	feature, _, _ := strings.Cut(method, "/")
	for _, c := range s.source.Connections() {
		d := c.Negotiation.Server
		if d != nil && (d.Capabilities.Get(feature).Exists() || d.Find(mcp.Prefix+feature) != nil) {
			return true
		}
	}
	return false
}

// nearest ranks the recorded requests by era, then method, name and parameters.
func (s *Server) nearest(m *decode.Envelope) (best *recordedExchange) {
	k := keyOf(m)
	name := m.Subject()
	var bestRank [5]int
	for candidate, exchanges := range s.exchanges {
		e := exchanges[0]
		rank := [...]int{
			distance(string(e.era), string(k.era)),
			distance(e.row.Method, m.Method),
			distance(e.row.Name, name),
			distance(string(candidate.request), string(k.request)),
			e.row.Index,
		}
		if e.row.Kind == decode.Request && (best == nil || slices.Compare(rank[:], bestRank[:]) < 0) {
			best = e
			bestRank = rank
		}
	}
	return best
}

// distance counts what two texts do not share at their starts or ends.
// An edit distance would cost too much in a long capture.
func distance(a, b string) int {
	for a != "" && b != "" && a[0] == b[0] {
		a = a[1:]
		b = b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a = a[:len(a)-1]
		b = b[:len(b)-1]
	}
	return len(a) + len(b)
}
