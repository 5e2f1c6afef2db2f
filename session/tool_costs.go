package session

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/content"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// ToolCost is a tool's calls, with an estimate of the tokens that it takes in a model's context.
type ToolCost struct {
	ToolSummary
	DefinitionTokens int // 0 if the latest list lacks the tool
	ResultTokens     int // of the result with the most bytes
}

// ToolCosts covers the called tools that it is given, and the others of the latest list, in the order of their names.
// It reads the file.
func (s *Session) ToolCosts(called []ToolSummary) []ToolCost {
	definitions := make([]map[string]rawjson.Value, len(s.Servers))
	for server := range s.Servers {
		definitions[server] = toolLists{s, server}.latestTools()
	}
	costs := []ToolCost{}
	for _, tool := range called {
		cost := ToolCost{ToolSummary: tool, DefinitionTokens: definitionTokens(definitions[tool.Server][tool.Name])}
		if call, err := s.Call(tool.largest); err == nil && call.Result.Exists() {
			cost.ResultTokens = resultTokens(call.Result)
		}
		costs = append(costs, cost)
		delete(definitions[tool.Server], tool.Name)
	}
	for server, uncalled := range definitions {
		for name, definition := range uncalled {
			tool := ToolSummary{Name: name, Server: server}
			costs = append(costs, ToolCost{ToolSummary: tool, DefinitionTokens: definitionTokens(definition)})
		}
	}
	slices.SortFunc(costs, func(a, b ToolCost) int { return compareTools(a.ToolSummary, b.ToolSummary) })
	return costs
}

// toolLists finds the tools/list results of one of a session's servers.
type toolLists struct {
	session *Session
	server  int
}

// latestTools reads the pages of the latest tools/list, from its last to its first.
func (lists toolLists) latestTools() map[string]rawjson.Value {
	s := lists.session
	definitions := map[string]rawjson.Value{}
	for index := lists.previousToolList(s.State().Rows); index >= 0; index = lists.previousToolList(index) {
		row := s.Row(index)
		request, requestErr := s.Message(row.Parts[0])
		reply, replyErr := s.Message(row.Last())
		if requestErr != nil || replyErr != nil {
			break
		}
		for _, tool := range reply.Body.Get("tools").Items() {
			definitions[tool.Get("name").Text()] = tool
		}
		if request.Body.Get("cursor").Text() == "" {
			break
		}
	}
	return definitions
}

// previousToolList returns the last row before another in which tools were listed, or -1.
func (lists toolLists) previousToolList(before int) int {
	for index := before - 1; index >= 0; index-- {
		if lists.isToolList(index) {
			return index
		}
	}
	return -1
}

// isToolList holds the lock for one row only, since drawing needs it too.
func (lists toolLists) isToolList(index int) bool {
	lists.session.mu.Lock()
	defer lists.session.mu.Unlock()
	x := &lists.session.index
	if index >= x.rows.len {
		return false
	}
	row := x.rows.at(index)
	isList := row.kind == decode.Request && row.status == OK && x.strings.text(row.method) == mcp.ListTools
	return isList && x.connectionOf(row).server == lists.server
}

// definitionTokens counts the members that hosts pass to a model.
func definitionTokens(definition rawjson.Value) int {
	name := definition.Get("name").Text()
	return estimateTokens(name + definition.Get("description").Text() + string(definition.Get("inputSchema").Compact()))
}

// resultTokens counts the text, or without any the structured content. What an image costs depends on the model.
func resultTokens(result rawjson.Value) int {
	var text strings.Builder
	for _, block := range content.Blocks(result) {
		if block.Kind == content.Text || block.Kind == content.Link {
			text.WriteString(block.Text + block.URI)
		}
	}
	return estimateTokens(cmp.Or(text.String(), string(result.Get("structuredContent").Compact())))
}

// estimateTokens takes four ASCII characters for a token, and any other character for one.
// See docs/reference/inspector.md.
func estimateTokens(text string) int {
	const asciiPerToken = 4
	ascii := 0
	others := 0
	for _, r := range text {
		if r < utf8.RuneSelf {
			ascii++
		} else {
			others++
		}
	}
	return (ascii+asciiPerToken-1)/asciiPerToken + others
}
