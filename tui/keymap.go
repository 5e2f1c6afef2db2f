package tui

import (
	"slices"
	"strconv"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/tui/dialogs"
	"github.com/mcparley/mcparley/tui/drive"
	"github.com/mcparley/mcparley/tui/homescreen"
	"github.com/mcparley/mcparley/tui/pane"
	"github.com/mcparley/mcparley/tui/state"
)

// keymap is the key table. The dispatch, the footer, the help and docs/reference/keys.md all come from it.
type keymap struct {
	env       pane.Env
	store     *state.Store
	host      *host
	navigator *navigator
	driver    *drive.Driver
	exporter  Exporter
	guide     pane.Guide // may be nil
}

// keySection is the bindings that work in one place.
type keySection struct {
	name     string
	bindings []pane.Binding
}

// keysWhileTyping are the shared keys that still work in a pane.TextInput.
var keysWhileTyping = []string{"up", "down", "pgup", "pgdown", "ctrl+c"}

var urlPattern = lazy.Regexp(`https?://\S+`)

func (k *keymap) dispatch(key tea.KeyMsg) {
	if key.Type == tea.KeyCtrlC { // This comes before anything that could panic.
		k.host.quit()
		return
	}
	front := k.navigator.frontBox()
	if prompt := k.host.prompt; prompt != nil {
		if done := prompt.Press(key, front.Move); done && k.host.prompt == prompt {
			k.host.prompt = nil
		}
	} else if run := pane.FindAction(k.frontKeys(), key); run != nil {
		k.host.guard(front, run)
	} else if run := pane.FindAction(k.sharedKeys(), key); run != nil {
		run()
	} else if input, ok := front.Pane.(pane.TextInput); ok {
		k.host.guard(front, func() { input.Type(key) })
	}
}

// active returns the bindings that work now.
func (k *keymap) active() []pane.Binding { return slices.Concat(k.frontKeys(), k.sharedKeys()) }

// table returns all bindings, whether or not they work now.
func (k *keymap) table() []keySection {
	table := []keySection{
		{"The tour", k.guideKeys()},
		{"Everywhere", k.commonKeys()},
		{"Moving", k.movingKeys()},
		{"Calling a server", k.callingKeys()},
		{"Playback", playbackKeys(k.env, k.store.Player())},
	}
	for _, s := range k.navigator.slots {
		table = append(table, keySection{s.kind.title, s.box.Pane.Keys()})
	}
	for _, kind := range viewKinds {
		table = append(table, keySection{kind.title, kind.create(k.env).Keys()})
	}
	browse, result, changes := k.driver.ViewKeys()
	table = append(table,
		keySection{"Browse", browse},
		keySection{"Result", result},
		keySection{"Changes", changes},
		keySection{"A form", dialogs.NewForm(k.env, dialogs.FormSpec{}).Keys()},
		keySection{"A URL to open", dialogs.NewURL(k.env, dialogs.URLSpec{}).Keys()},
		keySection{"The home screen", homescreen.Keys()},
	)
	return slices.DeleteFunc(table, func(s keySection) bool { return s.bindings == nil })
}

func (k *keymap) frontKeys() (keys []pane.Binding) {
	front := k.navigator.frontBox()
	k.host.guard(front, func() { keys = front.Pane.Keys() })
	return keys
}

func (k *keymap) sharedKeys() []pane.Binding {
	if _, typing := k.navigator.Front().(pane.TextInput); typing {
		return whileTyping(slices.Concat(k.movingKeys(), k.commonKeys()))
	}
	playback := playbackKeys(k.env, k.store.Player())
	return slices.Concat(k.guideKeys(), playback, k.callingKeys(), k.movingKeys(), k.commonKeys())
}

func (k *keymap) guideKeys() []pane.Binding {
	if k.guide == nil {
		return nil
	}
	return k.guide.Keys()
}

