package tui

import (
	"cmp"
	"errors"
	"slices"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/session/client"
)

// selectedCall returns the row that began the selected call. While the timeline follows, that is the latest call.
func (a *app) selectedCall() (row session.Row, found bool) {
	const farthest = 500
	for i := a.timeline.selected; i >= max(0, a.timeline.selected-farthest) && a.state.Rows > 0; i-- {
		row = a.row(a.row(i).Story)
		if !a.timeline.following || row.Kind == decode.Request && row.From == capture.Client && row.Method != protocol.Listen {
			break
		}
	}
	if found = a.state.Rows > 0 && row.Kind <= decode.Error && row.Kind != decode.Notification; !found {
		a.flash = "Select a request in Exchanges first."
	}
	return row, found
}

// ownMeta is what our client writes anew for each request.
var ownMeta = []string{protocol.MetaVersion, protocol.MetaCapabilities, protocol.MetaClientInfo, protocol.MetaLogLevel, "progressToken"}

// recordedRequest reads a row's request, to send it again.
func recordedRequest(s *session.Session, row session.Row) (client.Request, error) {
	m, err := s.Message(row.Parts[0])
	switch {
	case err != nil:
		return client.Request{}, err
	case m.Kind != decode.Request || m.From != capture.Client:
		return client.Request{}, errors.New("it is not a request of the client's")
	case m.Record.Redacted:
		return client.Request{}, errors.New("a secret in it was masked, so it would not be the same")
	case m.Record.Bodiless:
		return client.Request{}, errors.New("the log did not keep its body")
	}
	meta, kept := slices.DeleteFunc(slices.Clone(m.Meta), func(member rawjson.Member) bool { return slices.Contains(ownMeta, member.Key) }), rawjson.Value("")
	if len(meta) > 0 {
		kept = meta.Value()
	}
	params := m.Body.With("_meta", kept)
	if m.Method == protocol.CallTool && params.Get("task") == "{}" { // The client asks for a core task as it now stands.
		params = params.With("task", "")
	}
	return client.Request{Method: m.Method, Params: params.Value()}, nil
}

// recordedReply reads how a call ended, after all its rounds and polls.
func recordedReply(s *session.Session, call session.Row) *reply {
	r := &reply{took: call.Total}
	for _, step := range slices.Backward(s.Story(call.Index)) {
		row := s.Row(step)
		polled := step != call.Index && slices.Contains([]string{protocol.GetTask, protocol.TaskChanged, protocol.TaskResult}, row.Method)
		if r.task = r.task || polled; !polled && row.Method != call.Method {
			continue
		}
		m, err := s.Message(row.Parts[len(row.Parts)-1])
		switch {
		case err != nil:
			r.err = err
		case m.Record.Bodiless:
			r.err = errors.New("the log did not keep the body")
		case polled && row.Method != protocol.TaskResult:
			if r.result, r.err = m.Body.Get("result"), refusal(m.Body.Get("error")); !r.result.Exists() && r.err == nil {
				continue
			}
		case m.Kind == decode.Error:
			r.err = refusal(m.Raw.Get("error"))
		case m.Kind == decode.Result && r.task == polled && call.Status != session.Waiting: // A task's handle is no result.
			r.result = m.Raw.Get("result")
		default:
			r.err = errors.New("there is no result; the call stands as " + cmp.Or(call.Outcome, call.Status.String()))
		}
		break
	}
	return r
}

func refusal(e rawjson.Value) error {
	if !e.Exists() {
		return nil
	}
	return &client.Error{Code: e.Get("code").Int(), Message: e.Get("message").Text(), Data: e.Get("data")}
}
