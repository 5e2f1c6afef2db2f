package demo

import (
	_ "embed"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// This file holds each of the server's faults, with its fix.

var (
	//go:embed chart.html
	chartHTML string
	//go:embed chart.js
	chartScript string
)

// tasksID is the identifier that the server advertises for Tasks, and looks for in a request.
func (w *weather) tasksID() string {
	if w.fixed[MisspeltExtension] {
		return mcp.Tasks
	}
	return mcp.Prefix + "task"
}

// forecast has to fit forecastOutput.
func (w *weather) forecast() reply {
	high := rawjson.Value(`"21.5 °C"`)
	if w.fixed[WrongOutput] {
		high = `21.5`
	}
	return structuredResult(`{"sky":"sunny","high":` + high + `}`)
}

// chartDocument declares no CSP. Its fix puts the script inline, so that the view runs with no network.
func (w *weather) chartDocument() string {
	if w.fixed[BlockedScript] {
		return strings.Replace(chartHTML, `<script src="https://cdn.example.com/chart.js">`, "<script>\n"+chartScript, 1)
	}
	return chartHTML
}
