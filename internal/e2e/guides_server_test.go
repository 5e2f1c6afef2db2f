package e2e

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// weather is the manual's server, on the Go SDK. Its value names its fault.
type weather string

const (
	noFault           weather = "none"
	printsBanner      weather = "prints a banner on stdout"
	needsToken        weather = "exits without WEATHER_TOKEN"
	listsNullRequired weather = "lists a schema whose required is null"
	returnsString     weather = "returns a string where its schema has a number"
	renamesField      weather = "renames a field of its result"
	assumesApps       weather = "fails for a client without Apps"
	viewLoadsFromCDN  weather = "has a view that loads an undeclared script"
	viewReadsNothing  weather = "has a view that throws"
	advertisesTables  weather = "advertises an extension with a wrong setting"
)

// weatherMain serves and exits if this test binary was started through a link named node.
// The manual starts its server as "node FILE", and here FILE holds the fault.
func weatherMain() {
	if filepath.Base(os.Args[0]) != "node" {
		return
	}
	if err := serveWeather(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		syscall.Exit(1)
	}
	syscall.Exit(0) // Under the race detector, os.Exit sleeps for a second.
}

func serveWeather(file string) error {
	fault, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	w := weather(fault)
	if w == needsToken && os.Getenv("WEATHER_TOKEN") == "" {
		return errors.New("WEATHER_TOKEN is not set")
	}
	if w == printsBanner {
		fmt.Println("Weather server started")
	}
	return w.server().Run(context.Background(), &sdk.StdioTransport{})
}

func (w weather) server() *sdk.Server {
	const (
		view = "ui://weather/chart"
		city = rawjson.Value(`{"type":"object","properties":{"city":{"type":"string"},"days":{"type":"integer"}}}`)
	)
	capabilities := &sdk.ServerCapabilities{}
	capabilities.AddExtension(mcp.UI, nil)
	if w == advertisesTables {
		capabilities.AddExtension("com.example/tables", map[string]any{"maxRows": "1000"})
	}
	server := sdk.NewServer(&sdk.Implementation{Name: "weather", Version: "1.0"},
		&sdk.ServerOptions{Capabilities: capabilities})
	forecast := &sdk.Tool{
		Name: "forecast", Description: "Today's weather in a city.", InputSchema: city,
		OutputSchema: rawjson.Value(`{"type":"object","properties":{"high":{"type":"number"}}}`),
		Annotations:  &sdk.ToolAnnotations{ReadOnlyHint: true},
	}
	if w == listsNullRequired {
		forecast.InputSchema = rawjson.Value(`{"type":"object","properties":{},"required":null}`)
	}
	server.AddTool(forecast, w.forecast)
	server.AddTool(&sdk.Tool{
		Name: "chart", Description: "The week's highs.", InputSchema: city,
		Meta: sdk.Meta{"ui": map[string]string{"resourceUri": view}},
	}, w.chart)
	server.AddResource(&sdk.Resource{Name: "chart", URI: view, MIMEType: mcp.AppMIME}, w.view)
	return server
}

func (w weather) forecast(_ context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	city := rawjson.Value(request.Params.Arguments).Get("city").Text()
	if city == "Atlantis" {
		return &sdk.CallToolResult{IsError: true, Content: textContent("No such city: Atlantis")}, nil
	}
	data := rawjson.Value(`{"high":21}`)
	switch w {
	case returnsString:
		fmt.Fprintln(os.Stderr, "GET /forecast?api_key=k3y0fTheWeather")
		data = `{"high":"21"}`
	case renamesField:
		data = `{"max":21}`
	}
	return &sdk.CallToolResult{Content: textContent(city + ": sunny, 21 °C"), StructuredContent: data}, nil
}

func (w weather) chart(_ context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	if w == assumesApps && request.ClientCapabilities().Extensions[mcp.UI] == nil {
		return nil, &jsonrpc.Error{Code: mcp.CodeInternalError, Message: "Cannot read mimeTypes of undefined"}
	}
	return &sdk.CallToolResult{Content: textContent("Highs: 21, 23, 19"), StructuredContent: rawjson.Value(`{}`)}, nil
}

func (w weather) view(_ context.Context, request *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
	body := "<script>" + healthyView + "</script>"
	switch w {
	case viewLoadsFromCDN:
		body = `<script src="https://cdn.example.com/chart.js"></script>` + body
	case viewReadsNothing:
		body = "<script>" + throwingView + "</script>"
	}
	return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{
		{URI: request.Params.URI, MIMEType: mcp.AppMIME, Text: "<!doctype html><html><body>" + body + "</body></html>"},
	}}, nil
}

func textContent(text string) []sdk.Content { return []sdk.Content{&sdk.TextContent{Text: text}} }
