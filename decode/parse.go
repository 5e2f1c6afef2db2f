package decode

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// Parse returns the messages of a frame: one, or the items of a batch. It needs no decoder, so it can run ahead of one.
func Parse(frame *capture.Frame) []*Envelope {
	var batch []*Envelope
	for index, item := range frame.Msg.Items() {
		batch = append(batch, parse(frame, item, rawjson.Pointer("/"+strconv.Itoa(index))))
	}
	if batch == nil || signingIn(frame) {
		return []*Envelope{parse(frame, frame.Msg, "")}
	}
	return batch
}

func parse(frame *capture.Frame, raw rawjson.Value, at rawjson.Pointer) *Envelope {
	var parts mcp.Parts
	parts.Split(raw)
	e := &Envelope{Location: Location{Frame: frame.Number, Pointer: at}, Record: frame, From: frame.From, Raw: raw}
	e.read(&parts)
	return e
}

// read completes an envelope that has its Record and Raw.
func (e *Envelope) read(parts *mcp.Parts) {
	frame := e.Record
	switch {
	case frame.Damage != "":
		e.Kind = Unreadable
		e.Flaw = frame.Damage
		e.PastLimit = frame.Damage == capture.TooLong || frame.Damage == rawjson.ErrTooDeep.Error()
	case frame.Event.IsView():
		e.Kind = Event
		e.From = viewSender(frame)
	case frame.Event == "" && frame.From == capture.Stderr:
		e.Kind = Stderr
	case frame.Event != "", frame.From != capture.Client && frame.From != capture.Server:
		e.Kind = Event
	case signingIn(frame), isErrorPage(e):
		e.Kind = Transport
	case e.Raw.Exists():
		e.readMembers(parts)
	default:
		e.Kind = Noise
		e.Flaw = "is not JSON"
		if _, err := rawjson.Parse(frame.Text); errors.Is(err, rawjson.ErrTooDeep) {
			e.Kind = Unreadable
			e.Flaw = err.Error()
			e.PastLimit = true
		}
	}
	if e.Kind == Noise && mayLackMessage(frame) {
		e.Kind = Transport
		e.Flaw = ""
	}
}

func signingIn(frame *capture.Frame) bool { return frame.HTTP != nil && frame.HTTP.OAuth != "" }

// isErrorPage tells a gateway's or a framework's JSON, which may have an error, a method or an id too, from JSON-RPC.
func isErrorPage(e *Envelope) bool {
	return e.Status() >= http.StatusBadRequest && !e.Raw.Get("jsonrpc").Exists()
}

// mayLackMessage reports whether a frame need not hold a message.
func mayLackMessage(frame *capture.Frame) bool {
	if frame.HTTP != nil && (frame.HTTP.Event != "" || frame.HTTP.Status > http.StatusOK) {
		return true
	}
	return strings.TrimSpace(frame.Content()) == ""
}

var envelopeKeys = []string{"jsonrpc", "id", "method", "params", "result", "error"}

func (e *Envelope) readMembers(parts *mcp.Parts) {
	rpc := mcp.EnvelopeOf(parts.Members)
	e.ID = rpc.ID
	if e.Kind = kindOf(rpc); e.Kind == Noise {
		e.Flaw = "is JSON, but not a request, notification or response"
		return
	}
	body := parts.Members.Get(e.bodyKey())
	e.Body = parts.Body
	e.Meta = parts.Meta
	// With several bodies, the wrong one may have been split. An empty Object does not tell {} from no object.
	if len(body) < len(rpc.Params)+len(rpc.Result)+len(rpc.Error) || len(e.Body) == 0 {
		e.Body = body.Object()
		e.Meta = nil
	}
	if len(e.Meta) == 0 {
		e.Meta = e.Body.Get("_meta").Object()
	}
	e.Method = rpc.Method.Text()
	e.Flaw = e.flawIn(rpc, body)
	e.ExtraKey = extraKey(parts.Members)
	e.subject = cmp.Or(e.Body.Get("name").Text(), e.Body.Get("uri").Text(), e.Body.Get("taskId").Text())
	if e.Kind == Request {
		e.paramsHash = paramsHash(e)
	}
	if e.Kind == Result {
		e.LoneText = isLoneText(e.Body.Get("content"))
		e.resultType = e.Body.Get("resultType").Text()
	}
}

func extraKey(members rawjson.Object) string {
	for _, member := range members {
		if !slices.Contains(envelopeKeys, member.Key) {
			return member.Key
		}
	}
	return ""
}

// hasFraction reports whether a value is a number such as 1.5. JSON Schema counts 1.0 as an integer.
func hasFraction(value rawjson.Value) bool {
	_, fraction, _ := strings.Cut(string(value), ".")
	return value.Kind() == rawjson.KindNumber && strings.Trim(fraction, "0") != "" &&
		!strings.ContainsAny(fraction, "eE")
}

func kindOf(rpc mcp.Envelope) Kind {
	switch rpc.Kind() {
	case mcp.KindRequest:
		return Request
	case mcp.KindNotification:
		return Notification
	case mcp.KindError:
		return Error
	case mcp.KindResult:
		return Result
	}
	return Noise
}

func (e *Envelope) flawIn(rpc mcp.Envelope, body rawjson.Value) string {
	hasID := e.ID.IsString() || e.ID.Kind() == rawjson.KindNumber
	switch {
	case rpc.Version.Text() != "2.0":
		return `lacks "jsonrpc":"2.0"`
	case rpc.Result.Exists() && rpc.Error.Exists():
		return "has both a result and an error"
	case (e.Kind == Request || e.Kind == Result) && !hasID:
		return "has no string or number for an id"
	case e.Kind == Request && hasFraction(e.ID):
		return "has an id that is not a whole number"
	case e.Record.Bodiless:
		return ""
	case e.Kind == Error && hasFraction(e.Body.Get("code")):
		return "has an error code that is not a whole number"
	case e.Kind == Error && (e.Body.Get("code").Kind() != rawjson.KindNumber || !e.Body.Get("message").IsString()):
		return "has an error without a numeric code and a message"
	case body.Exists() && !body.IsObject():
		return "has " + e.bodyKey() + " of type " + string(body.Kind()) + ", where MCP requires an object"
	}
	return ""
}