func whileTyping(bindings []pane.Binding) (kept []pane.Binding) {
	for _, b := range bindings {
		for _, key := range keysWhileTyping {
			if b.Has(key) {
				kept = append(kept, pane.Binding{Keys: key, Run: b.Run})
			}
		}
	}
	return kept
}

func (k *keymap) commonKeys() []pane.Binding {
	n := k.navigator
	onPanes := !n.viewOpen()
	keys := []pane.Binding{
		k.escapeKey(),
		pane.Bind("tab", "next pane", "pane", func() { n.moveFocus(1) }).HintWhen(onPanes),
		pane.Bind("shift+tab", "previous pane", "", func() { n.moveFocus(-1) }),
		pane.Bind("/", "filter the exchanges", "filter", k.askFilter).HintWhen(onPanes),
		pane.Bind("!", "only the exchanges with findings, or all again", "", k.toggleFindingsFilter),
		pane.Bind("a", "the whole connection's negotiation, or the exchange's", "", k.store.ToggleWholeConnection),
		pane.Bind("z", "zoom the pane", "zoom", func() { n.zoomed = !n.zoomed }).HintWhen(onPanes),
		exportKey(k.env, k.exporter),
	}
	help := viewKind{"Help", "?", "keys and filters", "help", k.newHelp}
	for _, kind := range append(slices.Clip(viewKinds), help) {
		keys = append(keys, pane.Bind(kind.key, kind.help, kind.hint, func() { n.toggle(kind, k.env) }).HintWhen(onPanes))
	}
	return append(keys, pane.Bind("q ctrl+c", "quit", "quit", k.host.quit))
}

func (k *keymap) newHelp(env pane.Env) pane.Pane {
	return &helpView{style: env.Style, sections: k.table()}
}

func (k *keymap) movingKeys() []pane.Binding {
	front := k.navigator.frontBox()
	keys := front.MovingKeys(func(rows int) { k.host.guard(front, func() { front.Move(rows) }) })
	for i, s := range k.navigator.slots {
		keys = append(keys, pane.Bind(strconv.Itoa(i+1), "to "+s.kind.title, "", func() { k.navigator.focusOn(i) }))
	}
	return keys
}

func (k *keymap) callingKeys() []pane.Binding {
	address := urlPattern().FindString(k.host.notice.Text)
	copyURL := pane.Bind("u", "copy the URL in the notice, such as a sign-in's", "copy URL", func() {
		if address == "" {
			k.host.Flash("There is no notice with a URL.")
			return
		}
		k.host.Copy("the URL", func() string { return address })
	})
	return append([]pane.Binding{copyURL.HintWhen(address != "")}, k.driver.Keys(k.navigator.viewOpen())...)
}

// escapeKey undoes the latest thing that it can. The way back from a jump always has room in the footer.
func (k *keymap) escapeKey() pane.Binding {
	bind := func(undo func(), hint string) pane.Binding {
		return pane.Bind("esc", "go back; or clear the search, zoom, notice or filter", hint, undo)
	}
	n := k.navigator
	if undoer, ok := n.Front().(pane.Undoer); ok {
		if undo, hint := undoer.Undo(); undo != nil {
			return bind(undo, hint)
		}
	}
	switch {
	case n.viewOpen():
		return bind(n.Close, "close")
	case len(n.history) > 0:
		return bind(n.undoJump, "back").Pin()
	case n.zoomed:
		return bind(func() { n.zoomed = false }, "unzoom")
	case k.host.notice.Text != "":
		return bind(func() { k.host.Notify(Notice{}) }, "dismiss")
	case k.env.State.Playback().Active:
		return bind(k.store.Player().End, "end playback")
	case k.env.State.Timeline().Filtered():
		return bind(func() { _ = k.store.SetFilter("") }, "clear filter")
	case n.focus != exchangesPane:
		return bind(func() { n.focusOn(exchangesPane) }, "")
	}
	return bind(nil, "")
}
