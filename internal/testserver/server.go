// Package testserver offers tests an independent peer: the official Go SDK's server, on stdio or loopback HTTP.
//
// Its tools are add (a, b), chart (which has a view), ping (which pings the client), roots (which asks for them),
// pause (which drops its HTTP stream before answering) and hang (which reports progress once, and waits to be cancelled).
package testserver

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcparley/mcparley/internal/protocol"
)

// Mode changes how the server behaves. With none, it speaks both eras.
type Mode string

// The modes.
const (
	LegacyOnly  Mode = "legacy-only"
	ModernOnly  Mode = "modern-only"
	Interactive Mode = "interactive" // adds what interactive.go lists

	// For stdio.
	DieOnProbe  Mode = "die-on-probe"
	IgnoreProbe Mode = "ignore-probe"
	SlowStart   Mode = "slow-start" // longer than a client waits for its probe
	Noisy       Mode = "noisy"      // prints a banner on stdout

	// For HTTP, which is otherwise stateless and answers in SSE.
	Stateful    Mode = "stateful" // legacy sessions, with streams that can be resumed
	JSONReplies Mode = "json-replies"
	OldSSE      Mode = "http+sse" // the transport of 2024-11-05
)

// What the server offers.
const (
	Name   = "testserver"
	Vendor = "com.example/table" // advertised beside ui, as {"maxRows":1000}
	View   = "ui://testserver/chart"
)

// pageSize makes the list of tools run to several pages.
const pageSize = 2

// New returns the server.
func New(modes ...Mode) *mcp.Server {
	options := &mcp.ServerOptions{PageSize: pageSize, Capabilities: &mcp.ServerCapabilities{}}
	options.Capabilities.AddExtension(protocol.UI, nil)
	options.Capabilities.AddExtension(Vendor, map[string]any{"maxRows": 1000})
	switch {
	case slices.Contains(modes, ModernOnly):
		options.SupportedProtocolVersions = protocol.Versions[:1]
	case slices.Contains(modes, LegacyOnly), slices.Contains(modes, DieOnProbe), slices.Contains(modes, IgnoreProbe):
		options.SupportedProtocolVersions = protocol.Versions[1:]
	}
	interactive := slices.Contains(modes, Interactive)
	if interactive {
		offerInteraction(options)
	}
	server := mcp.NewServer(&mcp.Implementation{Name: Name, Version: "1.0"}, options)
	addTools(server)
	if interactive {
		addInteraction(server)
		addTasks(server)
	}
	server.AddResource(&mcp.Resource{Name: "chart", URI: View, MIMEType: protocol.AppMIME}, contents(protocol.AppMIME, "<!doctype html><p>chart</p>"))
	server.AddResourceTemplate(&mcp.ResourceTemplate{Name: "note", URITemplate: "note://{name}"}, contents("text/plain", "a note"))
	server.AddPrompt(&mcp.Prompt{Name: "greet"}, func(context.Context, *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{{Role: "user", Content: &mcp.TextContent{Text: "hello"}}}}, nil
	})
	return server
}

func contents(mimeType, text string) mcp.ResourceHandler {
	return func(_ context.Context, request *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: request.Params.URI, MIMEType: mimeType, Text: text}}}, nil
	}
}

type operands struct {
	A int `json:"a,omitempty"`
	B int `json:"b,omitempty"`
}

func addTools(server *mcp.Server) {
	add := func(tool mcp.Tool, run func(context.Context, *mcp.CallToolRequest, operands) (string, error)) {
		mcp.AddTool(server, &tool, func(ctx context.Context, request *mcp.CallToolRequest, in operands) (*mcp.CallToolResult, any, error) {
			text, err := run(ctx, request, in)
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, err
		})
	}
	add(mcp.Tool{Name: "add"}, func(_ context.Context, _ *mcp.CallToolRequest, in operands) (string, error) {
		return strconv.Itoa(in.A + in.B), nil
	})
	add(mcp.Tool{Name: "chart", Meta: mcp.Meta{"ui": map[string]string{"resourceUri": View}}},
		func(context.Context, *mcp.CallToolRequest, operands) (string, error) { return "chart as a table", nil })
	add(mcp.Tool{Name: "ping"}, func(ctx context.Context, request *mcp.CallToolRequest, _ operands) (string, error) {
		return "pong", request.Session.Ping(ctx, nil)
	})
	add(mcp.Tool{Name: "roots"}, func(ctx context.Context, request *mcp.CallToolRequest, _ operands) (string, error) {
		_, err := request.Session.ListRoots(ctx, nil) //nolint:staticcheck // Legacy servers still ask.
		return "listed", err
	})
	add(mcp.Tool{Name: "pause"}, func(_ context.Context, request *mcp.CallToolRequest, _ operands) (string, error) {
		if request.Extra != nil && request.Extra.CloseSSEStream != nil {
			request.Extra.CloseSSEStream(mcp.CloseSSEStreamArgs{RetryAfter: 50 * time.Millisecond})
		}
		return "resumed", nil
	})
	add(mcp.Tool{Name: "hang"}, func(ctx context.Context, request *mcp.CallToolRequest, _ operands) (string, error) {
		if token := request.Params.GetProgressToken(); token != nil {
			_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token})
		}
		<-ctx.Done()
		return "", ctx.Err()
	})
}
