package tui

import (
	"slices"

	"github.com/mcparley/mcparley/tui/pane"
	"github.com/mcparley/mcparley/tui/widget"
)

const (
	leftPercent   = 56 // of the width, for all of a band's panes but the last
	minBandHeight = widget.Borders + 1
	focusWeight   = 3 // how many times more the focused band weighs

	// Exchanges keeps this much height, if it has the rows for it, whatever the other panes need.
	keptHeight          = 12
	keptHeightUnfocused = 8
	maxKeptPercent      = 55

	// A narrow screen with less height cannot show a finding's fix and the negotiation at once.
	minHeightForAllBands = 28
)

// bandWeights share the height among the bands that want more. Any further band weighs as much as the last.
var bandWeights = []int{9, 7, 6}

// demand is the height that shows the most important part of a pane, and the height that would show all of it.
type demand struct{ band, needed, wanted int }

// band is the panes that stand side by side.
type band struct {
	panes                          []int
	number                         int
	needed, wanted, weight, height int
	focused                        bool
}

// layout places each pane. Panes that get the same place are tabs.
func layout(area widget.Rect, demands []demand, focus int, zoomed bool) []widget.Rect {
	places := slices.Repeat([]widget.Rect{area}, len(demands))
	folded := area.Width < widget.MinWideWidth
	hasFinding := demands[warningsPane].needed > minBandHeight
	crowded := folded && hasFinding && area.Height < minHeightForAllBands
	if crowded {
		demands = inTwoBands(demands)
	}
	bands := groupBands(demands)
	if zoomed || area.Height < 2*minBandHeight*len(bands) {
		return places
	}
	focused := demands[focus].band
	if focused > 0 || folded && focus > 0 { // The opening screen favours no band.
		bands[focused].focused = true
		bands[focused].weight *= focusWeight
	}
	kept := keptHeight
	if focused > 0 || crowded {
		kept = keptHeightUnfocused
	}
	kept = min(kept, demands[exchangesPane].wanted, area.Height*maxKeptPercent/100)
	bands[0].height = max(bands[0].height, kept)
	shareHeight(bands, area.Height)
	y := area.Y
	for _, b := range bands {
		x := area.X
		others := len(b.panes) - 1
		for n, i := range b.panes {
			places[i] = widget.Rect{X: x, Y: y, Width: area.X + area.Width - x, Height: b.height}
			if !folded && n < others {
				places[i].Width = area.Width * leftPercent / 100 / others
				x += places[i].Width
			}
		}
		y += b.height
	}
	return places
}

// inTwoBands puts all the panes below the first band into one band.
func inTwoBands(demands []demand) []demand {
	demands = slices.Clone(demands)
	for i := range demands {
		demands[i].band = min(demands[i].band, 1)
	}
	return demands
}

func groupBands(demands []demand) (bands []band) {
	for i, d := range demands {
		for len(bands) <= d.band {
			weight := bandWeights[pane.Clamp(len(bands), len(bandWeights))]
			bands = append(bands, band{number: len(bands), weight: weight, height: minBandHeight})
		}
		b := &bands[d.band]
		b.panes = append(b.panes, i)
		b.needed = max(b.needed, d.needed)
		b.wanted = max(b.wanted, d.wanted)
	}
	return bands
}

// shareHeight gives out lines one at a time, each to the band that has least for its weight, and needs before wants.
// The first band takes all that the others leave.
func shareHeight(bands []band, total int) {
	for _, b := range bands {
		total -= b.height
	}
	for range total {
		next := &bands[0]
		for i := range bands {
			if b := &bands[i]; b.comesBefore(next) {
				next = b
			}
		}
		next.height++
	}
}

func (b *band) comesBefore(other *band) bool {
	tooShort := b.height < b.needed
	if tooShort != (other.height < other.needed) {
		return tooShort
	}
	if tooShort && b.focused != other.focused {
		return b.focused
	}
	if tooShort { // A finding's fix matters more than the reason for an extension's effect.
		return b.number > other.number
	}
	return b.height < b.wanted && b.height*other.weight < other.height*b.weight
}
