package viewhtml

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/mcparley/mcparley/internal/lib/csp"
	"github.com/mcparley/mcparley/internal/lib/lazy"
)

type element struct{ *html.Node }

func (e element) has(name string) bool {
	return slices.ContainsFunc(e.Attr, func(a html.Attribute) bool { return a.Key == name })
}

func (e element) get(name string) string {
	for _, attribute := range e.Attr {
		if attribute.Key == name {
			return attribute.Val
		}
	}
	return ""
}

// keyword returns an attribute whose case and surrounding space do not count.
func (e element) keyword(name string) string { return strings.ToLower(strings.TrimSpace(e.get(name))) }

func (e element) text() string {
	if e.FirstChild == nil {
		return ""
	}
	return e.FirstChild.Data
}

func (e element) load(kind csp.Kind, attribute string) Load {
	return Load{Kind: kind, URL: e.get(attribute), From: "<" + e.Data + " " + attribute + ">"}
}

func (r *reader) readElement(e element) {
	for _, attribute := range e.Attr {
		isHandler := strings.HasPrefix(attribute.Key, "on") && atom.Lookup([]byte(attribute.Key)) != 0
		r.document.HasScript = r.document.HasScript || isHandler
	}
	switch e.Data {
	case "script":
		r.readScript(e)
	case "style":
		r.readCSS(e.text(), true)
	case "link":
		r.readLink(e)
	case "base":
		r.readBase(e)
	case "img", "source":
		r.readAlternatives(e)
	case "image", "feImage":
		r.add(e.load(csp.Image, "href"))
	case "input":
		if e.keyword("type") == "image" {
			r.add(e.load(csp.Image, "src"))
		}
	case "video":
		r.add(e.load(csp.Media, "src"))
		r.add(e.load(csp.Image, "poster"))
	case "audio", "track":
		r.add(e.load(csp.Media, "src"))
	case "iframe", "frame":
		if !e.has("srcdoc") {
			r.add(e.load(csp.Frame, "src"))
		}
	case "object":
		r.add(e.load(csp.Object, "data"))
	case "embed":
		r.add(e.load(csp.Object, "src"))
	}
	r.readCSS(e.get("style"), false)
}

// preloaded gives the kind of load for a link's "as" attribute.
var preloaded = map[string]csp.Kind{
	"script": csp.Script, "style": csp.Style, "image": csp.Image, "font": csp.Font, "fetch": csp.Connection,
}

// readLink passes over icons and manifests, which a browser does not load for a frame.
func (r *reader) readLink(e element) {
	relations := strings.Fields(e.keyword("rel"))
	switch kind := preloaded[e.keyword("as")]; {
	case slices.Contains(relations, "stylesheet") && !e.has("disabled"):
		r.add(e.load(csp.Style, "href"))
	case slices.Contains(relations, "modulepreload"):
		r.add(e.load(csp.Script, "href"))
	case slices.Contains(relations, "preload") && kind != "":
		r.add(e.load(kind, "href"))
	}
}

func (r *reader) readBase(e element) {
	if r.hasBase || !e.has("href") {
		return
	}
	r.hasBase = true
	if address, err := csp.ParseURL(e.get("href")); err == nil && address.IsAbs() {
		r.add(e.load(csp.Base, "href"))
		r.base = address
	}
}

// srcsetCandidate matches a URL, which may hold commas, and then its descriptors (HTML, "parse a srcset attribute").
var srcsetCandidate = lazy.Regexp(`([^\s,](?:\S*[^\s,])?)(?:,+|\s[^,]*|$)`)

// readAlternatives reads an <img> or a <source>. The browser picks one URL among those of a picture, video or audio.
func (r *reader) readAlternatives(e element) {
	first := e.load(csp.Image, "src")
	if e.DataAtom == atom.Source {
		first.Kind = csp.Media
	}
	first.Conditional = e.has("srcset") || e.Parent.DataAtom == atom.Picture || e.followsSource()
	r.add(first)
	for _, candidate := range srcsetCandidate().FindAllStringSubmatch(e.get("srcset"), -1) {
		r.add(Load{Kind: csp.Image, URL: candidate[1], From: "<" + e.Data + " srcset>", Conditional: true})
	}
}

func (e element) followsSource() bool {
	previous := e.PrevSibling
	for previous != nil && previous.Type != html.ElementNode {
		previous = previous.PrevSibling
	}
	return previous != nil && previous.DataAtom == atom.Source
}
