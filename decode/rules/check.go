package rules

import (
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
)

// check is a rule at work on one connection. It sets the narrowest hooks that it needs.
// They overlap: an error that answers a request goes to message, response, refusal and other.
type check struct {
	message     hook // every message, and every frame that holds none
	request     hook // every request
	response    hook // every response that was paired with its request
	refusal     hook // those responses that are errors
	toolList    hook // those responses that answer tools/list
	other       hook // every frame but a request or its result: errors, notifications, stray responses, text, events
	toolResult  hook // a message that has a decode.Message.ToolResult
	legacy      hook // a message of the legacy era
	http        hook // a frame of an HTTP exchange
	task        hook // a message about a task
	event       hook // see capture.Event
	declaration hook // a message whose capabilities are new
	// each advertisement, the first time that it is made
	advertisement func(*decode.Message, decode.Advertisement, report)
	// the whole, each time that findings are asked for
	review func(*decode.Connection, decode.Negotiation, report)
}

type hook func(*decode.Message, report)

// stateless is the start of a rule that remembers nothing.
func stateless(c check) func() check { return func() check { return c } }

// hookKind is one of a check's hooks for messages. They run in this order.
type hookKind int

const (
	onDeclaration hookKind = iota
	onAdvertisements
	onMessage
	onRequest
	onToolList
	onResponse
	onRefusal
	onOther
	onToolResult
	onLegacy
	onHTTP
	onTask
	onEvent
	hookKinds
)

func (c check) hooks() [hookKinds]hook {
	return [hookKinds]hook{
		onDeclaration:    c.declaration,
		onAdvertisements: forEachAdvertisement(c.advertisement),
		onMessage:        c.message,
		onRequest:        c.request,
		onToolList:       c.toolList,
		onResponse:       c.response,
		onRefusal:        c.refusal,
		onOther:          c.other,
		onToolResult:     c.toolResult,
		onLegacy:         c.legacy,
		onHTTP:           c.http,
		onTask:           c.task,
		onEvent:          c.event,
	}
}

// hooksDue says which kinds of hook a message is shown to.
func hooksDue(m *decode.Message) [hookKinds]bool {
	isPaired := m.IsResponse() && m.Call != nil
	_, toolResult, _ := m.ToolResult()
	return [hookKinds]bool{
		onDeclaration:    m.NewCapabilities,
		onAdvertisements: m.Advertises != nil,
		onMessage:        true,
		onRequest:        m.Kind == decode.Request,
		onToolList:       isPaired && m.Method == mcp.ListTools,
		onResponse:       isPaired,
		onRefusal:        isPaired && m.Kind == decode.Error,
		onOther:          m.Call == nil || m.Kind != decode.Request && m.Kind != decode.Result,
		onToolResult:     toolResult != nil,
		onLegacy:         m.Era() == mcp.EraLegacy,
		onHTTP:           m.Record.HTTP != nil,
		onTask:           m.Task != nil,
		onEvent:          m.Kind == decode.Event,
	}
}

func forEachAdvertisement(inspect func(*decode.Message, decode.Advertisement, report)) hook {
	if inspect == nil {
		return nil
	}
	return func(m *decode.Message, report report) {
		for _, advertisement := range m.Advertises {
			inspect(m, advertisement, report)
		}
	}
}
