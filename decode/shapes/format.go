package shapes

import (
	"encoding/base64"
	"io"
	"net/url"
	"strings"
	"time"

	"github.com/yosida95/uritemplate/v3"

	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// formatted is a string with a grammar of its own.
type formatted struct {
	description string
	// flaw returns the harm and the fix if a string breaks the grammar, and no fix otherwise.
	flaw func(string) (harm Harm, advice string)
}

func (f *formatted) allowed(revision) string { return f.description }

func (f *formatted) check(c *checker, v rawjson.Value) {
	if !v.IsString() {
		c.wrongValue(f, v)
	} else if harm, advice := f.flaw(v.Text()); advice != "" {
		c.report(Fault{Problem: WrongValue, Harm: harm, Found: v, Allowed: f.description, Advice: advice})
	}
}

var base64Data = &formatted{"a string in base64", func(s string) (Harm, string) {
	if strings.HasPrefix(s, "data:") {
		return Refused, "Send only the base64 text, without the data: prefix. The media type goes in mimeType."
	}
	if _, err := io.Copy(io.Discard, base64.NewDecoder(base64.StdEncoding, strings.NewReader(s))); err != nil {
		return Refused, "Encode the bytes in standard base64, with + and / and padding. A URL or a path is not data."
	}
	return 0, ""
}}

// resourceURI is graded by the Python SDK 1.x, which refuses a URI without a scheme and escapes other characters.
var resourceURI = &formatted{"a URI, by RFC 3986", uriFlaw}

// link is an address that SDKs hold as a plain string.
var link = &formatted{"a URI, by RFC 3986", func(s string) (Harm, string) {
	_, advice := uriFlaw(s)
	return Tolerated, advice
}}

var uriScheme = lazy.Regexp(`^[A-Za-z][A-Za-z0-9+.-]*:`)

func uriFlaw(s string) (Harm, string) {
	if !uriScheme().MatchString(s) {
		return Ignored, "Start the URI with a scheme, such as file: or one of your own. The Python SDK needs one."
	}
	if strings.ContainsFunc(s, needsEscape) {
		return Tolerated, "Percent-encode spaces and other characters that a URI cannot hold."
	}
	return 0, ""
}

func needsEscape(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune("\"<>\\^`{|}", r) }

var webAddress = &formatted{"an absolute URL", func(s string) (Harm, string) {
	if parsed, err := url.Parse(s); err != nil || !parsed.IsAbs() {
		return Refused, "Give the whole URL, with its scheme and host."
	}
	return 0, ""
}}

var fileURI = &formatted{"a file:// URI", func(s string) (Harm, string) {
	if !strings.HasPrefix(s, "file://") {
		return Refused, "Write a root as a URI that starts with file://, not as a path."
	}
	return 0, ""
}}

var uriTemplate = &formatted{"a URI template, by RFC 6570", func(s string) (Harm, string) {
	if _, err := uritemplate.New(s); err != nil {
		return Tolerated, "Write each variable as {name}, and percent-encode spaces."
	}
	return 0, ""
}}

var timestamp = &formatted{"a date and time, by ISO 8601", func(s string) (Harm, string) {
	_, err := time.Parse(time.RFC3339, s)
	_, errWithoutSeconds := time.Parse("2006-01-02T15:04Z07:00", s)
	if err != nil && errWithoutSeconds != nil {
		return Refused, `Give the date, the time and the zone, as in "2026-01-12T15:00:58Z".`
	}
	return 0, ""
}}

// taskTimestamp is a plain string to the SDKs.
var taskTimestamp = &formatted{timestamp.description, func(s string) (Harm, string) {
	_, advice := timestamp.flaw(s)
	return Tolerated, advice
}}

var mediaType = &formatted{"a media type", func(s string) (Harm, string) {
	if !strings.Contains(s, "/") {
		return Ignored, `Give the type and the subtype, as in "image/png".`
	}
	return 0, ""
}}

var traceParentPattern = lazy.Regexp(`^[0-9a-f]{2}-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}(-|$)`)

var traceParent = &formatted{"a W3C traceparent", func(s string) (Harm, string) {
	if !traceParentPattern().MatchString(s) {
		return Tolerated, "Write the version, trace id, parent id and flags in lower-case hex, with a dash between them."
	}
	return 0, ""
}}

// keyValueList is the form of W3C's tracestate and baggage.
var keyValueList = &formatted{"a list of key=value pairs", func(s string) (Harm, string) {
	for pair := range strings.SplitSeq(s, ",") {
		if strings.TrimSpace(pair) != "" && !strings.Contains(pair, "=") {
			return Tolerated, "Write key=value pairs with commas between them."
		}
	}
	return 0, ""
}}

const metaLabel = `[A-Za-z]([A-Za-z0-9-]*[A-Za-z0-9])?`

// metaKey is the grammar of Basic, "_meta".
var metaKey = lazy.Regexp(`^(` + metaLabel + `(\.` + metaLabel + `)*/)?([A-Za-z0-9]([A-Za-z0-9._-]*[A-Za-z0-9])?)?$`)

func checkMetaKey(c *checker, key string) {
	if !metaKey().MatchString(key) {
		c.reportAt(key, Fault{
			Problem: WrongKey,
			Harm:    Tolerated,
			Allowed: "a name that starts and ends with a letter or a digit, after an optional prefix such as com.example/",
		})
	}
}
