package panes

import (
	"slices"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/tui/internal/styled"
	"github.com/mcparley/mcparley/tui/pane"
	"github.com/mcparley/mcparley/tui/state"
	"github.com/mcparley/mcparley/tui/style"
)

// negotiation is the pane that says which extensions work, and why.
type negotiation struct {
	style     *style.Styles
	state     *state.State
	host      pane.Host
	navigator pane.Navigator
	selector  pane.Selector
	client    pane.Client

	column int // the selected one of the evidence columns
}

// The columns that hold evidence.
const (
	clientColumn = iota
	serverColumn
	usedColumn
	evidenceColumns
)

const (
	firstEvidenceColumn = 3 // after the extension, its effect and its origin
	minOtherExtensions  = 2 // stay in sight, or a small screen would hide that there are others
)

// siteNames get shorter and shorter, for a table that does not fit.
var siteNames = []map[decode.Site]string{
	{decode.SiteMeta: "_meta", decode.SiteInitialize: "initialize", decode.SiteDiscover: "server/discover"},
	{decode.SiteMeta: "_meta", decode.SiteInitialize: "initialize", decode.SiteDiscover: "discover"},
	{},
}

// NewNegotiation returns the pane that says which extensions work, and why.
func NewNegotiation(env pane.Env) pane.Pane {
	return &withHandshake{env: env, describe: handshakeSteps, Pane: &negotiation{
		style: env.Style, state: env.State, host: env.Host,
		navigator: env.Navigator, selector: env.Selector, client: env.Client,
	}}
}

func (n *negotiation) Sync(pane.Frame) {}

func (n *negotiation) Pick(row int) {
	n.selector.SelectExtension(n.state.Scope().Negotiation.Extensions[row].Extension.ID)
}

func (n *negotiation) Keys() []pane.Binding {
	move := func(step int) func() { return func() { n.column = pane.Clamp(n.column+step, evidenceColumns) } }
	return append(n.client.AdvertisingKeys(),
		pane.Bind("enter", "go to the advertisement or the first use", "evidence", n.showEvidence),
		pane.Bind("right l", "next column: client, server, first use", "column", move(1)),
		pane.Bind("left h", "previous column", "", move(-1)),
		pane.Bind("y", "copy the verdict", "", n.copyVerdict),
		nextServerKey(n.state, n.selector),
	)
}

func (n *negotiation) Content(frame pane.Frame) pane.Content {
	s := n.style
	width := frame.Width
	scope := n.state.Scope()
	count := len(scope.Negotiation.Extensions)
	caption := s.Dotted(selectedServer(s, n.state), n.caption())
	servers := serversTable(s, n.state, width)
	if count == 0 {
		c := pane.Page(slices.Concat(s.Muted.Wrap(n.whyEmpty(), width), n.capabilities(width), servers))
		c.Caption = caption
		c.Summary = caption
		c.Status = n.advertisedNow()
		return c
	}
	heading := s.Headings("extension", "effect", "origin", "client", "server", "used")
	var c pane.Content
	var table styled.Table
	for _, sites := range siteNames {
		cells := func(row int) []styled.Line { return n.cells(row, sites, frame.Focused) }
		c, table = pane.Table(width, heading, count, scope.Selected, cells)
		if table.Width() < width {
			break
		}
	}
	status := n.status()
	verdict, important := n.verdict(frame)
	c.Caption = caption
	c.Summary = caption
	c.Status = s.Dotted(n.advertisedNow().Cut(width-status.Width()-6), status)
	c.Foot = slices.Concat([]styled.Line{nil}, verdict, n.capabilities(width), servers)
	c.MinFootLines = important
	c.MinExtraRows = minOtherExtensions
	c.Click = func(x int) { n.column = max(0, table.At(x)-firstEvidenceColumn) }
	return c
}

func (n *negotiation) cells(row int, sites map[decode.Site]string, focused bool) []styled.Line {
	s := n.style
	scope := n.state.Scope()
	e := &scope.Negotiation.Extensions[row]
	id := e.Extension.ID
	name := s.Title(catalog.Short(id))
	if n.client.Exists() {
		name = styled.Words(s.Checkbox(n.client.State().Extensions.Get(id).Exists()), name)
	}
	pen, glyph := effectStyle(s, e.Effect)
	effect := styled.Words(pen(glyph+" "+string(e.Effect)), s.SeverityGlyph(scope.Connection.Verdicts[id].Severity))
	server := n.advertisementCell(e.Server, e.ByServer, sites)
	if e.Effect == decode.On && e.ByServer == nil && e.Server != decode.Unseen {
		server = s.Muted("not required")
	}
	used := s.Muted(s.Glyphs.Absent)
	if use := firstUse(e); use != nil {
		used = s.Text(style.FrameName(use.Frame))
	}
	evidence := []styled.Line{n.advertisementCell(e.Client, e.ByClient, sites), server, used}
	if row == scope.Selected && focused {
		evidence[n.column] = evidence[n.column].On(s.Picked)
	}
	return append([]styled.Line{name, effect, s.Muted(string(e.Extension.Standing))}, evidence...)
}

func effectStyle(s *style.Styles, effect decode.Effect) (pen styled.Pen, glyph string) {
	switch effect {
	case decode.On:
		return s.Good, s.Glyphs.On
	case decode.Off:
		return s.Text, s.Glyphs.Off
	case decode.Partial:
		return s.Warning, s.Glyphs.Partial
	}
	return s.Muted, s.Glyphs.Unknown
}

func (n *negotiation) advertisementCell(
	presence decode.Presence, by *decode.Advertisement, sites map[decode.Site]string,
) styled.Line {
	s := n.style
	switch {
	case presence == decode.Unseen:
		return s.Muted("not seen")
	case by == nil:
		return s.Muted(s.Glyphs.Absent)
	case presence == decode.Varies:
		return styled.Words(s.Warning("varies"), s.Text(style.FrameName(by.Frame)))
	}
	return styled.Words(s.Side(by.Side)(sites[by.Site]), s.Text(style.FrameName(by.Frame)))
}

// firstUse prefers the server's, which proves that the server has the extension.
func firstUse(e *decode.ExtensionStatus) *decode.ExtensionUse {
	if e.Usage.ByServer != nil || e.Usage.Messages == 0 {
		return e.Usage.ByServer
	}
	return &e.Usage.First
}

// showEvidence goes to an advertisement or, where there is none, to the capabilities that lack it.
func (n *negotiation) showEvidence() {
	scope := n.state.Scope()
	e := scope.Extension()
	if e == nil {
		return
	}
	side := capture.Client
	declared := scope.Negotiation.Client
	if n.column == serverColumn {
		side = capture.Server
		declared = scope.Negotiation.Server
	}
	switch {
	case n.column == usedColumn && firstUse(e) == nil:
		n.host.Flash("No message used this extension.")
	case n.column == usedColumn:
		n.navigator.Jump(firstUse(e).Location)
	case e.By(side) != nil:
		n.navigator.Jump(e.By(side).Location)
	case declared != nil:
		n.navigator.Jump(declared.Location)
	default:
		n.host.Flash("The " + string(side) + "'s capabilities were not recorded.")
	}
}
