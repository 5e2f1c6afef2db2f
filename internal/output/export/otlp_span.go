package export

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/words"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/session/matrix"
)

const maxAttributeLength = 1000

var errNoSpans = errors.New("there is no request or notification to make a span of")

// W3C Trace Context, section 3.2.
var traceparent = lazy.Regexp(`^([0-9a-f]{2})-([0-9a-f]{32})-([0-9a-f]{16})-[0-9a-f]{2}(-.*)?$`)

// spanMaker follows OpenTelemetry's semantic conventions for MCP, from the server's point of view.
type spanMaker struct {
	*Excerpt
	summary  *session.Summary
	findings map[int][]int       // by row
	roots    map[int]spanContext // of the rows that later rows continue
}

type spanContext struct{ trace, span string }

func newSpanMaker(ctx context.Context, e *Excerpt) *spanMaker {
	summary, _ := matrix.Findings(ctx, e.Session)
	return &spanMaker{e, summary, summary.FindingsByRow(), map[int]spanContext{}}
}

func (s *spanMaker) spanOf(row session.Row) (span, error) {
	m, err := s.Message(row.Parts[0])
	if err != nil {
		return span{}, err
	}
	start := s.Header.Started.Add(row.Time)
	made := span{Name: row.Method, Kind: kindServer, Start: start.UnixNano(), End: start.Add(row.Took).UnixNano()}
	if row.From == capture.Server {
		made.Kind = kindClient
	}
	s.setIDs(&made, row, m)
	s.addMCPAttributes(&made, row, m)
	s.addNetworkAttributes(&made.Attributes, m.Record.HTTP)
	for _, index := range s.findings[row.Index] {
		finding := s.summary.Findings[index]
		event := spanEvent{Time: made.End, Name: "mcparley.finding"}
		event.Attributes.add("mcparley.rule", finding.Rule.ID)
		event.Attributes.add("mcparley.severity", finding.Severity.String())
		event.Attributes.add("mcparley.message", finding.Message)
		made.Events = append(made.Events, event)
	}
	err = s.markFailure(&made, row)
	return made, err
}

// setIDs joins the sender's trace, or else the call that the row continues.
// Ids are hashes, so a second export repeats them.
func (s *spanMaker) setIDs(made *span, row session.Row, m *decode.Envelope) {
	identity := fmt.Appendln(nil, s.Header.Started.UnixNano(), s.Header.Label, made.Start, row.Index, row.Method, m.ID)
	sum := sha256.Sum256(identity)
	made.TraceID = hex.EncodeToString(sum[:16])
	made.SpanID = hex.EncodeToString(sum[16:24])
	parent, joins := parseTraceparent(m.Meta.Get("traceparent").Text())
	if joins {
		made.TraceState = words.Clip(m.Meta.Get("tracestate").Text(), maxAttributeLength)
	} else {
		parent, joins = s.roots[row.RootRow]
	}
	if joins {
		made.TraceID = parent.trace
		made.ParentID = parent.span
	}
	if row.Continued {
		s.roots[row.Index] = spanContext{made.TraceID, made.SpanID}
	}
}

func parseTraceparent(text string) (spanContext, bool) {
	parts := traceparent().FindStringSubmatch(text)
	if parts == nil {
		return spanContext{}, false
	}
	isBadVersion := parts[1] == "ff" || parts[1] == "00" && parts[4] != ""
	hasZeroID := strings.Trim(parts[2], "0") == "" || strings.Trim(parts[3], "0") == ""
	if isBadVersion || hasZeroID {
		return spanContext{}, false
	}
	return spanContext{strings.Clone(parts[2]), strings.Clone(parts[3])}, true
}

func (s *spanMaker) addMCPAttributes(made *span, row session.Row, m *decode.Envelope) {
	about := &made.Attributes
	clipped := func(value rawjson.Value) string {
		return words.Clip(cmp.Or(value.Text(), string(value)), maxAttributeLength)
	}
	about.add("mcp.method.name", row.Method)
	negotiated := s.summary.Connections[row.Connection-1].Negotiation.Version
	about.add("mcp.protocol.version", cmp.Or(clipped(m.Meta.Get(mcp.MetaVersion)), negotiated))
	if m.ID.Kind() != rawjson.KindNull {
		about.add("jsonrpc.request.id", clipped(m.ID))
	}
	if version := clipped(m.Raw.Get("jsonrpc")); version != "2.0" {
		about.add("jsonrpc.protocol.version", version)
	}
	switch {
	case row.Method == mcp.CallTool:
		made.Name = strings.TrimSpace(made.Name + " " + row.Name)
		about.add("gen_ai.operation.name", "execute_tool")
		about.add("gen_ai.tool.name", row.Name)
	case row.Method == mcp.GetPrompt:
		made.Name = strings.TrimSpace(made.Name + " " + row.Name)
		about.add("gen_ai.prompt.name", row.Name)
	case strings.Contains(row.Method, "resources/"):
		about.add("mcp.resource.uri", clipped(m.Body.Get("uri")))
	}
	about.add("mcparley.extensions", strings.Join(row.Uses, ","))
	if row.Rewritten {
		about.add("mcparley.rewritten", "true")
	}
}

func (s *spanMaker) addNetworkAttributes(about *attributes, exchange *capture.HTTP) {
	if s.Header.Transport == "stdio" && exchange == nil {
		about.add("network.transport", "pipe")
	}
	if s.Header.Transport != "http" && exchange == nil {
		return
	}
	exchange = cmp.Or(exchange, &capture.HTTP{})
	about.add("network.transport", "tcp")
	about.add("network.protocol.name", "http")
	session, _ := exchange.Header(mcp.HeaderSession)
	about.add("mcp.session.id", session)
	if address, err := url.Parse(cmp.Or(exchange.URL, s.Header.URL)); err == nil && address.Hostname() != "" {
		about.add("server.address", address.Hostname())
		defaultPort := map[string]string{"http": "80", "https": "443"}[address.Scheme]
		if port, err := strconv.Atoi(cmp.Or(address.Port(), defaultPort)); err == nil {
			about.addInt("server.port", port)
		}
	}
}

// markFailure sets the status of a span whose request failed.
func (s *spanMaker) markFailure(made *span, row session.Row) error {
	reply, err := s.Message(row.Last())
	if err != nil {
		return err
	}
	var failure, reason string
	switch exchange := reply.Record.HTTP; {
	case reply.Kind == decode.Error:
		code := words.Clip(string(reply.Body.Get("code")), maxAttributeLength)
		failure = cmp.Or(code, "_OTHER")
		reason = reply.Body.Get("message").Text()
		made.Attributes.add("rpc.response.status_code", code)
	case reply.Kind == decode.Result && reply.Body.Get("isError").IsTrue():
		failure = "tool_error"
	case row.Status == session.Unanswered, row.Status == session.Cancelled:
		failure = row.Status.String()
	case row.Status != session.Failed:
		return nil
	case reply.Kind == decode.Transport && exchange != nil:
		failure = strconv.Itoa(exchange.Status)
	default:
		failure = "_OTHER"
		reason = cmp.Or(reply.Record.Text, row.Outcome)
	}
	made.Attributes.add("error.type", failure)
	made.Status = spanStatus{statusError, words.Clip(reason, maxAttributeLength)}
	return nil
}
