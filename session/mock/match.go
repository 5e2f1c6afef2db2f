package mock

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
	"github.com/mcparley/mcparley/internal/words"
)

// choose returns the take that answers a message next, or nil. Takes that repeat go in order, and the last stays.
func (p *peer) choose(m *decode.Message, declared rawjson.Value) *take {
	k := keyOf(m)
	candidates := slices.DeleteFunc(slices.Clone(p.server.takes[k]), func(t *take) bool { return p.server.withheld(t, declared) != "" })
	version, input := cmp.Or(m.Meta.Get(protocol.MetaVersion), m.Body.Get("protocolVersion")).Text(), m.Body.Get("inputResponses").Canonical()
	extensions := declared.Get("extensions").Object().Value().Canonical()
	for _, closer := range []func(*take) bool{
		func(t *take) bool { return t.version == version },
		func(t *take) bool { return t.declared.Get("extensions").Object().Value().Canonical() == extensions },
		func(t *take) bool { return len(t.needs) > 0 },
		func(t *take) bool { return t.input == input },
	} {
		if slices.ContainsFunc(candidates, closer) {
			candidates = slices.DeleteFunc(candidates, func(t *take) bool { return !closer(t) })
		}
	}
	if len(candidates) == 0 {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	turn := p.turns[candidates[0]]
	p.turns[candidates[0]]++
	return candidates[min(turn, len(candidates)-1)]
}

// withheld says what a take would hand a client that the client did not declare, or returns "".
func (s *Server) withheld(t *take, declared rawjson.Value) string {
	for _, id := range t.needs {
		role, settings := s.source.Catalog.Get(id).Client, declared.Get("extensions", id)
		unmet, _ := role.Unmet(settings)
		if role.MustAdvertise && (!settings.IsObject() || unmet != "" && !settings.Equal(t.declared.Get("extensions", id))) {
			return "the extension " + id
		}
	}
	for _, request := range t.asks {
		if capability := protocol.Undeclared(declared, request); capability != "" {
			return "the capability " + capability
		}
	}
	return ""
}

// miss returns the error for a request that no take answers, naming the nearest.
func (s *Server) miss(m *decode.Message, declared rawjson.Value) rawjson.Value {
	k := keyOf(m)
	code, nearest, why := protocol.CodeInvalidParams, (*take)(nil), "with other parameters"
	if same := s.takes[k]; len(same) > 0 {
		nearest, why = same[0], "but its answer needs "+s.withheld(same[0], declared)+", which this client did not declare"
	} else {
		nearest = s.nearest(m, k)
		if nearest.row.Method != m.Method {
			code, why = protocol.CodeMethodNotFound, "with another method"
		} else if nearest.era != k.era {
			code, why = protocol.CodeMethodNotFound, fmt.Sprintf("in the %s era", nearest.era)
		}
	}
	type refusal struct {
		Code    int    `json:"code"`
		Message string `json:"message"`
		Data    struct {
			Frame  int           `json:"nearestFrame"`
			Params rawjson.Value `json:"nearestParams,omitempty"`
		} `json:"data"`
	}
	r := refusal{Code: code}
	r.Data.Frame = nearest.row.Parts[0].Frame
	r.Message = fmt.Sprintf("mcparley mock has no recording that answers %s. The nearest is #%d %s, %s.",
		strings.TrimSpace(m.Method+" "+decode.Subject(m)), r.Data.Frame, strings.TrimSpace(nearest.row.Method+" "+nearest.row.Name), why)
	if request, err := s.source.Message(nearest.row.Parts[0]); err == nil {
		r.Data.Params = request.Body.With("_meta", "").Value()
	}
	return rawjson.Marshal(r)
}

// nearest ranks the recorded requests by method, then name, then parameters.
func (s *Server) nearest(m *decode.Message, k key) (best *take) {
	const compared = 300 // bytes
	distance := func(a, b string) int {
		return levenshtein.ComputeDistance(words.Clip(a, compared), words.Clip(b, compared))
	}
	var bestRank []int
	for candidate, takes := range s.takes {
		t := takes[0]
		rank := []int{distance(t.row.Method, m.Method), distance(string(t.era), string(k.era)), distance(t.row.Name, decode.Subject(m)),
			distance(string(candidate.question), string(k.question)), t.row.Index}
		if t.replied && (best == nil || slices.Compare(rank, bestRank) < 0) {
			best, bestRank = t, rank
		}
	}
	return best
}
