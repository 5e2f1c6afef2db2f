package drive

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/session/live/client"
	"github.com/mcparley/mcparley/tui/dialogs"
	"github.com/mcparley/mcparley/tui/job"
	"github.com/mcparley/mcparley/tui/pane"
)

// advertiser changes the extensions that mcparley advertises.
type advertiser struct {
	env          pane.Env
	driver       *Driver
	lastSettings rawjson.Object // by extension; they outlast turning it off
}

func (a *advertiser) keys() []pane.Binding {
	onSelected := func(act func(id string)) func() {
		return func() {
			e := a.env.State.Scope().Extension()
			if e == nil {
				a.env.Host.Flash("There is no extension to select. Press + to add one.")
				return
			}
			a.env.Selector.SelectExtension(e.Extension.ID)
			act(e.Extension.ID)
		}
	}
	keys := []pane.Binding{
		pane.Bind("t", "make mcparley advertise the extension, or stop", "on/off", onSelected(a.toggle)),
		pane.Bind("E", "edit mcparley's settings for the extension", "settings", onSelected(a.editSettings)),
		pane.Bind("w", "repeat the selected call with the extension switched on or off, and compare", "compare",
			onSelected(a.repeatToggled)),
		pane.Bind("m", "advertise the same extensions as the server", "match server", a.matchServer),
		pane.Bind("+", "advertise an extension that is not in the table", "add", a.askExtension),
		pane.Bind("v", "reconnect with another protocol version", "version", a.driver.askProtocol),
	}
	for i, key := range keys {
		keys[i] = a.driver.Require(key)
	}
	return keys
}

func (a *advertiser) current() rawjson.Object { return a.driver.state.Extensions }

// advertise takes effect at once, and lists again so that the effect shows.
func (a *advertiser) advertise(extensions rawjson.Object) {
	d := a.driver
	for _, member := range a.current() {
		a.lastSettings = a.lastSettings.With(member.Key, member.Value)
	}
	d.client.Advertise(extensions)
	d.ClientChanged()
	if d.state.Err != nil || d.state.Era != mcp.EraModern {
		d.restart()
		return
	}
	d.Run(func(ctx context.Context, c *client.Client) error {
		if err := c.Survey(ctx); err != nil || len(listItems(c)) > 0 {
			return err
		}
		_, err := c.Call(ctx, mcp.Discover, "") // There was nothing to list.
		return err
	})
}

// serverExtensions returns those that the server advertised last, which a later server/discover may have changed.
func (a *advertiser) serverExtensions() rawjson.Value {
	declared := a.env.State.LastConnection().Negotiation.Server
	if declared != nil && !a.env.State.Playback().Active {
		return declared.Capabilities.Get("extensions")
	}
	return a.driver.state.Capabilities.Get("extensions")
}

// defaultSettings returns the catalogue's for a client, or else the server's own.
func (a *advertiser) defaultSettings(id string) rawjson.Value {
	servers := a.serverExtensions().Get(id)
	if !servers.IsObject() {
		servers = "{}"
	}
	return cmp.Or(a.env.State.Session().Catalog.Get(id).Client.Default, servers).Compact()
}

// settingsFor returns those that mcparley has for an extension, or had last, or would start with.
func (a *advertiser) settingsFor(id string) rawjson.Value {
	return cmp.Or(a.current().Get(id), a.lastSettings.Get(id), a.defaultSettings(id))
}

func (a *advertiser) toggled(extensions rawjson.Object, id string) rawjson.Object {
	if extensions.Get(id).Exists() {
		return extensions.With(id, "")
	}
	return extensions.With(id, a.settingsFor(id))
}

func (a *advertiser) toggle(id string) { a.advertise(a.toggled(a.current(), id)) }

func (a *advertiser) editSettings(id string) {
	description := "The server does not advertise this extension."
	if servers := a.serverExtensions().Get(id); servers.Exists() {
		description = "The server advertises " + string(servers.Compact()) + "."
	}
	a.env.Navigator.Open("Settings", dialogs.NewForm(a.env, dialogs.FormSpec{
		Caption: "for mcparley to advertise", Verb: "advertise",
		Intro:  dialogs.Intro(a.env.Style, id, description),
		Schema: a.env.State.Session().Catalog.Get(id).Client.Settings.JSON(),
		Values: a.settingsFor(id),
		Submit: func(settings rawjson.Value) { a.advertise(a.current().With(id, settings)) },
	}))
}

// matchServer includes extensions that the server uses without advertising them, as the official Apps servers do.
func (a *advertiser) matchServer() {
	var extensions rawjson.Object
	for id := range a.serverExtensions().Members() {
		extensions = extensions.With(id, a.defaultSettings(id))
	}
	for _, e := range a.env.State.Scope().Connection.Negotiation.Extensions {
		if e.Usage.ByServer != nil && e.Server != decode.Advertised {
			extensions = extensions.With(e.Extension.ID, a.defaultSettings(e.Extension.ID))
		}
	}
	if extensions == nil {
		a.env.Host.Flash("The server offers no extension.")
		return
	}
	a.advertise(extensions)
}

func (a *advertiser) askExtension() {
	known := a.env.State.Session().Catalog
	var choices []string
	for _, extension := range known.All() {
		if !a.current().Get(extension.ID).Exists() {
			choices = append(choices, catalog.Short(extension.ID))
		}
	}
	a.env.Host.Ask(pane.Question{Label: "advertise", Choices: choices, OnAnswer: func(name string) error {
		id := known.Expand(strings.TrimSpace(name))
		if !strings.Contains(id, "/") {
			return errors.New("give a whole identifier, such as com.example/name")
		}
		a.env.Selector.SelectExtension(id)
		a.advertise(a.current().With(id, a.settingsFor(id)))
		return nil
	}})
}

// repeatToggled sends the selected call again with one extension toggled, and shows both answers.
func (a *advertiser) repeatToggled(id string) {
	calls := a.driver.calls
	row, found := calls.selected()
	if !found {
		return
	}
	// A task that mcparley gave up on looks as if it were running for ever.
	if a.env.State.Running(row) && (row.Status == session.Pending || len(calls.running) > 0) {
		a.env.Host.Flash("The selected call is still running.")
		return
	}
	source := a.env.State.Session()
	calls.readRequest(row, func(request client.Request) {
		a.env.Host.Background(func() job.Apply {
			var advertised rawjson.Object
			if negotiation, _, _ := source.NegotiationAt(row.Index); negotiation.Client != nil {
				advertised = negotiation.Client.Capabilities.Get("extensions").Object()
			}
			before := recordedReply(source, row.Index)
			return func() {
				request.Extensions = new(a.toggled(advertised, id))
				a.env.Selector.SelectRow(row.Index) // The user may want to try another extension on the same call.
				repeated := calls.start(&liveCall{request: request})
				a.env.Navigator.Open("With and without", newComparisonView(a.env, id, row, before, repeated))
			}
		})
	})
}
