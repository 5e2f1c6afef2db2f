// Package viewhtml reads what an App's view will load from its HTML alone. It fetches and runs nothing.
package viewhtml

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/mcparley/mcparley/internal/lib/csp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// Document is what a view's text says of itself.
type Document struct {
	IsHTML    bool   // if not, it is a file's path, JSON or other text, and the rest is empty
	HasScript bool   // it has code that a browser runs, without which it cannot talk to its host
	Loads     []Load // in the order of the text, each once
}

// Load is a URL that a browser fetches for the view.
type Load struct {
	Kind csp.Kind
	URL  string // as written, or resolved where the view has an absolute <base>
	From string // the element and attribute, as "<script src>"; or "import", "@import", "@font-face" or "url()"
	// Conditional is set where the browser may never ask for the URL: a style rule that may match no element,
	// or one of several alternatives.
	Conditional bool
}

// Parse reads a view. It fails only where the elements are nested too deeply to read.
func Parse(text string) (Document, error) {
	if !isHTML(text) {
		return Document{}, nil
	}
	root, err := html.Parse(strings.NewReader(text))
	if err != nil {
		return Document{IsHTML: true}, err
	}
	r := reader{document: Document{IsHTML: true}, seen: map[Load]bool{}, imports: map[string]string{}}
	r.readChildren(root)
	return r.document, nil
}

// isHTML takes text that starts with markup and has a tag, or that has the tags of a whole document anywhere.
func isHTML(text string) bool {
	text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	if _, err := rawjson.Parse(text); err == nil {
		return false
	}
	startsWithMarkup := strings.HasPrefix(text, "<")
	wholeDocument := []atom.Atom{atom.Html, atom.Body, atom.Script}
	tokens := html.NewTokenizer(strings.NewReader(text))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		isTag := kind == html.StartTagToken || kind == html.SelfClosingTagToken || kind == html.DoctypeToken
		if isTag && (startsWithMarkup || slices.Contains(wholeDocument, tokens.Token().DataAtom)) {
			return true
		}
	}
	return false
}

// reader collects a Document in one walk of the tree.
type reader struct {
	document Document
	seen     map[Load]bool
	hasBase  bool
	base     *url.URL          // if the first <base> is absolute
	imports  map[string]string // from import maps
}

func (r *reader) readChildren(parent *html.Node) {
	for node := range parent.ChildNodes() {
		if node.Type != html.ElementNode {
			continue
		}
		e := element{node}
		isInert := node.DataAtom == atom.Template && !e.has("shadowrootmode")
		if !isInert {
			r.readElement(e)
			r.readChildren(node)
		}
	}
}

func (r *reader) add(load Load) {
	load.URL = strings.TrimSpace(load.URL)
	if load.URL == "" || strings.HasPrefix(load.URL, "#") {
		return
	}
	if address, err := csp.ParseURL(load.URL); err == nil && r.base != nil && !address.IsAbs() {
		load.URL = r.base.ResolveReference(address).String()
	}
	if !r.seen[load] {
		r.seen[load] = true
		r.document.Loads = append(r.document.Loads, load)
	}
}
