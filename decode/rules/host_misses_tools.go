package rules

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/hosts"
)

var hostMissesTools = Rule{
	ID:       "host-misses-tools",
	Severity: Note,
	When: "A list of tools is valid, but some host does not take all of it: it has a second page, more tools or a " +
		"longer name than the host takes, or two names that the host makes equal." + whenGraded,
	Fix:       "Keep within the limits that `mcparley hosts NAME` prints.",
	Link:      toolsSpec + "#listing-tools",
	needsLoss: true,
	symptom:   true,
	start: func() check {
		var w toolListWatch
		return check{toolList: w.observe}
	},
}

// toolListWatch follows the pages of the latest list of tools.
type toolListWatch struct {
	count          int
	byPortableName map[string]string
}

func (w *toolListWatch) observe(m *decode.Message, report report) {
	if m.Kind != decode.Result || m.From != server {
		return
	}
	if m.Call.Cursor == "" || w.byPortableName == nil || len(w.byPortableName) > maxComparedTools {
		*w = toolListWatch{byPortableName: map[string]string{}}
	}
	for at, tool := range m.ListedTools() {
		name := tool.Get("name").Text()
		if name == "" || w.byPortableName[hosts.PortableName(name, "")] == name {
			continue
		}
		w.count++
		for _, o := range []occurrence{laterPage(m, name), longName(m, name), w.collision(m, name), w.surplus(m, name)} {
			if len(o.losses) > 0 {
				o.at = at.To("name")
				o.side = server
				o.item = name
				report(o)
			}
		}
	}
}

func laterPage(m *decode.Message, name string) occurrence {
	if m.Call.Cursor == "" {
		return occurrence{}
	}
	// A host that asked for this page reads it, whatever its profile says.
	losses := slices.DeleteFunc(quirkLosses(m, name, hosts.Quirk{Kind: hosts.SecondPage}), func(loss Loss) bool {
		return loss.Host == RecordedHost(m.Conn) && isRealHost(m.Conn)
	})
	return occurrence{
		subject: "page", losses: losses,
		message: fmt.Sprintf("The tool %s is not on the first page of the list.", quote(name)),
		fix:     "Return all the tools in one page, without nextCursor.",
	}
}

// longName covers the limits below that of the rule tool-name.
func longName(m *decode.Message, name string) occurrence {
	length := utf8.RuneCountInString(name)
	losses := limitLosses(m, name, length, toolNameLimit)
	if len(losses) == 0 || nameProblem(name) != "" {
		return occurrence{}
	}
	return occurrence{
		subject: "name", losses: losses,
		message: fmt.Sprintf("The name of the tool %s has %d characters.", quote(name), length),
		fix: fmt.Sprintf("Shorten it to well under %d. A host adds the server's name to it.",
			lowestLimit(losses, toolNameLimit)),
	}
}

func (w *toolListWatch) collision(m *decode.Message, name string) occurrence {
	portable := hosts.PortableName(name, "")
	earlier, collides := w.byPortableName[portable]
	if !collides {
		w.byPortableName[strings.Clone(portable)] = strings.Clone(name)
		return occurrence{}
	}
	return occurrence{
		subject: "collision",
		losses:  quirkLosses(m, name, hosts.Quirk{Kind: hosts.NameCollision, Names: [2]string{earlier, name}}),
		message: fmt.Sprintf("Some hosts rename the tools %s and %s to %s, and keep only one of them.",
			quote(earlier), quote(name), quote(portable)),
		fix: "Let the names differ in a letter or a digit.",
	}
}

func (w *toolListWatch) surplus(m *decode.Message, name string) occurrence {
	losses := limitLosses(m, name, w.count, toolsLimit)
	if len(losses) == 0 {
		return occurrence{}
	}
	return occurrence{
		subject: "count", losses: losses,
		message: fmt.Sprintf("Some hosts take only %d tools, from all servers together. The tool %s is past that.",
			lowestLimit(losses, toolsLimit), quote(name)),
		fix: "List fewer tools, or give the server an option that picks some of them.",
	}
}

func lowestLimit(losses []Loss, limitOf limitChoice) int {
	lowest := slices.MinFunc(losses, func(a, b Loss) int { return limitOf(a.Host).Max - limitOf(b.Host).Max })
	return limitOf(lowest.Host).Max
}
