package explain

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/hosts"
	"github.com/mcparley/mcparley/internal/lib/words"
)

// Host explains a profile. Each fact ends with the key of its source, and the sources come last.
func Host(p *hosts.Profile) Page {
	page := Page{Title: p.Name(), Tag: p.ID}
	add := func(label, text, source string) {
		page.Facts = append(page.Facts, Fact{Label: label, Text: fmt.Sprintf("%s [%s]", text, source)})
	}
	if names := p.Recognize.Names; len(names) > 0 {
		add("Client name", strings.Join(names, ", "), p.Recognize.Source)
	}
	if c := p.Client; c != nil {
		add("Protocol", protocolOf(c), c.Source)
		add("Capabilities", string(cmp.Or(c.Capabilities, "{}").Compact()), c.Source)
	}
	if len(p.Refuses) > 1 {
		page.Summary = "Where several lines fit a fault, the first one counts. Brackets name the source of a fact."
	}
	for _, refusal := range p.Refuses {
		add(quirkOf(refusal), effectWords[refusal.Effect], refusal.Source)
	}
	for _, limit := range p.Limits.Known() {
		text := fmt.Sprintf("%d. Past that, it %s. %s", limit.Max, effectWords[limit.Effect], limit.Note)
		add("Limit "+limit.Key, strings.TrimSpace(text), limit.Source)
	}
	if r := p.Results; r != nil {
		add("The model gets", resultsOf(r), r.Source)
	}
	if e := p.Environment; e != nil {
		add("A server inherits", environmentOf(e), e.Source)
	}
	if e := p.WindowsEnvironment; e != nil {
		add("On Windows, a server inherits", environmentOf(e), e.Source)
	}
	if tools := p.ViewOnlyTools; tools != nil {
		add("A tool that only a view should call", viewOnlyToolsOf(tools), tools.Source)
	}
	if v := p.View; v != nil {
		add("A view's capabilities", string(cmp.Or(v.Capabilities, "{}").Compact()), v.Source)
		add("A view's context", string(cmp.Or(v.Context, "{}").Compact()), v.Source)
		add("A view's sandbox also allows", cmp.Or(sandboxOf(v), "nothing that is known"), v.Source)
	}
	for _, key := range slices.Sorted(maps.Keys(p.Sources)) {
		s := p.Sources[key]
		text := fmt.Sprintf("%s, version %s, %s, %s %s", s.Basis, s.Version, s.Date, s.Link, s.Note)
		page.Facts = append(page.Facts, Fact{Label: "[" + key + "]", Text: strings.TrimSpace(text)})
	}
	return page
}

func protocolOf(c *hosts.Client) string {
	text := c.Protocol
	if c.Fallback != "" {
		text += ", then " + c.Fallback + " if the server refuses that"
	}
	if c.URLProtocol != "" {
		text += "; " + c.URLProtocol + " for a URL"
	}
	return text
}

var effectWords = map[hosts.Effect]string{
	hosts.None:           "accepts it",
	hosts.ModelMayRefuse: "passes it on, but a model may refuse it",
	hosts.ContentLost:    "gives the model only part of it",
	hosts.CallFails:      "fails the call",
	hosts.ToolLost:       "leaves out the tool",
	hosts.ServerLost:     "shows none of the server's tools",
}

var kindWords = map[hosts.Kind]string{
	hosts.MalformedList:       "A malformed list of tools",
	hosts.MalformedResult:     "A malformed result",
	hosts.SecondPage:          "A tool past the first page",
	hosts.NameCharacters:      "A name with unusual characters",
	hosts.NameCollision:       "Two names that differ only in unusual characters",
	hosts.NameDuplicate:       "Two tools with one name",
	hosts.InvalidInputSchema:  "An invalid inputSchema",
	hosts.InvalidOutputSchema: "An invalid outputSchema",
	hosts.RootComposition:     "A schema with oneOf, anyOf or allOf at its root",
	hosts.ArrayWithoutItems:   "An array without items",
	hosts.UntypedProperty:     "A property without a type",
	hosts.BooleanProperty:     "A property whose schema is true or false",
	hosts.StructuredNull:      "A result whose structuredContent is null",
	hosts.OutputMissing:       "A result without the structuredContent that outputSchema promises",
	hosts.OutputMismatch:      "A result that does not fit outputSchema",
}

var flawWords = map[hosts.Flaw]string{
	hosts.Missing:      "missing",
	hosts.Null:         "null",
	hosts.OptionalNull: "null under an optional key",
	hosts.WrongType:    "of the wrong type",
	hosts.WrongValue:   "not among those allowed",
}

func quirkOf(r hosts.Refusal) string {
	text := kindWords[r.What]
	if len(r.At) > 0 {
		text += " at " + strings.Join(r.At, " or ")
	}
	var flaws []string
	for _, flaw := range r.When {
		flaws = append(flaws, flawWords[flaw])
	}
	if len(flaws) > 0 {
		text += ", if the value is " + strings.Join(flaws, " or ")
	}
	if r.Era != "" {
		text += ", in protocol " + decode.VersionsOf(r.Era)
	}
	if r.Keeps != "" {
		text += fmt.Sprintf(", but not for %q", r.Keeps)
	}
	return text
}

func resultsOf(r *hosts.Results) string {
	parts := []string{map[hosts.Part]string{
		hosts.Text:       "the text, and not structuredContent beside it",
		hosts.Structured: "structuredContent, and not the text beside it",
		hosts.Both:       "both the text and structuredContent",
	}[r.Prefers]}
	if !r.StructuredAlone {
		parts = append(parts, "nothing of structuredContent alone")
	}
	if !r.ResourceLinks {
		parts = append(parts, "no resource_link")
	}
	if r.SavesLarge {
		parts = append(parts, "a file's path in place of a large result")
	}
	return strings.Join(parts, "; ")
}

func environmentOf(e *hosts.Environment) string {
	text := cmp.Or(words.List(e.Inherits), "no variable")
	if slices.Contains(e.Inherits, "*") {
		text = "every variable"
	}
	if len(e.Withholds) > 0 {
		text += " but " + words.List(e.Withholds)
	}
	if len(e.Sets) > 0 {
		text += "; the host sets " + words.List(slices.Sorted(maps.Keys(e.Sets)))
	}
	return text
}

func viewOnlyToolsOf(tools *hosts.ViewOnlyTools) string {
	if tools.Hidden {
		return "hides it from the model"
	}
	return "offers it to the model"
}

func sandboxOf(v *hosts.View) string {
	parts := slices.Concat(v.Sandbox, v.Permissions)
	for _, directive := range slices.Sorted(maps.Keys(v.CSP)) {
		parts = append(parts, directive+" "+strings.Join(v.CSP[directive], " "))
	}
	return strings.Join(parts, "; ")
}
