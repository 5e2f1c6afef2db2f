package export

import (
	"bufio"
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/sse"
)

// harEntry leaves out of its JSON the members that lead to a body, which write adds.
type harEntry struct {
	Started  string          `json:"startedDateTime"`
	Time     float64         `json:"time"`
	Request  harRequest      `json:"-"`
	Response harResponse     `json:"-"`
	Cache    struct{}        `json:"cache"`
	Timings  harTimings      `json:"timings"`
	Records  []rawjson.Value `json:"_mcparley"`
}

type harMessage struct {
	Version     string    `json:"httpVersion"`
	Cookies     []harPair `json:"cookies"`
	Headers     []harPair `json:"headers"`
	HeadersSize int       `json:"headersSize"`
	BodySize    int       `json:"bodySize"`
}

type harRequest struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	harMessage
	Query []harPair `json:"queryString"`
	Body  *harBody  `json:"-"`
}

type harResponse struct {
	Status     int    `json:"status"`
	StatusText string `json:"statusText"`
	harMessage
	Content  harContent `json:"-"`
	Redirect string     `json:"redirectURL"`
}

type harBody struct {
	MIME string `json:"mimeType"`
	Text parts  `json:"-"`
}

type harContent struct {
	Size int `json:"size"`
	harBody
}

type harPair struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

type harTimings struct {
	Send    float64 `json:"send"`
	Wait    float64 `json:"wait"`
	Receive float64 `json:"receive"`
}

const jsonType = "application/json"

// newHAREntry makes an entry of a request and the frames of its response.
// A server's own message has no request but a GET.
func newHAREntry(header capture.Header, group []capture.Frame) harEntry {
	first := group[0]
	replies := group
	entry := harEntry{Started: header.Started.Add(first.Time).UTC().Format("2006-01-02T15:04:05.000Z")}
	if first.From == capture.Client {
		replies = group[1:]
		entry.addRecord(first, 0)
		entry.Request = newHARRequest(header, first)
	} else {
		entry.Request = newHARRequest(header, capture.Frame{})
	}
	entry.setResponse(replies, first)
	if len(replies) > 0 {
		milliseconds := func(from, to time.Duration) float64 { return float64(max(0, to-from).Microseconds()) / 1000 }
		entry.Timings = harTimings{
			Wait:    milliseconds(first.Time, replies[0].Time),
			Receive: milliseconds(replies[0].Time, replies[len(replies)-1].Time),
		}
		entry.Time = entry.Timings.Wait + entry.Timings.Receive
	}
	return entry
}

func (h harEntry) write(out *bufio.Writer) {
	openObject(out, rawjson.Marshal(h), "request")
	if body := h.Request.Body; body != nil {
		writeWithBody(out, h.Request, "postData", body, body.Text)
	} else {
		fmt.Fprint(out, rawjson.Marshal(h.Request))
	}
	fmt.Fprint(out, `,"response":`)
	writeWithBody(out, h.Response, "content", h.Response.Content, h.Response.Content.Text)
	fmt.Fprint(out, "}")
}

// writeWithBody writes a request or a response, with its body under a key.
func writeWithBody(out *bufio.Writer, message any, key string, body any, text parts) {
	openObject(out, rawjson.Marshal(message), key)
	openObject(out, rawjson.Marshal(body), "text")
	text.writeQuoted(out, rawjson.Marshal)
	fmt.Fprint(out, "}}")
}

// addRecord lists a frame. Its message is not repeated: body says where in the entry it is.
func (h *harEntry) addRecord(frame capture.Frame, body int) {
	var place rawjson.Value
	if frame.Msg.Exists() {
		frame.Msg = "{}" // A huge message is not copied only to be dropped.
		place = rawjson.Marshal(body)
	}
	h.Records = append(h.Records, harRecord(frame).With("msg", "").With("body", place).Value())
}

func newHARRequest(header capture.Header, frame capture.Frame) harRequest {
	exchange := cmp.Or(frame.HTTP, &capture.HTTP{})
	body := frame.Content()
	request := harRequest{
		Method: cmp.Or(exchange.Method, http.MethodGet), URL: cmp.Or(exchange.URL, header.URL, "stdio://server/"),
		harMessage: newHARMessage(exchange.Headers, len(body)), Query: []harPair{},
	}
	if body != "" {
		mediaType, _ := exchange.Header("Content-Type")
		request.Method = cmp.Or(exchange.Method, http.MethodPost)
		request.Body = &harBody{cmp.Or(mediaType, jsonType), parts{body}}
	}
	if address, err := url.Parse(request.URL); err == nil {
		for _, name := range slices.Sorted(maps.Keys(address.Query())) {
			request.Query = append(request.Query, harPair{name, address.Query().Get(name)})
		}
	}
	return request
}

func newHARMessage(headers map[string]string, bodySize int) harMessage {
	message := harMessage{Version: "HTTP/1.1", Cookies: []harPair{}, Headers: []harPair{}, HeadersSize: -1,
		BodySize: bodySize}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		message.Headers = append(message.Headers, harPair{name, headers[name]})
	}
	return message
}

func (h *harEntry) setResponse(replies []capture.Frame, request capture.Frame) {
	var exchange capture.HTTP
	var bodies []capture.Frame
	for _, frame := range replies {
		if frame.HTTP != nil && exchange.Status == 0 {
			exchange = *frame.HTTP
		}
		if frame.From == capture.Server && strings.TrimSpace(frame.Content()) != "" {
			bodies = append(bodies, frame)
		}
		h.addRecord(frame, len(bodies))
	}
	if exchange.Status == 0 {
		exchange.Status = impliedStatus(request, len(bodies) > 0)
	}
	mediaType, _ := exchange.Header("Content-Type")
	body := harBody{MIME: cmp.Or(mediaType, jsonType)}
	if len(bodies) > 1 || request.From == capture.Server || strings.HasPrefix(mediaType, sse.MediaType) {
		body = harBody{sse.MediaType, eventStream(bodies)}
	} else if len(bodies) == 1 {
		body.Text = parts{bodies[0].Content()}
	}
	location, _ := exchange.Header("Location")
	h.Response = harResponse{
		Status:     exchange.Status,
		StatusText: http.StatusText(exchange.Status),
		harMessage: newHARMessage(exchange.Headers, body.Text.size()),
		Content:    harContent{body.Text.size(), body},
		Redirect:   location,
	}
}

// impliedStatus returns the status that Streamable HTTP would give, or 0 for a request that got no response.
func impliedStatus(request capture.Frame, hasReply bool) int {
	switch {
	case hasReply:
		return http.StatusOK
	case request.HTTP == nil && mcp.KindOf(request.Msg) != mcp.KindRequest:
		return http.StatusAccepted
	}
	return 0
}

var (
	oneLine   = strings.NewReplacer("\r", " ", "\n", " ")
	dataLines = strings.NewReplacer("\r\n", "\ndata: ", "\r", "\ndata: ", "\n", "\ndata: ")
)

func eventStream(frames []capture.Frame) (stream parts) {
	for _, frame := range frames {
		if frame.HTTP != nil && frame.HTTP.Event != "" {
			stream = append(stream, "event: ", oneLine.Replace(frame.HTTP.Event), "\n")
		}
		data := frame.Content()
		if strings.ContainsAny(data, "\r\n") { // Replace copies even a text that it does not change.
			data = dataLines.Replace(data)
		}
		stream = append(stream, "data: ", data, "\n\n")
	}
	return stream
}
