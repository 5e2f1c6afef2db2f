package importer

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

var (
	reprSpace   = lazy.Regexp(`^(?:[\s,]|#[^\n]*)+`)
	reprKeyword = lazy.Regexp(`^(\w+)=`)
	reprCall    = lazy.Regexp(`^[A-Za-z_][\w.]*\(`)
	reprScalar  = lazy.Regexp(`^(?:True|False|None|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[+-]?\d+)?)\b`)
	reprWords   = strings.NewReplacer("True", "true", "False", "false", "None", "null")
)

// parsePythonMessage reads a message as pydantic prints it: root=JSONRPCRequest(method='ping', id=1, …), perhaps in a
// SessionMessage, or only the fields.
func parsePythonMessage(text string) (rawjson.Value, bool) {
	p := reprParser{rest: text}
	if reprKeyword().MatchString(text) {
		p.fields(0)
	} else {
		p.value(0)
	}
	message, err := rawjson.Parse(p.json.String())
	for _, wrapper := range []string{"message", "root"} {
		if inner := message.Get(wrapper); inner.IsObject() {
			message = inner
		}
	}
	return message, err == nil && !p.failed && message.Get("jsonrpc").Exists()
}

// reprParser writes what Python's repr printed as JSON.
type reprParser struct {
	rest   string
	json   strings.Builder
	failed bool
}

// take passes over space and commas, then over what a pattern matches, which it returns.
func (p *reprParser) take(pattern func() *regexp.Regexp) string {
	p.skipSpace()
	found := pattern().FindString(p.rest[:min(len(p.rest), maxPrefixLength)])
	p.rest = p.rest[len(found):]
	return found
}

func (p *reprParser) skipSpace() {
	p.rest = p.rest[len(reprSpace().FindString(p.rest[:min(len(p.rest), maxPrefixLength)])):]
}

// takes passes over a mark, if it comes next.
func (p *reprParser) takes(mark string) bool {
	p.skipSpace()
	rest, found := strings.CutPrefix(p.rest, mark)
	p.rest = rest
	return found
}

func (p *reprParser) expect(mark string) { p.failed = p.failed || !p.takes(mark) }

func (p *reprParser) value(depth int) {
	switch {
	case depth > rawjson.MaxDepth:
		p.failed = true
	case p.takes("{"):
		p.items("{", "}", func() {
			p.value(depth + 1)
			p.expect(":")
			p.json.WriteByte(':')
			p.value(depth + 1)
		})
	case p.takes("["):
		p.items("[", "]", func() { p.value(depth + 1) })
	case p.takes("'"):
		p.text('\'')
	case p.takes(`"`):
		p.text('"')
	case p.take(reprCall) != "":
		p.arguments(depth + 1)
	default:
		scalar := p.take(reprScalar)
		p.failed = p.failed || scalar == ""
		p.json.WriteString(reprWords.Replace(scalar))
	}
}

func (p *reprParser) items(opening, closing string, item func()) {
	p.json.WriteString(opening)
	for count := 0; !p.failed && !p.takes(closing); count++ {
		if count > 0 {
			p.json.WriteByte(',')
		}
		item()
	}
	p.json.WriteString(closing)
}

// arguments reads a model's fields, or the one value of a wrapper such as AnyUrl('…').
func (p *reprParser) arguments(depth int) {
	p.skipSpace()
	if strings.HasPrefix(p.rest, "'") {
		p.value(depth)
	} else {
		p.fields(depth)
	}
	p.expect(")")
}

// fields leaves out those that are None, as the SDK does when it sends a message.
func (p *reprParser) fields(depth int) {
	p.json.WriteByte('{')
	separator := ""
	for name := p.take(reprKeyword); name != "" && !p.failed; name = p.take(reprKeyword) {
		if p.takes("None") {
			continue
		}
		p.json.WriteString(separator + `"` + strings.TrimSuffix(name, "=") + `":`)
		p.value(depth + 1)
		separator = ","
	}
	p.json.WriteByte('}')
}

func (p *reprParser) text(quote byte) {
	var text strings.Builder
	for !strings.HasPrefix(p.rest, string(quote)) {
		letter, _, rest, err := strconv.UnquoteChar(p.rest, quote)
		if err != nil {
			p.failed = true
			return
		}
		text.WriteRune(letter)
		p.rest = rest
	}
	p.rest = p.rest[1:]
	p.json.WriteString(string(rawjson.Quote(text.String())))
}
