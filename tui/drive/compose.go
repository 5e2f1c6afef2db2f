package drive

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/session/live/client"
	"github.com/mcparley/mcparley/tui/dialogs"
	"github.com/mcparley/mcparley/tui/job"
	"github.com/mcparley/mcparley/tui/pane"
	"github.com/mcparley/mcparley/tui/style"
)

// use reads a resource, and opens a form for anything else.
func (c *caller) use(it item) {
	switch {
	case it.invalid != nil:
		c.env.Host.Flash("A client must not call this tool.")
	case it.isResource():
		c.send(&liveCall{request: it.request("")})
	case it.isTemplate() && it.template() == nil:
		c.editRequest(it.request(""))
	default:
		c.editArguments(it, c.lastArguments(it))
	}
}

func (c *caller) lastArguments(it item) rawjson.Value {
	return c.arguments.Get(it.key.method, it.key.name)
}

func (c *caller) keepArguments(it item, arguments rawjson.Value) {
	c.arguments.Set(it.key.method, it.key.name, arguments, it.schema())
}

func (c *caller) editArguments(it item, arguments rawjson.Value) {
	spec := dialogs.FormSpec{
		Caption: it.key.method, Verb: "send", Schema: it.schema(), Values: arguments,
		Intro: dialogs.Intro(c.env.Style, it.key.name, it.description),
		Submit: func(arguments rawjson.Value) {
			c.keepArguments(it, arguments)
			c.send(&liveCall{request: it.request(arguments)})
		},
	}
	if c.offersTask(it) {
		spec.SubmitAsTask = func(arguments rawjson.Value) {
			c.keepArguments(it, arguments)
			c.send(&liveCall{request: c.asTask(it.request(arguments))})
		}
	}
	if it.key.method != mcp.CallTool {
		spec.Suggest = func(ctx context.Context, name, typed string, others rawjson.Object) []string {
			suggestions, _ := c.client.Complete(ctx, it.definition, name, typed, others) // A failure shows in Exchanges.
			return suggestions
		}
	}
	c.env.Navigator.Open("Arguments", dialogs.NewForm(c.env, spec))
}

// editRequest opens a listed tool's or prompt's form, or raw JSON if that form would not show the whole request.
func (c *caller) editRequest(request client.Request) {
	params := request.Params.Object()
	key := itemKey{request.Method, params.Get("name").Text()}
	items := listItems(c.client)
	listed := slices.IndexFunc(items, func(it item) bool { return it.key == key })
	otherParams := params.With("name", "").With("arguments", "")
	if otherParams.Get("task") == "{}" { // The form offers that again.
		otherParams = otherParams.With("task", "")
	}
	if listed >= 0 && len(otherParams) == 0 {
		c.editArguments(items[listed], params.Get("arguments"))
		return
	}
	c.env.Navigator.Open("Request", dialogs.NewForm(c.env, dialogs.FormSpec{
		Verb: "send", Values: params.Value(),
		Intro: dialogs.Intro(c.env.Style, request.Method, "The request's parameters. The client adds its own _meta."),
		Submit: func(params rawjson.Value) {
			c.send(&liveCall{request: client.Request{Method: request.Method, Params: params}})
		},
	}))
}

func (c *caller) askMethod() {
	methods := []string{mcp.Ping, mcp.Discover, mcp.ListTools, mcp.CallTool, mcp.ReadResource, mcp.GetPrompt}
	for _, e := range c.env.State.Scope().Negotiation.Extensions {
		for _, method := range e.Extension.Footprint.Methods {
			methods = append(methods, method.Name)
		}
	}
	c.env.Host.Ask(pane.Question{Label: "method", Choices: methods, OnAnswer: func(method string) error {
		method = strings.TrimSpace(method)
		if method == "" {
			return errors.New("name a method")
		}
		c.editRequest(client.Request{Method: method})
		return nil
	}})
}

func (c *caller) editRawLine(text string) {
	c.env.Host.Ask(pane.Question{
		Label: "raw line", Text: text, Example: "sent exactly as typed, even if it is not JSON",
		OnAnswer: func(line string) error {
			if line == "" {
				return errors.New("type a line")
			}
			c.send(&liveCall{rawLine: line})
			return nil
		},
	})
}

// resend opens the request whose result is in front, or the one that the user selected, or else their last.
func (c *caller) resend() {
	shared := c.env.State
	switch view := c.resultInFront(); {
	case view.showsCall() && view.row != nil:
		c.readRequest(*view.row, c.editRequest)
	case view.showsCall() && view.call.rawLine != "":
		c.editRawLine(view.call.rawLine)
	case view.showsCall():
		c.editRequest(view.call.request)
	case shared.Timeline().Following() && !shared.Timeline().Filtered() && c.last != nil:
		c.editRequest(c.last.request)
	case !shared.Timeline().Following() && shared.SelectedRow().Kind == decode.Request:
		c.readRequest(shared.SelectedRow(), c.editRequest)
	default:
		if row, found := c.selected(); found {
			c.readRequest(row, c.editRequest)
		}
	}
}

// readRequest reads a row's request in the background. It tells the user if the request cannot be sent again.
func (c *caller) readRequest(row session.Row, use func(client.Request)) {
	source := c.env.State.Session()
	c.env.Host.Background(func() job.Apply {
		request, err := recordedRequest(source, row)
		return func() {
			if err != nil {
				c.env.Host.Flash("Cannot send " + style.FrameName(row.Parts[0].Frame) + " again: " + err.Error() + ".")
				return
			}
			use(request)
		}
	})
}

// clientMetaKeys are those of _meta that mcparley writes itself for each request.
var clientMetaKeys = []string{
	mcp.MetaVersion, mcp.MetaCapabilities, mcp.MetaClientInfo, mcp.MetaLogLevel, "progressToken",
}

func recordedRequest(s *session.Session, row session.Row) (client.Request, error) {
	m, err := s.Message(row.Parts[0])
	switch {
	case err != nil:
		return client.Request{}, err
	case m.Kind != decode.Request || m.From != capture.Client:
		return client.Request{}, errors.New("it is not a request from the client")
	case m.Record.Redacted:
		return client.Request{}, errors.New("a secret in it was masked, so it would not be the same")
	case m.Record.Bodiless:
		return client.Request{}, errors.New("the log did not keep its body")
	}
	otherMeta := slices.DeleteFunc(slices.Clone(m.Meta), func(member rawjson.Member) bool {
		return slices.Contains(clientMetaKeys, member.Key)
	})
	var meta rawjson.Value
	if len(otherMeta) > 0 {
		meta = otherMeta.Value()
	}
	params := m.Body.With("_meta", meta)
	if m.Method == mcp.CallTool && params.Get("task") == "{}" { // The client decides again whether to ask for a core task.
		params = params.With("task", "")
	}
	return client.Request{Method: m.Method, Params: params.Value()}, nil
}
