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
	answers   *answers
	comparing compare.Options
}

// visit is one recorded connection.
type visit struct {
	persona client.Persona
	steps   []*step
	cursors map[rawjson.Value]*step // the steps that await their next page, by its cursor
}

// step is a recorded request with all that carried it on, or a notification.
type step struct {
	row         session.Row
	pages       int           // how many to fetch; 0 for all
	cancelAfter time.Duration // 0 if it was not cancelled
}

// harmless methods change nothing on a server.
var harmless = []string{protocol.Ping, protocol.Listen, protocol.SetLogLevel, protocol.ReadResource, protocol.GetPrompt,
	"completion/complete", "resources/subscribe", "resources/unsubscribe", "tasks/list", "skills/list", "skills/get", "resources/directory/read"}

// NewPlan reads a loaded session.
func NewPlan(source *session.Session, options Options) (*Plan, error) {
	p := &Plan{source: source, changes: options.Changes, answers: &answers{}}
	p.comparing = compare.Options{IgnorePaths: options.IgnorePaths, LeftOut: map[int]bool{}}
	if err := p.comparing.Check(); err != nil {
		return nil, err
	}
	summary, visits := source.Summary(), make([]*visit, len(source.Summary().Connections))
	for i := range visits {
		visits[i] = &visit{cursors: map[rawjson.Value]*step{}}
	}
	steps := map[int]*step{}
	for index := range source.State().Rows {
		row := source.Row(index)
		if row.Kind != decode.Request && (row.Kind != decode.Notification || row.From != capture.Client) {
			continue
		}
		first, reply, err := recorded.Exchange(source, row)
		if err != nil {
			return nil, err
		}
		p.answers.learn(row, first, reply)
		switch v := visits[row.Connection-1]; {
		case row.From != capture.Client:
		case row.Story != index:
			p.comparing.LeftOut[index] = p.comparing.LeftOut[row.Story]
			if root := steps[row.Story]; root != nil && (row.Method == protocol.Cancelled || row.Method == protocol.CancelTask) {
				root.cancelAfter = max(time.Millisecond, row.Time-root.row.Time)
			}
		default:
			v.observe(first)
			steps[index] = p.consider(v, row, first, reply, source.Picks(options.Filter, summary, index, ""))
		}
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
	persona.Probes = persona.Probes || request.Method == protocol.Discover
}

// consider adds the step for a row, if it is to have one.
func (p *Plan) consider(v *visit, row session.Row, request, reply *decode.Message, picked bool) *step {
	_, lists := protocol.ListingOf(row.Method)
	s, cursor := &step{row: row}, request.Body.Get("cursor")
	switch reason := obstacle(request); {
	case slices.Contains([]string{protocol.Discover, protocol.Initialize, protocol.Initialized, protocol.Cancelled, protocol.Progress}, row.Method):
		return nil // The client makes its own.
	case v.cursors[rawjson.Quote(row.Method)+cursor] != nil:
		s = v.cursors[rawjson.Quote(row.Method)+cursor]
	case reason != "":
		p.comparing.LeftOut[row.Index] = true
		p.Skipped = append(p.Skipped, fmt.Sprintf("Skipped #%d %s: %s.", request.Frame, title(row), reason))
		return nil
	case !picked && !lists && (row.Method != protocol.ReadResource || !strings.HasPrefix(row.Name, "ui://")):
		p.comparing.LeftOut[row.Index] = true
		return nil
	default:
		v.steps = append(v.steps, s)
		if row.Kind == decode.Request && !lists && !slices.Contains(harmless, row.Method) {
			arguments := cmp.Or(request.Body.Get("arguments"), request.Body.With("_meta", "").With("name", "").Value())
			p.Effects = append(p.Effects, fmt.Sprintf("#%d %s %s", request.Frame, title(row), words.Clip(string(arguments.Compact()), 200)))
		}
	}
	if row.Status == session.Cancelled {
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
		v.persona.Probes = v.persona.Probes || probed
		if probed = v.persona.Probes && v.steps == nil; v.steps != nil || i == len(visits)-1 && p.visits == nil && v.persona.Capabilities.Exists() {
			v.persona.Capabilities = recorded.Amend(cmp.Or(v.persona.Capabilities, "{}"), p.changes)
			p.visits = append(p.visits, v)
		}
	}
}

func title(row session.Row) string { return strings.TrimSpace(row.Method + " " + row.Name) }
