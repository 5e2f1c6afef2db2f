package apps

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"golang.org/x/net/websocket"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/bug"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

const writeTimeout = 10 * time.Second

// page is the bridge to web/page.js in one browser tab.
type page struct {
	socket  *websocket.Conn
	browser browserFacts
}

// browserFacts is what only the browser knows. The page sends it first, and again when it changes.
type browserFacts struct {
	Width       int    `json:"width"` // of the stage, which is the room for the view
	Height      int    `json:"height"`
	InlineWidth int    `json:"inlineWidth"` // the width less the margins
	Theme       Theme  `json:"theme"`
	Locale      string `json:"locale"`
	TimeZone    string `json:"timeZone"`
	Hidden      bool   `json:"hidden"` // the tab is in the background, where it is not drawn and may be frozen
}

// command is something that the page is told to do. Each is a member of "commands" in page.js.
type command string

const (
	showCall     command = "call"
	showOutcome  command = "outcome"
	showLayout   command = "layout"
	showStatus   command = "status"
	showProblem  command = "problem"
	showQuestion command = "ask"
	showDecision command = "decided"
	addFrame     command = "load"
	postToFrame  command = "post"
	removeFrame  command = "remove"
)

// send does nothing without a page. A failure closes the socket, which its reader notices.
func (p *page) send(name command, argument any) {
	if p == nil {
		return
	}
	_ = p.socket.SetWriteDeadline(time.Now().Add(writeTimeout))
	if websocket.Message.Send(p.socket, string(rawjson.Marshal([]any{name, argument}))) != nil {
		p.close()
	}
}

func (p *page) close() { _ = p.socket.Close() }

// pageEvent is one line from the page. One member is set, besides Load.
type pageEvent struct {
	Browser *browserFacts `json:"browser"`
	Choice  *Display      `json:"choice"`
	Reload  bool          `json:"reload"`
	Cancel  bool          `json:"cancel"`

	Load     int           `json:"load"`   // the view that the following members concern
	Posted   rawjson.Value `json:"posted"` // by the sandbox's frame, so it may be anything
	Decision *decision     `json:"decision"`
}

// servePage reads a page's events until it goes. A later page takes the place of an earlier one.
func (h *Host) servePage(socket *websocket.Conn) {
	defer bug.Recover(h.stop)
	p := &page{socket: socket}
	h.locked(func() { h.setPage(p) })
	lines := bufio.NewScanner(socket)
	lines.Buffer(nil, maxMessageSize)
	for lines.Scan() && h.ctx.Err() == nil {
		h.locked(func() {
			if h.page == p && h.ctx.Err() == nil {
				h.handlePageEvent(lines.Bytes())
			}
		})
	}
	h.locked(func() {
		if h.page != p {
			return
		}
		if h.view != nil && errors.Is(lines.Err(), bufio.ErrTooLong) {
			h.view.end(capture.EndOversized, fmt.Sprintf("The view sent a message of over %d MiB.", maxMessageSize>>20))
		}
		h.setPage(nil)
	})
}

func (h *Host) handlePageEvent(line []byte) {
	var event pageEvent
	_, err := rawjson.Parse(string(line))
	if errors.Is(err, rawjson.ErrTooDeep) && h.view != nil {
		h.view.end(capture.EndOversized, fmt.Sprintf("The view sent a message that is %v.", err))
	}
	if err != nil || json.Unmarshal(line, &event) != nil {
		return
	}
	isCurrent := h.view != nil && h.view.number == event.Load
	switch {
	case event.Browser != nil:
		isFirst := h.page.browser == browserFacts{}
		h.page.browser = *event.Browser
		if isFirst {
			h.greetPage()
		}
		h.applyDisplay()
	case event.Choice != nil && event.Choice.Check() == nil:
		h.display = h.display.with(*event.Choice)
		h.applyDisplay()
	case event.Reload:
		h.spawn(func() { _ = h.Reload(h.ctx) }) // The page shows a failure.
	case event.Cancel:
		h.CancelCall()
	case isCurrent && event.Decision != nil:
		consentDialog{h.view}.decide(*event.Decision)
	case isCurrent && event.Posted.Exists():
		h.view.receive(event.Posted)
	}
}

func (h *Host) greetPage() {
	h.page.send(showCall, map[string]string{"tool": h.toolName(), "arguments": string(h.options.Arguments)})
	if h.call != nil {
		h.page.send(showOutcome, h.call)
	}
	if h.view == nil {
		h.loadView()
	}
}
