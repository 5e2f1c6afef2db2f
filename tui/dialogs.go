package tui

import (
	"cmp"
	"net/url"
	"os"
	"slices"
	"strings"
	"unicode"

	tea "github.com/charmbracelet/bubbletea"

	results "github.com/mcparley/mcparley/internal/content"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
	"github.com/mcparley/mcparley/session/client"
	"github.com/mcparley/mcparley/tui/internal/ink"
)

func (a *app) openDialog(in *input) {
	switch {
	case in.dialog != nil:
	case in.Kind == client.URLInput:
		in.dialog = &visit{app: a, in: in}
	case in.Kind == client.SamplingInput:
		in.dialog = newForm(a, a.samplingForm(in))
	case in.Kind == client.RootsInput:
		in.dialog = newForm(a, a.rootsForm(in))
	default:
		in.dialog = newForm(a, formSpec{
			caption: protocol.Elicit, verb: "accept", answers: in, schema: cmp.Or(in.Params.Get("requestedSchema"), "{}"),
			intro:  func(width int) []ink.Line { return a.asks(in, width) },
			submit: func(values rawjson.Value) { a.answer(in, client.Accepted(values)) },
		})
	}
	a.openView("Answer", in.dialog)
	a.view.answers = in
}

// asks says who asks, and for what.
func (a *app) asks(in *input, width int) []ink.Line {
	var itself ink.Line
	if all := a.summary.Connections; len(all) > 0 && all[len(all)-1].Server != "" {
		itself = a.muted("(" + all[len(all)-1].Server + ")")
	}
	return append([]ink.Line{ink.Words(a.server(a.asker()).On(a.title), itself, a.title("asks"))}, a.text.Wrap(in.summary(), width)...)
}

func (a *app) samplingForm(in *input) formSpec {
	blocks := results.Blocks(in.Params)
	if system := in.Params.Get("systemPrompt").Text(); system != "" {
		blocks = slices.Insert(blocks, 0, results.Block{Kind: results.Text, Role: "system", MediaType: "text/plain", Text: system})
	}
	return formSpec{
		caption: protocol.Sample, verb: "answer", answers: in,
		schema: `{"required":["answer"],"properties":{"answer":{"type":"string","description":"The server gets this in place of a model's answer."}}}`,
		intro: func(width int) []ink.Line {
			lines := append(a.asks(in, width), nil)
			for _, line := range writeBlocks(blocks, width) {
				lines = append(lines, a.resultLine(line, width))
			}
			return lines
		},
		submit: func(values rawjson.Value) { a.answer(in, client.Sampled(plain(values.Get("answer")))) },
	}
}

func (a *app) rootsForm(in *input) formSpec {
	here, _ := os.Getwd()
	return formSpec{
		caption: protocol.ListRoots, verb: "share", answers: in, values: `{"folder":` + rawjson.Quote(here) + `}`,
		schema: `{"properties":{"folder":{"type":"string","description":"A path or a file:// URI. Your answer holds until you quit."},` +
			`"more":{"type":"array","items":{"type":"string"},"description":"Further roots, as in [\"/srv\", \"docs\"]."}}}`,
		intro: func(width int) []ink.Line { return a.asks(in, width) },
		submit: func(values rawjson.Value) {
			var uris []string
			for _, root := range append([]string{values.Get("folder").Text()}, values.Get("more").Texts()...) {
				if uri, err := results.RootURI(fromHome(root)); root != "" && err == nil {
					uris = append(uris, uri)
				}
			}
			a.answer(in, client.Roots(uris...))
		},
	}
}

// visit is the dialog of a URL that the server wants the user to go to.
type visit struct {
	inert
	*app
	in *input
}

func (*visit) typed(tea.KeyMsg) {}

func (v *visit) address() string { return v.in.Params.Get("url").Text() }

func (v *visit) content(width int) content {
	const labelWidth = 6
	width = min(width, readable)
	host, doubt := hostOf(v.address())
	c := page(slices.Concat(
		v.asks(v.in, width), []ink.Line{nil},
		v.title.Hang(v.muted("site").Fit(labelWidth), host, width),
		v.warning.Hang(v.warning(v.Warning).Fit(labelWidth), doubt, width),
		v.accent.Hang(v.muted("URL").Fit(labelWidth), v.address(), width), []ink.Line{nil},
		v.muted.Wrap("Nothing opens unless you press o. Press enter once you have finished there.", width),
	))
	c.caption, c.status = v.muted(protocol.Elicit), v.queued()
	return c
}

// hostOf returns where a URL really leads, and any reason for doubt (Elicitation, "Safe URL Handling").
func hostOf(address string) (host, doubt string) {
	page, err := url.Parse(address)
	switch {
	case err != nil || page.Host == "" || page.Scheme != "http" && page.Scheme != "https":
		return "", "This is no http or https URL, so it will not be opened."
	case page.User != nil:
		doubt = "What stands before the @ is not the site."
	case strings.Contains(strings.ToLower(page.Host), "xn--") || strings.ContainsFunc(page.Host, func(r rune) bool { return r > unicode.MaxASCII }):
		doubt = "This name has letters from outside ASCII, which can pass for another site's."
	case page.Scheme == "http":
		doubt = "The connection to it is not encrypted."
	}
	return page.Host, doubt
}

func (v *visit) keys() []binding {
	return slices.Concat([]binding{
		{"o", "open the URL in the browser", "open", v.open},
		{"y", "copy the URL", "copy", func() { v.copy("the URL", v.address) }},
		{"enter", "accept, once you have finished there", "done", func() {
			v.closeView()
			v.answer(v.in, client.Accepted(""))
		}},
	}, v.answerKeys(v.in), []binding{v.leaveKey(v.in)})
}

func (v *visit) open() {
	v.flash = "Opened in the browser. Press enter once you have finished there."
	if err := v.browser(v.address()); err != nil {
		v.flash = "Not opened: " + err.Error() + ". y copies it."
	}
}
