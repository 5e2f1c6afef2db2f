package rules

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/words"
)

var envWithheld = Rule{
	ID:       "env-withheld",
	Severity: Error,
	When: "mcparley started the server in the environment of a host (--host), and the server exited or a request " +
		"failed. It is an error if the server's words name a variable that the host withholds. " +
		"After an exit, it is a warning if only the server's command names one, and a note if nothing does.",
	Fix:             "Set the variable under env in the server's entry in the host's config.",
	Link:            spec + "basic/transports/stdio",
	OnlyFailure:     true,
	explainsFailure: true,
	start:           func() check { return check{message: new(withheldVariables).observe} },
}

// withheldVariables is what a connection's host event says.
type withheldVariables struct {
	host     capture.HostPayload
	hostName string
}

func (w *withheldVariables) observe(m *decode.Message, report report) {
	if m.Record.Event == capture.ActAsHost {
		_ = json.Unmarshal([]byte(m.Record.Msg), &w.host) // An event that cannot be read names no variable.
		w.hostName = clip(w.host.ID)
		if host := m.Conn.Catalog.Hosts().Find(w.host.ID); host != nil {
			w.hostName = host.Name()
		}
	}
	if len(w.host.Withheld) == 0 {
		return
	}
	if m.Record.Event == capture.Exit && m.Conn.Ending.Location == m.Location {
		w.judgeExit(m.Conn, report)
	} else if m.From == server && m.IsResponse() && m.Call != nil {
		w.judgeResponse(m, report)
	}
}

func (w *withheldVariables) judgeExit(c *decode.Connection, report report) {
	failed := c.Ending.Failed() || c.Ending.By == server
	if !failed || onlyAfterTheClient(c, 0) {
		return
	}
	o := occurrence{at: c.Ending.Location, side: server}
	for _, line := range slices.Backward(lastStderr(c, 0)) {
		if name := w.namedIn(line); name != "" {
			o.disproves = true
			report(w.blame(o, name, fmt.Sprintf("The server %s, and its stderr says %s.", howItEnded(c.Ending), quote(line))))
			return
		}
	}
	if c.Protocol.Discover != nil && !c.Agreed { // The next connection shows whether server/discover is the cause.
		return
	}
	if len(w.host.InCommand) > 0 {
		o.severity = Warning
		report(w.blame(o, w.host.InCommand[0], "The server's command names it, and the server "+howItEnded(c.Ending)+"."))
		return
	}
	o.severity = Note
	o.subject = w.host.ID
	o.message = fmt.Sprintf("The server failed in the environment of %s, which withholds %s from it, such as %s. "+
		"The server's stderr names none of them.",
		w.hostName, words.Count(len(w.host.Withheld), "variable"), words.List(w.likeliest()))
	o.fix = "Run the server again without --host. If it works then, find the variable that it needs, " +
		"and set that under env in the server's entry in the host's config."
	report(o)
}

func (w *withheldVariables) judgeResponse(m *decode.Message, report report) {
	o := occurrence{at: m.Location, side: server}
	text := ""
	if _, result, _ := m.ToolResult(); result.Get("isError").IsTrue() {
		text = errorText(result)
	} else if m.Kind == decode.Error {
		text = m.Call.Reply.Text
	}
	if name := w.namedIn(text); name != "" {
		report(w.blame(o, name, fmt.Sprintf("%s failed with %s.", clip(m.Call.Title()), quote(text))))
	}
}

func (w *withheldVariables) blame(o occurrence, name, evidence string) occurrence {
	name = clip(name)
	o.subject = w.host.ID + " " + name
	o.message = fmt.Sprintf("%s does not pass your variable %s to a server. %s", w.hostName, name, evidence)
	o.fix = fmt.Sprintf("Set %s under env in the server's entry in the config of %s. "+
		"To try that here, pass it with --env.", name, w.hostName)
	return o
}

var (
	wordPattern    = lazy.Regexp(`\w+`)
	aboutVariables = lazy.Regexp(`(?i)\benv|variable|not set|unset|missing|required|KeyError`)
	credentialName = lazy.Regexp(`(?i)key|token|secret|password|credential|_url$`)
)

// namedIn returns the first withheld variable in a text, or "".
// A plain word such as TOKEN counts only in a text about variables. DEBUG is more often a log's level.
func (w *withheldVariables) namedIn(text string) string {
	const maxSearchedBytes = 4096
	text = words.Clip(text, maxSearchedBytes)
	for _, word := range wordPattern().FindAllString(text, -1) {
		isCompound := strings.Contains(strings.Trim(word, "_"), "_")
		isPlausible := isCompound || len(word) > 1 && word != "DEBUG" && aboutVariables().MatchString(text)
		if isPlausible && slices.Contains(w.host.Withheld, word) {
			return word
		}
	}
	return ""
}

// likeliest returns a few of the names, with those of credentials first.
func (w *withheldVariables) likeliest() (names []string) {
	const maxNames = 3
	others := slices.DeleteFunc(slices.Clone(w.host.Withheld), credentialName().MatchString)
	credentials := slices.DeleteFunc(slices.Clone(w.host.Withheld), func(name string) bool {
		return !credentialName().MatchString(name)
	})
	for _, name := range slices.Concat(credentials, others)[:min(maxNames, len(w.host.Withheld))] {
		names = append(names, clip(name))
	}
	return names
}

// withoutExplainedExit drops the finding on an exit if the server named a withheld variable as it exited.
func withoutExplainedExit(findings []Finding) []Finding {
	if !slices.ContainsFunc(findings, func(f Finding) bool { return f.Rule == &envWithheld && f.disproves }) {
		return findings
	}
	return slices.DeleteFunc(findings, func(f Finding) bool { return f.Rule == &ServerExited })
}
