package compare

import (
	"cmp"
	"context"
	"crypto/sha256"
	"slices"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
	"github.com/mcparley/mcparley/session"
)

// profile is what is kept of one conversation to compare it. Outcomes are kept as digests, and read again if they differ.
type profile struct {
	session     *session.Session
	ignored     paths
	negotiation decode.Negotiation
	lists       map[string]facts // by method; the latest listing of each kind
	calls       map[digest][]call
	order       []digest
}

type digest [16]byte

func digestOf(v rawjson.Value) digest {
	sum := sha256.Sum256([]byte(v.Canonical()))
	return digest(sum[:16])
}

func newProfile(ctx context.Context, s *session.Session, ignored paths) (*profile, error) {
	p := &profile{session: s, ignored: ignored, lists: map[string]facts{}, calls: map[digest][]call{}}
	for _, c := range s.Summary().Connections {
		if c.Messages > 0 {
			p.negotiation = c.Negotiation
		}
	}
	stories := map[int][]int{} // the later rows of each call
	var roots []int
	for index := range s.State().Rows {
		if row := s.Row(index); row.Story != index {
			stories[row.Story] = append(stories[row.Story], index)
		} else if row.Kind == decode.Request && row.From == capture.Client && !slices.Contains(housekeeping, row.Method) {
			roots = append(roots, index)
		}
	}
	for _, root := range roots {
		if err := cmp.Or(ctx.Err(), p.read(call{rows: append([]int{root}, stories[root]...)})); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// housekeeping is requests whose answers say nothing that the negotiation or a call's story does not.
var housekeeping = []string{protocol.Discover, protocol.Initialize, protocol.Ping, protocol.Listen,
	protocol.GetTask, protocol.UpdateTask, protocol.CancelTask, protocol.TaskResult, "tasks/list"}

func (p *profile) read(c call) error {
	row := p.session.Row(c.rows[0])
	request, err := p.session.Message(row.Parts[0])
	if err != nil || request.Record.Bodiless || row.Status == session.Pending || row.Status == session.Waiting {
		return err // A call that is still under way has no outcome yet.
	}
	if listing, found := listingOf(row.Method); found {
		if err := p.readPage(listing, row, request); err != nil || request.Body.Get("cursor").IsString() && row.Status == session.OK {
			return err
		}
	}
	outcome, err := p.outcome(c)
	key := digestOf(rawjson.Object{{Key: row.Method, Value: question(request)}}.Value())
	if p.calls[key] == nil {
		p.order = append(p.order, key)
	}
	c.outcome = digestOf(outcome.value)
	p.calls[key] = append(p.calls[key], c)
	return err
}

// question returns the parameters by which calls match.
func question(request *decode.Message) rawjson.Value {
	params := request.Body.With("_meta", "").With("task", "").With("cursor", "")
	if arguments := params.Get("arguments"); arguments.Len() == 0 {
		params = params.With("arguments", "")
	}
	return params.Value()
}
