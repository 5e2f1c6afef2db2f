package importer

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/loose"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/sse"
)

// fetch is an HTTP request with its response, as a browser or the Inspector logs it.
type fetch struct {
	started, answered, ended time.Time

	method, address string
	headers         map[string]string
	body            string

	status       int
	replyHeaders map[string]string
	streams      bool
	parts        []bodyPart // of the response's body
	failure      string
	unreadable   bool // the log's copy of the status or of a body cannot be read

	signIn bool
}

// bodyPart is a body, or an event of one.
type bodyPart struct {
	sse.Event
	at time.Time // zero if the log does not say
}

// headersOf reads an object of headers, or a list of names and values. HTTP/2's pseudo-headers only repeat the URL.
func headersOf(headers rawjson.Value) map[string]string {
	flat := map[string]string{}
	for name, value := range headers.Children() {
		if headers.IsArray() {
			name = value.Get("name").Text()
			value = value.Get("value")
		}
		name = http.CanonicalHeaderKey(name)
		if !strings.HasPrefix(name, ":") {
			flat[strings.Clone(name)] = strings.TrimPrefix(flat[name]+", "+content(value), ", ")
		}
	}
	return flat
}

// setStatus takes the response's status. A log gives none, 0 or -1 for a request that got no response.
func (f *fetch) setStatus(field rawjson.Value) {
	status, ok := loose.Int(field)
	f.status = max(0, status)
	f.unreadable = f.unreadable || !ok && isSet(field)
}

// eventField tells an event stream in a log that has lost the media type.
var eventField = lazy.Regexp(`^\s*(event|data|id|retry):`)

// setBody splits the response's body into its parts.
func (f *fetch) setBody(mediaType, body string) {
	mediaType = strings.ToLower(cmp.Or(f.replyHeaders["Content-Type"], mediaType))
	f.streams = strings.HasPrefix(mediaType, sse.MediaType) || mediaType == "" && eventField().MatchString(body)
	if f.streams {
		f.parts = events(body)
	} else if strings.TrimSpace(body) != "" {
		f.parts = []bodyPart{{Event: sse.Event{Type: sse.Message, Data: body}}}
	}
}

// events reads a stream, of which a log may have trimmed the last blank line.
// It keeps an event that has only an id or a retry field, since a client resumes the stream by those.
func events(body string) (parts []bodyPart) {
	reader := sse.NewReader(strings.NewReader(body+"\n\n"), &sse.Position{})
	for block, err := reader.NextBlock(); err == nil; block, err = reader.NextBlock() {
		if block.Event != (sse.Event{}) {
			parts = append(parts, bodyPart{Event: block.Event})
		}
	}
	return parts
}

// dataParts returns the parts that have data.
func (f *fetch) dataParts() []bodyPart {
	return slices.DeleteFunc(slices.Clone(f.parts), func(p bodyPart) bool { return p.Data == "" })
}

// endpointOf returns a URL without its user and its query.
func endpointOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	return parsed.Scheme + "://" + parsed.Host + parsed.Path
}

// detached returns the fetch with copies of its texts, so that keeping it does not keep all of the log's entry.
func (f *fetch) detached() *fetch {
	f.method = strings.Clone(f.method)
	f.address = strings.Clone(f.address)
	f.body = strings.Clone(f.body)
	f.failure = strings.Clone(f.failure)
	for i := range f.parts {
		event := &f.parts[i].Event
		event.Type = strings.Clone(event.Type)
		event.ID = strings.Clone(event.ID)
		event.Data = strings.Clone(event.Data)
	}
	return f
}

// mayBeMCP reports whether a fetch is worth keeping until the whole log has shown which endpoints speak MCP.
func (f *fetch) mayBeMCP() bool {
	redirected := f.status/100 == 3 // The log has the request again, at its new address.
	if redirected || f.method == http.MethodOptions {
		return false
	}
	listens := f.method == http.MethodGet && (f.streams || f.headers["Accept"] == sse.MediaType)
	replies := f.method == http.MethodPost &&
		slices.ContainsFunc(f.parts, func(p bodyPart) bool { return containsMessage(p.Data) })
	return f.isMCP() || strings.Contains(f.body, `"jsonrpc"`) || listens || replies
}

var mcpMethod = lazy.Regexp(
	`^(server|tools|resources|prompts|completion|logging|tasks|subscriptions|notifications)/`)

// isMCP tells MCP from other uses of JSON-RPC and of event streams.
func (f *fetch) isMCP() bool {
	for name := range f.headers {
		if strings.HasPrefix(name, "Mcp-") {
			return true
		}
	}
	request := capture.Body(capture.Client, f.body).Msg
	hasMCPMethod := mcpMethod().MatchString(request.Get("method").Text())
	hasVersion := request.Get("params", "protocolVersion").Exists()
	return request.Get("jsonrpc").Exists() && (hasMCPMethod || hasVersion) || f.postsTo() != ""
}

// postsTo returns the URL that an HTTP+SSE stream names for its client's messages.
func (f *fetch) postsTo() string {
	base, err := url.Parse(f.address)
	parts := f.dataParts()
	if err != nil || len(parts) == 0 || parts[0].Type != sse.Endpoint {
		return ""
	}
	target, err := base.Parse(parts[0].Data)
	if err != nil {
		return ""
	}
	return target.String()
}
