package diff

import (
	"cmp"
	"context"
	"crypto/sha256"
	"slices"

	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/session/internal/recorded"
)

// profile is what is kept of one conversation to compare it.
// Outcomes are kept as digests, and read again if they differ.
type profile struct {
	session     *session.Session
	ignored     paths
	connections []*connection
	calls       map[digest][]call
	order       []digest
	definitions map[digest]fact
	requested   map[string]bool // the methods
}

type rowFilter func(session.Row) bool

type digest [16]byte

func digestOf[T ~string](v T) digest {
	sum := sha256.Sum256([]byte(v))
	return digest(sum[:16])
}

// newProfile reads the calls whose first rows count.
func newProfile(ctx context.Context, s *session.Session, ignored paths, counts rowFilter) (*profile, error) {
	p := &profile{session: s, ignored: ignored, connections: newConnections(s), calls: map[digest][]call{}}
	p.definitions = map[digest]fact{}
	p.requested = map[string]bool{}
	for row := range recorded.Calls(s) {
		if row.Connection > len(p.connections) { // A live capture has grown since its summary.
			break
		}
		if !counts(row) {
			continue
		}
		p.requested[row.Method] = true
		p.connections[row.Connection-1].noteRequest(row)
		if slices.Contains(uncompared, row.Method) {
			continue
		}
		if err := cmp.Or(ctx.Err(), p.read(call{row: row.Index})); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// uncompared lists the requests whose answers add nothing to the negotiation, or to the result of a call.
var uncompared = []string{mcp.Discover, mcp.Initialize, mcp.Ping, mcp.Listen,
	mcp.GetTask, mcp.UpdateTask, mcp.CancelTask, mcp.TaskResult, "tasks/list"}

func (p *profile) read(c call) error {
	row := p.session.Row(c.row)
	request, err := p.session.Message(row.Parts[0])
	if err != nil || request.Record.Bodiless {
		return err
	}
	if listing, found := mcp.ListingOf(row.Method); found {
		isLaterPage := request.Body.Get("cursor").IsString() && row.Status == session.OK
		if err := p.readPage(listing, row, request); err != nil || isLaterPage {
			return err
		}
	}
	end, err := p.ending(c)
	if err != nil || end.unknown {
		return err
	}
	key := digestOf(recorded.RequestKey(row.Method, request.Body.With("task", "").With("cursor", "")))
	if p.calls[key] == nil {
		p.order = append(p.order, key)
	}
	c.outcome = digestOf(end.verbatim())
	p.calls[key] = append(p.calls[key], c)
	return nil
}
