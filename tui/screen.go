package tui

import (
	"slices"
	"time"

	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/tui/internal/styled"
	"github.com/mcparley/mcparley/tui/pane"
	"github.com/mcparley/mcparley/tui/widget"
)

// screen lays out the panes or the top view, and draws them between the bars.
type screen struct {
	env       pane.Env
	host      *host
	navigator *navigator
	bars      *bars

	size  widget.Size
	shown []tabGroup
}

// tabGroup is the boxes that share one place, and the one of them that is drawn.
type tabGroup struct {
	front *widget.Box
	tabs  []*widget.Box
}

func (s *screen) resize(size widget.Size) {
	s.size = size
	for _, slot := range s.navigator.slots {
		slot.needed = 0
		slot.wanted = 0
	}
}

// render starts again if a pane panics on the way, so that the pane's replacement shows at once.
func (s *screen) render() (view string) {
	if s.size.TooSmall() {
		s.hideAll()
		return widget.TooSmallScreen(s.env.Style, s.size)
	}
	for range len(s.navigator.slots) + 2 {
		brokenBefore := s.host.brokenPanes
		top := s.bars.top(s.size)
		area := widget.Rect{Y: len(top), Width: s.size.Width, Height: s.size.Height - len(top) - 1}
		s.arrange(area)
		view = widget.Render(slices.Concat(top, s.draw(area), []styled.Line{s.bars.footer(area.Width)}), area.Width)
		if s.host.brokenPanes == brokenBefore {
			break
		}
	}
	return view
}

func (s *screen) hideAll() {
	s.shown = nil
	s.navigator.frontBox().Clear()
	for _, slot := range s.navigator.slots {
		slot.box.Clear()
	}
}

// arrange syncs the panes, and gives each box its content and its place.
// A pane's height depends on its content, and that on its width, so the layout is made twice.
func (s *screen) arrange(area widget.Rect) {
	n := s.navigator
	for i, place := range s.layout(area) {
		slot := n.slots[i]
		place.Height = area.Height
		s.sync(slot.box, place)
		if !n.viewOpen() {
			s.load(slot.box, place)
			needed, wanted := slot.box.Heights()
			slot.needed = max(slot.needed, needed)
			slot.wanted = max(slot.wanted, wanted)
		}
	}
	if n.viewOpen() {
		s.arrangeView(area)
		return
	}
	for i, place := range s.layout(area) {
		n.slots[i].box.Place(place)
	}
	s.shown = groupTabs(n.slots, n.slots[s.firstLowerTab()])
}

// firstLowerTab is the lower pane that has most to say. Notes matter less than the extensions that they are about.
func (s *screen) firstLowerTab() int {
	summary := s.env.State.Summary()
	hasFault := summary.Count(rules.Error)+summary.Count(rules.Warning) > 0
	if hasFault || s.env.State.Scope().Extension() == nil {
		return warningsPane
	}
	return negotiationPane
}

// arrangeView shows the top view. Those under it appear as its tabs.
func (s *screen) arrangeView(area widget.Rect) {
	group := tabGroup{front: s.navigator.frontBox()}
	for _, view := range s.navigator.views {
		group.tabs = append(group.tabs, view.box)
	}
	s.sync(group.front, area)
	s.load(group.front, area)
	group.front.Place(area)
	s.shown = []tabGroup{group}
}

func (s *screen) frame(box *widget.Box, place widget.Rect) pane.Frame {
	frame := box.Frame(place, box == s.navigator.frontBox())
	frame.Zoomed = frame.Focused && s.navigator.zoomed
	return frame
}

func (s *screen) sync(box *widget.Box, place widget.Rect) {
	s.host.guard(box, func() { box.Pane.Sync(s.frame(box, place)) })
}

func (s *screen) load(box *widget.Box, place widget.Rect) {
	s.host.guard(box, func() { box.Load(s.frame(box, place)) })
}

func (s *screen) layout(area widget.Rect) []widget.Rect {
	n := s.navigator
	demands := make([]demand, len(n.slots))
	for i, slot := range n.slots {
		demands[i] = demand{slot.kind.band, slot.needed, slot.wanted}
	}
	return layout(area, demands, n.focus, n.zoomed)
}

// groupTabs groups the panes that have the same place. The one that had the focus last is in front.
// If none has had it, the preferred one is, or else the first.
func groupTabs(slots []*slot, preferred *slot) (groups []tabGroup) {
	for _, candidate := range slots {
		front := candidate
		var tabs []*widget.Box
		for _, other := range slots {
			if other.box.Rect() != candidate.box.Rect() {
				continue
			}
			if tabs == nil || other.focusedAt > front.focusedAt || other == preferred && front.focusedAt == 0 {
				front = other
			}
			tabs = append(tabs, other.box)
		}
		if front == candidate {
			groups = append(groups, tabGroup{front.box, tabs})
		}
	}
	return groups
}

func (s *screen) draw(area widget.Rect) []styled.Line {
	lines := make([]styled.Line, area.Height)
	for _, group := range s.shown {
		box := group.front
		top := box.Rect().Y - area.Y
		s.host.guard(box, func() {
			for i, line := range box.Draw(s.env.Style, group.tabs, box == s.navigator.frontBox()) {
				lines[top+i] = append(lines[top+i], line...)
			}
		})
	}
	return lines
}

// boxAt returns the box that is drawn at a cell, if any, with its tabs. A view takes the whole screen.
func (s *screen) boxAt(x, y int) (box *widget.Box, tabs []*widget.Box) {
	for _, group := range s.shown {
		if s.navigator.viewOpen() || group.front.Rect().Contains(x, y) {
			return group.front, group.tabs
		}
	}
	return nil, nil
}

// visibleRows returns the indexes of the session's rows that are on the screen.
func (s *screen) visibleRows() (rows []int) {
	for _, group := range s.shown {
		rows = append(rows, group.front.SessionRows()...)
	}
	return rows
}

// refreshDelays returns how soon each timer on the screen has to be drawn again.
func (s *screen) refreshDelays() (delays []time.Duration) {
	for _, group := range s.shown {
		delays = append(delays, group.front.Refresh())
	}
	for _, row := range s.visibleRows() {
		delays = append(delays, widget.TimerRefresh(s.env.State, s.env.State.Row(row)))
	}
	return slices.DeleteFunc(delays, func(delay time.Duration) bool { return delay == 0 })
}
