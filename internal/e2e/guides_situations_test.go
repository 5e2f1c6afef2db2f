//go:build unix

package e2e

import (
	"cmp"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/testkit/authtest"
)

// situation is what the reader of a guide has before they start.
type situation struct {
	server weather
	// edits gives the server another fault, from the first command that starts with the key.
	edits   map[string]weather
	prepare func(*learner)
	// meanwhile is what the reader does while a command stays open.
	meanwhile func(*terminal)
	// afterwards looks at what the commands left behind.
	afterwards func(*learner)
}

var situations = map[string]situation{
	"getting-started.md": {
		server:  returnsString,
		prepare: hasWeatherInCursor,
	},
	"app-is-blank.md": {
		server:     viewLoadsFromCDN,
		edits:      map[string]weather{"mcparley app": viewReadsNothing},
		afterwards: func(l *learner) { l.sees(l.read("chart.png"), "PNG") },
	},
	"host-shows-no-tools.md": {
		server: listsNullRequired,
		edits:  map[string]weather{"mcparley check --all": noFault},
		prepare: func(l *learner) {
			l.write(".cursor/mcp.json",
				`{"mcpServers": {"weather": {"command": "node", "args": ["server.js"]}, "search": {"command": "search-mcp"}}}`)
		},
	},
	"connection-closes.md": {
		server:  needsToken,
		edits:   map[string]weather{"mcparley check -- ": printsBanner},
		prepare: func(l *learner) { l.env = append(l.env, "WEATHER_TOKEN=only-in-the-shell") },
	},
	"sign-in-fails.md": {prepare: hasProtectedServers},
	"test-without-an-extension.md": {
		server: assumesApps,
		edits:  map[string]weather{"mcparley call": noFault},
	},
	"ci.md": {
		server:  renamesField,
		prepare: hasSavedCalls,
		afterwards: func(l *learner) {
			l.sees(l.read("mcp.sarif"), `"ruleId": "saved-call-failed"`, `"uri": "mcp.jsonl"`)
			l.sees(l.read("mcp.xml"), "<failure", "/structuredContent/high")
		},
	},
	"send-a-bug-report.md": {
		server: returnsString,
		prepare: func(l *learner) {
			l.runs(step{command: "mcparley call forecast city=Lisbon -- node server.js", shown: "…", status: 1})
		},
		afterwards: func(l *learner) { l.sees(l.read("bug.html"), "Save the capture") },
	},
	"mock-a-server.md":         {server: noFault, prepare: hasSavedCalls},
	"describe-an-extension.md": {server: advertisesTables},
	"record-a-host.md": {
		server:     noFault,
		prepare:    hasWeatherInCursor,
		afterwards: func(l *learner) { l.usesServerInHost("mcp.json") },
	},
	"read-a-log.md": {prepare: func(l *learner) { l.write("mcp-server-weather.log", desktopLog) }},
	"write-a-server.md": {
		prepare: func(l *learner) { l.write("src/server.js", string(noFault)) },
		meanwhile: func(term *terminal) {
			term.shows("2 of 2 saved calls passed")
			term.write("src/server.js", string(renamesField))
		},
	},
	"what-changed.md": {
		server: noFault,
		edits:  map[string]weather{"mcparley replay": renamesField},
	},
	"call-from-a-script.md": {server: noFault},
}

const desktopLog = `2026-09-14T08:00:00.000Z [weather] [info] Initializing server...
2026-09-14T08:00:00.060Z [weather] [info] Message from client: {"jsonrpc":"2.0","id":0,"method":"initialize",` +
	`"params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"claude-ai","version":"0.1.0"}}}
Error: Cannot find module '/server.js'
2026-09-14T08:00:00.120Z [weather] [info] Server transport closed
2026-09-14T08:00:00.121Z [weather] [info] Server transport closed unexpectedly
`

func hasWeatherInCursor(l *learner) {
	l.write(".cursor/mcp.json", `{"mcpServers": {"weather": {"command": "node", "args": ["server.js"]}}}`)
}

// hasSavedCalls gives the reader the file from the guide that introduces it.
func hasSavedCalls(l *learner) {
	l.write("calls.yaml", readGuide(l.T, guidePages(l.T)["write-a-server.md"]).files["calls.yaml"])
}

// hasProtectedServers starts one server whose metadata gives its address behind a gateway, and one that works.
func hasProtectedServers(l *learner) {
	issuer := authtest.NewIssuer(l)
	behindGateway := authtest.Protect(l, issuer)
	behindGateway.Change(func(p *authtest.Policy) { p.Resource = "http://weather.internal/mcp" })
	l.local["https://mcp.example.com/mcp"] = behindGateway.URL
	l.local["https://api.example.com/mcp"] = authtest.Protect(l, issuer).URL
	l.local["--client-id ci"] = "--client-id " + authtest.ClientID
	l.env = append(l.env, "MCPARLEY_CLIENT_SECRET="+authtest.ClientSecret)
}

// usesServerInHost starts a config's entry "weather" and lists its tools, as a host whose mimeTypes is wrong.
func (l *learner) usesServerInHost(config string) {
	entry := rawjson.Value(l.read(config)).Get("mcpServers", "weather")
	cmd := l.command(entry.Get("args").Texts()...)
	cmd.Path = entry.Get("command").Text()
	capabilities := &sdk.ClientCapabilities{}
	capabilities.AddExtension(mcp.UI, map[string]any{"mimeTypes": []string{"text/html"}})
	host := sdk.NewClient(&sdk.Implementation{Name: "host", Version: "1"}, &sdk.ClientOptions{Capabilities: capabilities})
	session, err := host.Connect(l.Context(), &sdk.CommandTransport{Command: cmd}, nil)
	if err != nil {
		l.Fatal(err)
	}
	_, err = session.ListTools(l.Context(), nil)
	if err := cmp.Or(err, session.Close()); err != nil {
		l.Fatal(err)
	}
}
