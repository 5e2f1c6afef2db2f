package decode

import (
	"cmp"
	"slices"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/lib/mcp"
)

// ExtensionUse is a method, result type or field of an extension in a message.
type ExtensionUse struct {
	Location
	Extension *catalog.Extension
	What      string          // what it is, in words
	Offer     bool            // a receiver without the extension loses something
	Method    *catalog.Method // set if it is a request for one of the extension's methods
}

// findUses finds the extensions that a message uses, and adds them to its connection's usage.
func (d *Decoder) findUses(m *Message) {
	if m.IsSignIn() {
		d.findSignInUses(m)
	}
	if !m.IsRPC() {
		return
	}
	if m.Kind == Error {
		d.findDemandUses(m)
	} else {
		d.findNameUses(m)
		d.findFieldUses(m)
	}
	era := m.Era()
	// Where the same names are core features, or may be, they show no extension.
	m.Uses = slices.DeleteFunc(m.Uses, func(use ExtensionUse) bool {
		return use.Extension.CoreIn != "" && (use.Extension.CoreIn == era || era == mcp.EraUnknown)
	})
	if m.Kind == Request {
		m.Call.Uses = m.Uses
	}
	m.Conn.usage.add(m)
}

func (d *Decoder) findNameUses(m *Message) {
	if m.Kind == Notification {
		for _, extension := range d.footprints.notifying {
			if extension.Notifies(m.Method) {
				m.Uses = append(m.Uses, ExtensionUse{
					Location:  m.To("method"),
					Extension: extension,
					What:      boundedCopy(m.Method),
					Offer:     true,
				})
			}
		}
		return
	}
	if extension := owner(m, d.footprints.resultTypes[m.ResultType()]); extension != nil {
		m.Uses = append(m.Uses, ExtensionUse{
			Location:  m.InBody("resultType"),
			Extension: extension,
			What:      "a result of type " + m.ResultType(),
			Offer:     true,
		})
	}
	extension := owner(m, d.footprints.methods[m.Method])
	if extension == nil {
		return
	}
	if m.Kind == Request {
		m.Uses = append(m.Uses, ExtensionUse{
			Location:  m.To("method"),
			Extension: extension,
			What:      m.Call.Method,
			Method:    extension.Method(m.Method),
			Offer:     m.From == capture.Server,
		})
	} else {
		m.Uses = append(m.Uses, ExtensionUse{
			Location:  m.InBody(),
			Extension: extension,
			What:      "an answer to " + m.Method,
		})
	}
}

// owner chooses among the extensions that define a name:
// first one whose settings enable it, then one that the server advertises.
func owner(m *Message, candidates []*catalog.Extension) *catalog.Extension {
	if len(candidates) == 0 {
		return nil
	}
	score := func(extension *catalog.Extension) int {
		advertisement := m.Conn.ServerDeclaration(m.Era()).Find(extension.ID)
		method := extension.Method(m.Method)
		switch {
		case advertisement == nil:
			return 0
		case method != nil && !method.EnabledBy(advertisement.Settings):
			return 1
		}
		return 2
	}
	return slices.MaxFunc(candidates, func(a, b *catalog.Extension) int { return score(a) - score(b) })
}

func (d *Decoder) findFieldUses(m *Message) {
	found := d.footprints.fieldsOf(m.Method).search(m)
	slices.SortFunc(found, func(a, b fieldMatch) int { return a.rank - b.rank })
	for _, f := range found {
		m.Uses = append(m.Uses, ExtensionUse{
			Location:  m.InBody().Join(f.at),
			Extension: f.extension,
			What:      cmp.Or(f.Offers, string(f.At)),
			Offer:     !f.Passive,
		})
	}
}

func (d *Decoder) findDemandUses(m *Message) {
	for id := range m.Demanded().Get("extensions").Members() {
		at := m.InBody("data", "requiredCapabilities", "extensions", id)
		m.Uses = append(m.Uses, ExtensionUse{
			Location:  at,
			Extension: d.catalog.Get(boundedCopy(id)),
			What:      "an error that asks for the extension",
		})
	}
}
