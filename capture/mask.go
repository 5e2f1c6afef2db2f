package capture

import (
	"strings"

	"github.com/mcparley/mcparley/capture/redact"
	"github.com/mcparley/mcparley/internal/lib/sse"
)

// Masked returns the header without its credentials, which secrets remembers.
func (h Header) Masked(secrets *redact.Secrets) Header {
	h.Command = secrets.Command(h.Command)
	h.URL = secrets.URL(h.URL)
	h.Label = secrets.Text(h.Label)
	return h
}

// Masked returns the frame without its credentials, which secrets remembers. A Writer does this to every frame.
func (f Frame) Masked(secrets *redact.Secrets) Frame {
	f.mask(secrets)
	return f
}

// mask changes the frame, but not the HTTP that it points to.
func (f *Frame) mask(secrets *redact.Secrets) {
	text := f.Text
	if f.HTTP != nil {
		masked := f.HTTP.masked(f.From, secrets)
		if f.HTTP.Event == sse.Endpoint {
			text = secrets.URL(text)
		}
		if mirroredHeadersDiffer(f.HTTP, masked) {
			f.Redacted = true
		}
		f.HTTP = masked
	}
	message := secrets.JSON(f.Msg)
	text = secrets.Line(text)
	if message != f.Msg || text != f.Text {
		f.Redacted = true
	}
	f.Msg = message
	f.Text = text
	if f.Original.Exists() {
		f.Original = secrets.JSON(f.Original)
	}
}

func (h *HTTP) masked(from Source, secrets *redact.Secrets) *HTTP {
	masked := *h
	masked.URL = secrets.URL(h.URL)
	if from == Client {
		masked.Headers = secrets.RequestHeaders(h.Headers)
	} else {
		masked.Headers = secrets.ResponseHeaders(h.Headers)
		masked.InvalidSession = h.HasInvalidSession()
	}
	return &masked
}

// mirroredHeadersDiffer reports whether masking changed a header that must agree with the body.
func mirroredHeadersDiffer(before, after *HTTP) bool {
	for name, value := range after.Headers {
		if value != before.Headers[name] && isMirrored(name) {
			return true
		}
	}
	return false
}

func isMirrored(header string) bool {
	header = strings.ToLower(header)
	return header == "mcp-name" || strings.HasPrefix(header, "mcp-param-")
}
