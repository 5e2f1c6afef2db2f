package session

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/kballard/go-shellquote"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/internal/lib/words"
)

// Examined counts what the findings cover. Its JSON is public.
type Examined struct {
	Tools    int `json:"tools"`               // that were listed
	Views    int `json:"views"`               // that were read
	Calls    int `json:"calls"`               // of tools, that came to a result
	ViewsRun int `json:"views_run,omitempty"` // in a browser, until they settled or were cut off

	UnreadViews int    `json:"-"`
	ToolToRun   string `json:"-"` // a tool whose view was read and not run
}

func (e Examined) String() string {
	text := fmt.Sprintf("Checked %s, %s and %s.",
		words.Count(e.Tools, "tool"), words.Count(e.Views, "view"), words.Count(e.Calls, "call"))
	if e.ViewsRun > 0 {
		text += fmt.Sprintf(" Ran %s in a browser.", words.Count(e.ViewsRun, "view"))
	}
	return text
}

// Gaps says in sentences what the findings do not cover.
func (e Examined) Gaps() []string {
	gaps := []string{}
	if e.Tools > 0 && e.Calls == 0 && e.ViewsRun == 0 {
		gaps = append(gaps, "No tool's result was checked. To check one: mcparley call TOOL key=value TARGET")
	}
	if e.UnreadViews > 0 {
		unread := words.Count(e.UnreadViews, "view")
		gaps = append(gaps, unread+" not read. To read them all: mcparley check --with ui TARGET")
	}
	command := "mcparley app " + shellquote.Join(cmp.Or(e.ToolToRun, "TOOL")) + " TARGET"
	if e.Views > 0 && e.ViewsRun == 0 {
		gaps = append(gaps, "The views were not run: "+command)
	} else if e.Views > e.ViewsRun {
		gaps = append(gaps, words.Count(e.Views-e.ViewsRun, "view")+" not run: "+command)
	}
	return gaps
}

// add counts another server's too.
func (e *Examined) add(other Examined) {
	e.Tools += other.Tools
	e.Views += other.Views
	e.Calls += other.Calls
	e.ViewsRun += other.ViewsRun
	e.UnreadViews += other.UnreadViews
	e.ToolToRun = cmp.Or(e.ToolToRun, other.ToolToRun)
}

func examine(connections []*decode.Connection) Examined {
	var e Examined
	tools := map[string]bool{}
	listedViews := map[string]bool{}
	readViews := map[string]bool{}
	for _, c := range connections {
		for name := range c.Tools {
			tools[name] = true
		}
		for uri := range c.Views {
			listedViews[uri] = true
		}
		maps.Copy(readViews, c.Examined.Views)
		e.Calls += c.Examined.Calls
	}
	maps.DeleteFunc(listedViews, func(uri string, _ bool) bool { return readViews[uri] })
	e.Tools = len(tools)
	e.Views = len(readViews)
	e.UnreadViews = len(listedViews)
	ran := viewsRun(connections)
	e.ViewsRun = len(ran)
	e.ToolToRun = firstToolWith(connections, func(view string) bool { return readViews[view] && !ran[view] })
	return e
}

// viewsRun leaves out a run that the user closed before the view had its time to start.
func viewsRun(connections []*decode.Connection) map[string]bool {
	ran := map[string]bool{}
	for _, c := range connections {
		for _, run := range c.Runs {
			if run.Settled != nil || run.End != nil && run.End.What.IsCutOff() {
				ran[run.URI] = true
			}
		}
	}
	return ran
}

// firstToolWith returns the first name, in the alphabet, of a tool whose view is wanted.
func firstToolWith(connections []*decode.Connection, isWanted func(view string) bool) (first string) {
	for _, c := range connections {
		for name, tool := range c.Tools {
			if isWanted(tool.View) && (first == "" || name < first) {
				first = name
			}
		}
	}
	return first
}

// whyUnjudged says why a lack of findings would prove nothing, or returns "".
func whyUnjudged(in *input, findings []rules.Finding) string {
	connections := in.decoder.Connections
	// A host's recording or log has done its job if it shows why the host got nowhere.
	showsCause := slices.ContainsFunc(findings, func(f rules.Finding) bool { return f.Severity > rules.Note })
	if showsCause && len(connections) > 0 && !connections[len(connections)-1].ClientIsOurs() {
		return ""
	}
	if in.messages == 0 {
		return "there is no JSON-RPC message"
	}
	if in.bodies == 0 {
		return "no message has its body; to get them, record with mcparley proxy"
	}
	last := connections[len(connections)-1]
	if list := last.Examined.RefusedList; list != nil && !list.Recovered() && last.ClientIsOurs() {
		return "the server refused " + list.Method
	}
	if last.ClientIsOurs() && last.Protocol.AnsweredUnknownVersion() {
		return "the server answered initialize with a protocol version that mcparley does not know"
	}
	for _, c := range connections {
		if c.Examined.Results > 0 {
			return ""
		}
	}
	return "no request got a result from the server"
}
