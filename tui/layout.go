package tui

const (
	sideBySide = 120 // the least width at which a band's panes do not fold into tabs
	leftShare  = 56  // percent of the width for the first of them
	leastBand  = 3   // a border and one line
	favour     = 3   // how much more the focused band weighs
)

// weights share the height among the bands that want more. The first band takes all that the others leave.
var weights = []int{9, 7, 6}

type rect struct{ x, y, width, height int }

func (r rect) holds(x, y int) bool {
	return r.x <= x && x < r.x+r.width && r.y <= y && y < r.y+r.height
}

type demand struct{ band, height int }

// layout places each pane. Panes that get the same place are tabs.
func layout(area rect, demands []demand, focus int, zoomed bool) []rect {
	places := make([]rect, len(demands))
	folded, bands := area.width < sideBySide, make([][]int, len(weights))
	for i, d := range demands {
		places[i], bands[d.band] = area, append(bands[d.band], i)
	}
	if zoomed || area.height < 2*leastBand*len(bands) {
		return places
	}
	favoured := demands[focus].band
	if favoured == 0 && (!folded || focus == 0) {
		favoured = -1 // The opening screen is the balanced one.
	}
	y := area.y
	for band, height := range shareHeight(area.height, demands, favoured) {
		x, others := area.x, len(bands[band])-1
		for n, i := range bands[band] {
			places[i] = rect{x, y, area.x + area.width - x, height}
			if !folded && n < others {
				places[i].width = area.width * leftShare / 100 / others
				x += places[i].width
			}
		}
		y += height
	}
	return places
}

// shareHeight hands out lines one at a time, each to the band that has least for its weight.
func shareHeight(total int, demands []demand, favoured int) []int {
	heights, wants := make([]int, len(weights)), make([]int, len(weights))
	for _, d := range demands {
		heights[d.band], wants[d.band] = leastBand, max(wants[d.band], d.height)
	}
	weight := func(band int) int {
		if band == favoured {
			return weights[band] * favour
		}
		return weights[band]
	}
	for range total - leastBand*len(heights) {
		next := 0
		for band := range heights {
			if heights[band] < wants[band] && heights[band]*weight(next) < heights[next]*weight(band) {
				next = band
			}
		}
		heights[next]++
	}
	return heights
}
