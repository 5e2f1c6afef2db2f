package rules

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/hosts"
)

const (
	maxToolName         = 128
	maxPortableToolName = 64
)

var toolName = Rule{
	ID:       "tool-name",
	Severity: Note,
	When: "A tool's name has characters other than letters, digits, _ and -, or more than 64 of them. " +
		"The specification allows dots too, and up to 128, but hosts rename or drop such tools. " +
		"An empty name is a warning.",
	Fix:  "Use at most 64 letters, digits, _ and -. Put the name for people in title.",
	Link: toolsSpec + "#tool-names",
	start: stateless(check{toolList: func(m *decode.Message, report report) {
		for at, tool := range m.ListedTools() {
			name := tool.Get("name")
			problem := nameProblem(name.Text())
			if problem == "" || !name.IsString() {
				continue
			}
			o := occurrence{at: at.To("name"), side: server, subject: problem, item: name.Text()}
			o.message = fmt.Sprintf("The name of the tool %s %s.", quote(name.Text()), problem)
			o.losses = limitLosses(m, name.Text(), utf8.RuneCountInString(name.Text()), toolNameLimit)
			if hosts.PortableName(name.Text(), "") != name.Text() {
				o.losses = append(o.losses, quirkLosses(m, name.Text(), hosts.Quirk{Kind: hosts.NameCharacters})...)
			}
			if name.Text() == "" {
				o.severity = Warning
			}
			report(o)
		}
	}}),
}

func nameProblem(name string) string {
	switch {
	case name == "":
		return "is empty, so a model cannot call it"
	case hosts.PortableName(name, ".") != name:
		return "has a character that the specification advises against. Hosts rename or drop such a tool"
	case len(name) > maxToolName:
		return "is longer than the 128 characters that the specification advises. Hosts shorten or drop such a tool"
	case len(name) > maxPortableToolName:
		return "is longer than 64 characters. That is valid, but some hosts shorten or drop such a tool"
	case strings.Contains(name, "."):
		return "has a dot. That is valid, but some hosts rename or refuse such a tool"
	}
	return ""
}
