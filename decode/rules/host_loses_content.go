package rules

import (
	"fmt"
	"strings"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/hosts"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/words"
)

var hostLosesContent = Rule{
	ID:       "host-loses-content",
	Severity: Note,
	When: "Some host does not give its model all of a valid result or description: structuredContent without " +
		"content, a resource_link, or more text than the host takes." + whenGraded,
	Fix:       "Put what the model needs in a short text block.",
	Link:      toolsSpec + "#tool-result",
	needsLoss: true,
	symptom:   true,
	start: stateless(check{
		toolList: func(m *decode.Message, report report) {
			for at, tool := range m.ListedTools() {
				reportLongDescription(m, tool, at, report)
			}
		},
		toolResult: func(m *decode.Message, report report) {
			tool, result, at := m.ToolResult()
			r := toolResult{m, tool, result, at, report}
			r.checkStructured()
			if !m.LoneText || m.TaskReport != nil {
				r.checkLinks()
			}
			r.checkSize()
		},
	}),
}

func reportLongDescription(m *decode.Message, tool rawjson.Value, at decode.Location, report report) {
	name := tool.Get("name").Text()
	size := len(tool.Get("description").Text())
	if losses := limitLosses(m, name, size, descriptionLimit); len(losses) > 0 {
		report(occurrence{
			at: at.To("description"), side: server, subject: "description", item: name, losses: losses,
			message: fmt.Sprintf("The description of the tool %s has %s.", clip(name), words.Size(size)),
			fix:     fmt.Sprintf("Keep it under %s.", words.Size(lowestLimit(losses, descriptionLimit))),
		})
	}
}

// toolResult is the final result of a call.
type toolResult struct {
	m      *decode.Message
	tool   string
	body   rawjson.Object
	at     decode.Location
	report report
}

// reportLoss reports a problem, which continues "The result of the tool NAME", if some host has a loss from it.
func (r toolResult) reportLoss(o occurrence, problem string) {
	if len(o.losses) > 0 {
		o.side = server
		o.item = r.tool
		o.message = fmt.Sprintf("The result of the tool %s %s.", clip(r.tool), problem)
		r.report(o)
	}
}

// lostWhere returns a loss of content for each host whose way with results meets a condition.
func (r toolResult) lostWhere(loses func(*hosts.Results) bool) (losses []Loss) {
	for _, host := range r.m.Conn.Catalog.Hosts().All() {
		if host.Results != nil && loses(host.Results) {
			losses = append(losses, Loss{host, hosts.ContentLost, host.Results.Source, r.tool})
		}
	}
	return losses
}

func (r toolResult) checkStructured() {
	structured := r.body.Get("structuredContent")
	switch {
	case structured.Kind() == rawjson.KindNull:
		r.reportLoss(occurrence{
			at: r.at.To("structuredContent"), subject: "null",
			losses: quirkLosses(r.m, r.tool, hosts.Quirk{Kind: hosts.StructuredNull}),
			fix:    "Leave the key out when it has no value.",
		}, "has structuredContent: null, which some hosts prefer to the text")
	case structured.Exists() && !r.body.Get("content").HasChildren():
		r.reportLoss(occurrence{
			at: r.at.To("structuredContent"), subject: "alone",
			losses: r.lostWhere(func(results *hosts.Results) bool { return !results.StructuredAlone }),
			fix:    "Also put the same JSON in a text block of content.",
		}, "has structuredContent, but no content")
	}
}

func (r toolResult) checkLinks() {
	for index, block := range r.body.Get("content").Children() {
		if block.Get("type").Text() != "resource_link" {
			continue
		}
		if uri := block.Get("uri").Text(); uri != "" && !r.mentions(uri) {
			r.reportLoss(occurrence{
				at: r.at.To("content", index), subject: "link",
				losses: r.lostWhere(func(results *hosts.Results) bool { return !results.ResourceLinks }),
				fix:    "Also name the URI in a text block.",
			}, "has a resource_link, whose URI is in none of its text blocks")
		}
		return // One link stands for all, so that the text is searched once.
	}
}

func (r toolResult) mentions(uri string) bool {
	for _, block := range r.body.Get("content").Items() {
		if strings.Contains(block.Get("text").Text(), uri) {
			return true
		}
	}
	return false
}

func (r toolResult) checkSize() {
	encoded := len(r.body.Get("content")) + len(r.body.Get("structuredContent"))
	losses := limitLosses(r.m, r.tool, encoded, resultLimit)
	if len(losses) == 0 {
		return
	}
	content := hosts.ReadResult(r.body)
	var cut []Loss
	size := 0
	for _, loss := range losses {
		if input, _ := loss.Host.ModelInputOf(content); input.CutAt > 0 || input.InFile {
			cut = append(cut, loss)
			size = max(size, len(input.Text)+len(input.Structured))
		}
	}
	if len(cut) > 0 {
		r.reportLoss(occurrence{
			at: r.at, subject: "size", losses: cut,
			fix: fmt.Sprintf("Keep a result under %s. Let the model ask for the rest in pages.",
				words.Size(lowestLimit(cut, resultLimit))),
		}, "has "+words.Size(size)+" for the model")
	}
}
