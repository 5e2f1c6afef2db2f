package decode

import (
	"slices"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
)

// Mark is a trace of an extension in a message.
type Mark struct {
	Place
	Extension *catalog.Extension
	What      string          // the trace in words
	Offer     bool            // a receiver without the extension loses something
	Method    *catalog.Method // set if the trace is a request for one of the extension's methods
}

// Usage sums up an extension's footprint in one connection.
type Usage struct {
	Messages int
	First    Mark
	ByServer *Mark // the first proof that the server has the extension
}

// field is a catalog.Field made ready for matching against every message.
type field struct {
	catalog.Field
	extension *catalog.Extension
	body, top string          // the first two steps of At
	rest      rawjson.Pointer // the others
	needle    string          // text that any match contains
}

func fieldsOf(extensions *catalog.Catalog) (fields []field) {
	for _, extension := range extensions.All() {
		for _, described := range extension.Footprint.Fields {
			keys := described.At.Keys()
			f := field{Field: described, extension: extension, body: keys[0], top: keys[1], rest: rawjson.Pointer("").To(keys[2:]...)}
			// An encoder may escape a slash, so look only for what follows the last.
			if last := keys[len(keys)-1]; len(keys) > 2 && last != "*" {
				f.needle = last[strings.LastIndex(last, "/")+1:] + `"`
			}
			fields = append(fields, f)
		}
	}
	return fields
}

// mark finds the footprints in a message and adds them to its connection's usage.
func (d *Decoder) mark(m *Message) {
	if web := m.Record.HTTP; web != nil && web.OAuth != "" {
		d.markSignIn(m)
	}
	if !m.IsRPC() {
		return
	}
	if m.Kind == Error {
		d.markDemands(m)
	} else {
		d.markNames(m)
		d.markFields(m)
	}
	era := m.Conn.Era
	if m.Call != nil {
		era = m.Call.Era
	}
	// Where the same names are core features, or may be, they show no extension.
	m.Marks = slices.DeleteFunc(m.Marks, func(mark Mark) bool {
		return mark.Extension.CoreIn != "" && (mark.Extension.CoreIn == era || era == protocol.EraUnknown)
	})
	if m.Kind == Request {
		m.Call.Marks = m.Marks
	}
	m.Conn.tally(m)
}

func (d *Decoder) markNames(m *Message) {
	resultType := m.ResultType()
	for _, extension := range d.Catalog.All() {
		mark := Mark{Extension: extension}
		switch {
		case m.Kind == Notification && extension.Notifies(m.Method):
			mark.Place, mark.What, mark.Offer = m.To("method"), keep(m.Method), true
		case m.Kind == Request && extension.Method(m.Method) != nil:
			mark.Place, mark.What, mark.Method = m.To("method"), m.Call.Method, extension.Method(m.Method)
		case m.Kind == Result && slices.Contains(extension.Footprint.ResultTypes, resultType):
			mark.Place, mark.What, mark.Offer = m.InBody("resultType"), "a result of type "+resultType, true
		case m.Kind == Result && extension.Method(m.Method) != nil:
			mark.Place, mark.What = m.InBody(), "an answer to "+m.Method
		default:
			continue
		}
		m.Marks = append(m.Marks, mark)
	}
	// A method that several extensions define belongs to those that the server advertises.
	if len(m.Marks) > 1 {
		server := m.Conn.ServerIn(protocol.EraUnknown)
		unadvertised := func(mark Mark) bool { return server.Find(mark.Extension.ID) == nil }
		if advertised := slices.DeleteFunc(slices.Clone(m.Marks), unadvertised); len(advertised) > 0 {
			m.Marks = advertised
		}
		m.Marks = m.Marks[:1]
	}
}

func (d *Decoder) markFields(m *Message) {
	body := m.bodyKey()
	for i := range d.fields {
		f := &d.fields[i]
		if f.body != body || f.Method != "" && f.Method != m.Method {
			continue
		}
		top := m.Body.Get(f.top)
		if !top.Exists() || !strings.Contains(string(top), f.needle) {
			continue
		}
		for at, value := range top.Find(f.rest) {
			if value.Kind() != rawjson.KindNull && strings.HasPrefix(strings.ReplaceAll(value.Text(), " ", ""), f.StartsWith) {
				what := f.Offers
				if what == "" {
					what = string(f.At)
				}
				m.Marks = append(m.Marks, Mark{Place: m.InBody(f.top).Join(at), Extension: f.extension, What: what, Offer: !f.Passive})
				break
			}
		}
	}
}

func (d *Decoder) markDemands(m *Message) {
	for id := range m.Demanded().Get("extensions").Members() {
		at := m.InBody("data", "requiredCapabilities", "extensions", id)
		m.Marks = append(m.Marks, Mark{Place: at, Extension: d.Catalog.Get(keep(id)), What: "a refusal that demands it"})
	}
}

func (c *Connection) tally(m *Message) {
	counted := ""
	for _, mark := range m.Marks {
		id := mark.Extension.ID
		usage := c.usage[id]
		if usage == nil {
			if c.full(len(c.usage), maxDeclarations, "extensions in use") {
				continue
			}
			usage = &Usage{First: mark}
			c.usage[id] = usage
		}
		if id != counted {
			usage.Messages++
		}
		if counted = id; usage.ByServer == nil && m.From == capture.Server {
			usage.ByServer = &mark
		}
	}
}
