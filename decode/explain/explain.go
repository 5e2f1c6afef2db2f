// Package explain holds the text about each rule and extension that the inspector, the command line and the docs share.
package explain

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/words"
)

// Page is an explanation, ready for any layout. It may hold text from a user's file.
type Page struct {
	Title   string
	Tag     string // a rule's severity, or who maintains an extension
	Summary string
	Facts   []Fact
}

// Fact is a labelled sentence.
type Fact struct{ Label, Text string }

func (p *Page) add(label, text string) {
	if text != "" {
		p.Facts = append(p.Facts, Fact{label, text})
	}
}

// Rule explains a rule.
func Rule(rule *rules.Rule) Page {
	page := Page{Title: rule.ID, Tag: rule.Severity.String(), Summary: rule.When}
	page.add("Fix", rule.Fix)
	page.add("Read", rule.Link)
	return page
}

// Extension explains an extension.
func Extension(e *catalog.Extension) Page {
	page := Page{Title: e.ID, Tag: string(e.Standing), Summary: e.About}
	if e.Title != "" {
		page.Summary = strings.TrimSpace(e.Title + ". " + e.About)
	}
	if e.Standing == catalog.Unknown {
		page.Summary = "mcparley has no description of this extension, " +
			"so it assumes that both sides must advertise it. " +
			"To have its settings and its use checked, describe it in a file: see docs/reference/extension-descriptions.md."
	}
	if e.Unconfirmed {
		page.add("Specification", "Not final, so breaking it is a note and not an error.")
	}
	page.add("Client", role(e, capture.Client))
	page.add("Server", role(e, capture.Server))
	if len(e.Eras) == 1 {
		page.add("Protocol", "Needs "+decode.VersionsOf(e.Eras[0])+".")
	}
	page.add("In messages", describeFootprint(e.Footprint))
	page.add("Fallback", e.Fallback)
	page.add("Read", e.Link)
	return page
}

func role(e *catalog.Extension, side capture.Source) string {
	r := e.Role(side)
	var text string
	switch {
	case !r.MustAdvertise:
		text = "Does not have to advertise it."
	case e.UnderExperimental:
		text = "Must advertise it, under extensions or experimental."
	case !e.Requires(side, mcp.EraLegacy):
		text = "Must advertise it in protocol " + mcp.Modern + "."
	default:
		text = "Must advertise it."
	}
	var settings []string
	required := r.Settings.JSON().Get("required").Texts()
	for _, name := range required {
		settings = append(settings, name+" (required)")
	}
	for name := range r.Settings.JSON().Get("properties").Members() {
		if !slices.Contains(required, name) {
			settings = append(settings, name)
		}
	}
	if settings != nil {
		text += " Settings: " + words.List(settings) + "."
	}
	for _, at := range slices.Sorted(maps.Keys(r.Needs)) {
		text += fmt.Sprintf(" It works only if %s has %s.", at[1:], r.Needs[at])
	}
	if r.Strict {
		text += " Invalid settings count as no support."
	}
	return text
}

func describeFootprint(f catalog.Footprint) string {
	var parts []string
	for _, method := range f.Methods {
		if method.Setting != "" {
			method.Name += " (with " + method.Setting + ")"
		}
		parts = append(parts, method.Name)
	}
	parts = append(parts, f.Notifications...)
	for _, resultType := range f.ResultTypes {
		parts = append(parts, "resultType "+resultType)
	}
	for _, field := range f.Fields {
		part := strings.TrimSpace(field.Method + " " + string(field.At))
		if field.StartsWith != "" {
			part += " starting " + field.StartsWith
		}
		parts = append(parts, part)
	}
	for _, grant := range f.Grants {
		parts = append(parts, "an OAuth request with "+grant)
	}
	return strings.Join(parts, "; ")
}
