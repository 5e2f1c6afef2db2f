// Package replay plays the client's side of a capture against a live server.
package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
	"github.com/mcparley/mcparley/internal/words"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/session/client"
	"github.com/mcparley/mcparley/session/compare"
	"github.com/mcparley/mcparley/session/internal/recorded"
)

// Options say what to replay, and as whom.
type Options struct {
	Filter session.Filter // picks among the calls; the handshake, the lists and the reading of views are always replayed
	// Changes are extensions to advertise in place of the recorded ones. An absent value leaves one out.
	Changes     rawjson.Object
	IgnorePaths []string // as for a comparison
}

// Plan is a replay that has been read from a capture, and not yet run.
type Plan struct {
	Effects []string // the calls that may change something, in words
	Skipped []string // the requests that cannot be replayed, each with the reason

	source    *session.Session
	changes   rawjson.Object
	visits    []*visit
	inputs    inputs
	comparing compare.Options
}

// visit is one recorded connection.
type visit struct {
	persona client.Persona
	steps   []*step
	cursors map[rawjson.Value]*step // the steps that await their next page, by its cursor
}

// harmless methods change nothing on a server.
var harmless = []string{protocol.Ping, protocol.Listen, protocol.SetLogLevel, protocol.ReadResource, protocol.GetPrompt,
	"completion/complete", "resources/subscribe", "resources/unsubscribe", "tasks/list", "skills/list", "skills/get", "resources/directory/read"}

// automatic messages are those that the client makes for itself.
var automatic = []string{protocol.Discover, protocol.Initialize, protocol.Initialized, protocol.Cancelled, protocol.Progress}

// NewPlan reads a loaded session.
func NewPlan(source *session.Session, options Options) (*Plan, error) {
	p := &Plan{source: source, changes: options.Changes, inputs: inputs{asked: map[inputKey]rawjson.Value{}}}
	p.comparing = compare.Options{IgnorePaths: options.IgnorePaths, LeftOut: map[int]bool{}}
	if err := p.comparing.Check(); err != nil {
		return nil, err
	}
	summary, visits := source.Summary(), make([]*visit, len(source.Summary().Connections))
	for i := range visits {
		visits[i] = &visit{cursors: map[rawjson.Value]*step{}}
	}
	steps, pickedAny := map[int]*step{}, false
	for index := range source.State().Rows {
		row := source.Row(index)
		if row.Kind != decode.Request && (row.Kind != decode.Notification || row.From != capture.Client) {
			continue
		}
		first, reply, err := recorded.Exchange(source, row)
		if err != nil {
			return nil, err
		}
		p.inputs.learn(row, first, reply)
		switch v := visits[row.Connection-1]; {
		case row.From != capture.Client:
		case row.Story != index:
			p.comparing.LeftOut[index] = p.comparing.LeftOut[row.Story]
			if root := steps[row.Story]; root != nil {
				root.noteCancellation(row)
			}
		default:
			v.observe(first)
			picked := source.Picks(options.Filter, summary, index, "")
			steps[index], pickedAny = p.consider(v, row, first, reply, picked), pickedAny || picked
		}
	}
	if !pickedAny && !options.Filter.IsZero() {
		return nil, fmt.Errorf("the filter picks no request in %s; `mcparley log --filter` shows what one picks", source.Name)
	}
	p.keep(visits)
	if len(p.visits) == 0 {
		return nil, fmt.Errorf("%s holds no request that can be replayed", source.Name)
	}
	return p, nil
}

// observe learns who the client is from its requests.
func (v *visit) observe(request *decode.Message) {
	capabilities, persona := recorded.Capabilities(request), &v.persona
	switch {
	case request.Record.Bodiless:
	case request.Method == protocol.Initialize:
		persona.Info, persona.Capabilities = request.Body.Get("clientInfo").Clone(), capabilities.Clone()
		persona.Version = request.Body.Get("protocolVersion").Clone().Text()
	case capabilities.Exists() && !persona.Capabilities.Exists():
		persona.Info, persona.Capabilities = request.Meta.Get(protocol.MetaClientInfo).Clone(), capabilities.Clone()
		persona.Version = request.Meta.Get(protocol.MetaVersion).Clone().Text()
	}
	persona.Discovers = persona.Discovers || request.Method == protocol.Discover
}

// consider adds the step for a row, if it is to have one.
func (p *Plan) consider(v *visit, row session.Row, request, reply *decode.Message, picked bool) *step {
	_, lists := protocol.ListingOf(row.Method)
	readsView := row.Method == protocol.ReadResource && strings.HasPrefix(row.Name, "ui://")
	s, cursor := &step{row: row}, request.Body.Get("cursor")
	switch reason := obstacle(request); {
	case slices.Contains(automatic, row.Method):
		return nil
	case v.cursors[rawjson.Quote(row.Method)+cursor] != nil:
		s = v.cursors[rawjson.Quote(row.Method)+cursor]
	case reason != "":
		p.comparing.LeftOut[row.Index] = true
		p.Skipped = append(p.Skipped, fmt.Sprintf("Skipped #%d %s: %s.", request.Frame, recorded.Title(row), reason))
		return nil
	case !picked && !lists && !readsView:
		p.comparing.LeftOut[row.Index] = true
		return nil
	default:
		v.steps = append(v.steps, s)
		if row.Kind == decode.Request && !lists && !slices.Contains(harmless, row.Method) {
			arguments := cmp.Or(request.Body.Get("arguments"), request.Body.With("_meta", "").With("name", "").Value())
			p.Effects = append(p.Effects, fmt.Sprintf("#%d %s %s", request.Frame, recorded.Title(row), words.Clip(string(arguments.Compact()), 200)))
		}
	}
	if row.Status == session.Cancelled && reply == nil { // In modern HTTP no message says so.
		s.cancelAfter = max(time.Millisecond, row.Total)
	}
	if s.pages++; reply != nil && reply.Body.Get("nextCursor").IsString() {
		v.cursors[rawjson.Quote(row.Method)+reply.Body.Get("nextCursor")] = s
	} else {
		s.pages = 0
	}
	return s
}

// obstacle says why a request that begins a story cannot be sent again, or returns "".
func obstacle(request *decode.Message) string {
	switch {
	case request.Record.Bodiless:
		return "its body was not recorded"
	case request.Record.Redacted:
		return "a secret in it was masked"
	case request.Body.Get("taskId").Exists(), request.Body.Get("requestState").Exists(), request.Body.Get("cursor").Text() != "":
		return "it goes on from something that the server gave out before the recording began"
	}
	return ""
}

// keep drops the connections that only opened. Their probe was the opening of the next.
func (p *Plan) keep(visits []*visit) {
	probed := false
	for i, v := range visits {
		v.persona.Discovers = v.persona.Discovers || probed
		probed = v.persona.Discovers && v.steps == nil
		onlyHandshake := i == len(visits)-1 && p.visits == nil && v.persona.Capabilities.Exists()
		if v.steps != nil || onlyHandshake {
			v.persona.Capabilities = recorded.Amend(cmp.Or(v.persona.Capabilities, "{}"), p.changes)
			p.visits = append(p.visits, v)
		}
	}
}
