package apps

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/session/live/client"
)

// request is one of a view's.
type request struct {
	id     rawjson.Value
	method string
	params rawjson.Value
}

// requiredParams gives the members without which the SDK's host refuses a request, and their types.
var requiredParams = map[string][]struct {
	path string
	kind rawjson.Kind
}{
	mcp.UIInitialize: {
		{"protocolVersion", rawjson.KindString},
		{"appInfo.name", rawjson.KindString},
		{"appInfo.version", rawjson.KindString},
		{"appCapabilities", rawjson.KindObject},
	},
	mcp.UIOpenLink:           {{"url", rawjson.KindString}},
	mcp.UIRequestDisplayMode: {{"mode", rawjson.KindString}},
	mcp.UIMessage:            {{"role", rawjson.KindString}, {"content", rawjson.KindArray}},
	mcp.CallTool:             {{"name", rawjson.KindString}},
	mcp.ReadResource:         {{"uri", rawjson.KindString}},
}

func (v *view) handleRequest(r request) {
	if v.host.offer.lacks(r.method) {
		v.refuse(r, capture.RefusedMethod, "this host has no method %s", r.method)
		return
	}
	for _, required := range requiredParams[r.method] {
		if r.params.Get(strings.Split(required.path, ".")...).Kind() != required.kind {
			v.refuse(r, capture.RefusedParams, "%s needs params.%s, of type %s", r.method, required.path, required.kind)
			return
		}
	}
	switch r.method {
	case mcp.UIInitialize:
		v.initialize(r)
	case mcp.Ping:
		v.answer(r, "{}")
	case mcp.UIRequestDisplayMode:
		v.requestMode(r)
	case mcp.UIOpenLink, mcp.UIMessage, mcp.UIUpdateModelContext:
		consentDialog{v}.ask(r)
	case downloadFile: // As if the user had declined.
		v.answer(r, `{"isError":true}`)
	case mcp.ListTools:
		v.listTools(r)
	case mcp.CallTool:
		v.callTool(r)
	case mcp.ReadResource:
		v.forward(r, "uri")
	case mcp.ListResources, mcp.ListTemplates:
		v.forward(r, "cursor")
	default:
		v.refuse(r, capture.RefusedMethod, "this host has no method %s", r.method)
	}
}

func (v *view) answer(r request, result rawjson.Value) { v.send(mcp.Result(r.id, result)) }

func (v *view) refuse(r request, refusal capture.Refusal, format string, arguments ...any) {
	code := mcp.CodeInvalidParams
	if refusal == capture.RefusedMethod {
		code = mcp.CodeMethodNotFound
	}
	response := mcp.ErrorResponse(r.id, mcp.ErrorObject(code, fmt.Sprintf(format, arguments...), ""))
	v.sendRecorded(capture.MessagePayload{From: capture.Host, Message: response, Refusal: refusal})
}

func (v *view) initialize(r request) {
	v.modes = nil
	for _, mode := range r.params.Get("appCapabilities", "availableDisplayModes").Texts() {
		v.modes = append(v.modes, Mode(mode))
	}
	if v.hostContext == nil {
		v.watch.noteProgress()
		v.showStatus("waiting", "Waiting for "+mcp.UIInitialized)
	}
	v.hostContext = v.host.hostContext()
	sandbox := rawjson.Object{}.With("csp", v.resource.policy.Value()).With("permissions", v.resource.permissions.Value())
	v.answer(r, rawjson.Object{
		{Key: "protocolVersion", Value: rawjson.Quote(mcp.AppsVersion)},
		{Key: "hostInfo", Value: v.host.offer.Info},
		{Key: "hostCapabilities", Value: v.host.offer.Capabilities.Object().With("sandbox", sandbox.Value()).Value()},
		{Key: "hostContext", Value: v.hostContext.Value()},
	}.Value())
	v.host.applyDisplay()
}

func (v *view) listTools(r request) {
	tools := append([]rawjson.Value{}, v.host.options.Server.List(mcp.ListTools)...)
	tools = slices.DeleteFunc(tools, func(tool rawjson.Value) bool { return !mcp.ViewMayCall(tool) })
	v.answer(r, rawjson.Object{}.With("tools", rawjson.Marshal(tools)).Value())
}

// callTool refuses a tool that is not listed, since its visibility is not known.
func (v *view) callTool(r request) {
	name := r.params.Get("name").Text()
	tool := find(v.host.options.Server.List(mcp.ListTools), "name", name)
	switch {
	case !tool.Exists():
		v.refuse(r, capture.RefusedUnknownTool, "the server lists no tool %q", name)
	case !mcp.ViewMayCall(tool):
		v.refuse(r, capture.RefusedVisibility, `the visibility of tool %q lacks "app"`, name)
	default:
		v.forward(r, "name", "arguments")
	}
}

// forward passes a request to the server with only the named members of its params, and the view's own _meta.
// A server that ignores the case of keys could otherwise be given a "Name" other than the one that was checked.
func (v *view) forward(r request, members ...string) {
	if !v.mayCallServer() {
		return
	}
	params := rawjson.Object{}.With("_meta", withoutClientKeys(r.params.Get("_meta")))
	for _, member := range members {
		params = params.With(member, r.params.Get(member))
	}
	ctx, cancel := context.WithCancel(v.ctx)
	v.calls[r.id] = cancel
	v.host.spawn(func() {
		defer cancel()
		result, err := v.host.options.Server.Run(ctx, client.Request{Method: r.method, Params: params.Value()})
		v.host.locked(func() {
			delete(v.calls, r.id)
			if ctx.Err() == nil { // A cancelled request gets no response.
				v.send(responseTo(r, result, err))
			}
		})
	})
}

// withoutClientKeys leaves out the keys of _meta that the MCP client writes itself.
func withoutClientKeys(meta rawjson.Value) rawjson.Value {
	own := slices.DeleteFunc(meta.Object(), func(member rawjson.Member) bool {
		return member.Key == "progressToken" || strings.HasPrefix(member.Key, mcp.Prefix)
	})
	if len(own) == 0 {
		return ""
	}
	return own.Value()
}

func responseTo(r request, result rawjson.Value, err error) rawjson.Value {
	if err != nil {
		return mcp.ErrorResponse(r.id, errorForView(err))
	}
	return mcp.Result(r.id, result)
}

// errorForView keeps the text of a transport's failure from the view, since it may hold the server's address or log.
func errorForView(err error) rawjson.Value {
	if refusal, ok := errors.AsType[*client.Error](err); ok {
		return mcp.ErrorObject(refusal.Code, refusal.Message, refusal.Data)
	}
	return mcp.ErrorObject(mcp.CodeInternalError, "the server gave no result", "")
}
