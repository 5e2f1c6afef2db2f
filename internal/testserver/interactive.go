package testserver

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
)

// The Interactive server completes any argument, takes subscriptions, and has these tools as well.
// The first four ask in either era, and return the client's answer as JSON text.
//
//	ask      a form: name (required), age (default 30), colour (default "green")
//	visit    the URL VisitURL
//	sample   a model's answer
//	folders  the roots
//	count    reports progress three times, and logs "counted" at the level info
//	picture  returns Picture as image/png
//	route    mirrors its argument region into a header, and returns it
//	grow     adds the tool "grown"
//	touch    announces that the resource View has changed
//	build    see tasks.go
const (
	VisitURL = "https://example.com/connect"
	Picture  = "\x89PNG\r\n\x1a\n"
)

var form = &mcp.ElicitParams{Mode: "form", Message: "Who are you?", RequestedSchema: json.RawMessage(`{"type":"object","properties":{` +
	`"name":{"type":"string"},"age":{"type":"integer","default":30},"colour":{"type":"string","enum":["red","green"],"default":"green"}},` +
	`"required":["name"]}`)}

func offerInteraction(options *mcp.ServerOptions) {
	options.Capabilities.AddExtension(protocol.Tasks, nil)
	options.Capabilities.Logging = &mcp.LoggingCapabilities{} //nolint:staticcheck // Servers still log.
	options.SubscribeHandler = func(context.Context, *mcp.SubscribeRequest) error { return nil }
	options.UnsubscribeHandler = func(context.Context, *mcp.UnsubscribeRequest) error { return nil }
	options.CompletionHandler = func(_ context.Context, request *mcp.CompleteRequest) (*mcp.CompleteResult, error) {
		ref, typed := request.Params.Ref, request.Params.Argument.Value
		return &mcp.CompleteResult{Completion: mcp.CompletionResultDetails{Values: []string{typed + " for " + ref.Name + ref.URI}}}, nil
	}
}

func say(text string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}
}

func addPlain(server *mcp.Server, name string, handler mcp.ToolHandler) {
	server.AddTool(&mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`)}, handler)
}

//nolint:staticcheck // Sampling, roots and logging are deprecated, but servers still use them.
func addInteraction(server *mcp.Server) {
	for name, question := range map[string]mcp.InputRequest{
		"ask":     form,
		"visit":   &mcp.ElicitParams{Mode: "url", Message: "Connect your account.", URL: VisitURL, ElicitationID: "visit"},
		"sample":  &mcp.CreateMessageParams{MaxTokens: 10, Messages: []*mcp.SamplingMessage{{Role: "user", Content: &mcp.TextContent{Text: "Say hello."}}}},
		"folders": &mcp.ListRootsParams{},
	} {
		addPlain(server, name, func(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			if answer := request.Params.InputResponses[name]; answer != nil && request.Params.RequestState == "asked" {
				return say(string(rawjson.Marshal(answer))), nil
			}
			return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{name: question}, RequestState: "asked"}, nil
		})
	}
	addPlain(server, "count", func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		for i, word := range strings.Fields("one two three") {
			if token := request.Params.GetProgressToken(); token != nil {
				_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: float64(i + 1), Total: 3, Message: word})
			}
		}
		return say("3"), request.Session.Log(ctx, &mcp.LoggingMessageParams{Level: "info", Data: "counted"})
	})
	addPlain(server, "picture", func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.ImageContent{MIMEType: "image/png", Data: []byte(Picture)}}}, nil
	})
	server.AddTool(&mcp.Tool{Name: "route", InputSchema: json.RawMessage(`{"type":"object","properties":{"region":{"type":"string","x-mcp-header":"Region"}}}`)},
		func(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return say(rawjson.Value(request.Params.Arguments).Get("region").Text()), nil
		})
	addPlain(server, "grow", func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		addPlain(server, "grown", func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) { return say("new"), nil })
		return say("grew"), nil
	})
	addPlain(server, "touch", func(ctx context.Context, _ *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return say("touched"), server.ResourceUpdated(ctx, &mcp.ResourceUpdatedNotificationParams{URI: View})
	})
}
