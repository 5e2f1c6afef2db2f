package themes

import (
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Custom returns the dark or the light theme with some of its colours replaced, each given as #rrggbb.
func Custom(base string, colours map[string]string) (Theme, error) {
	p, known := map[string]palette{"": dark, "dark": dark, "light": light}[base]
	if !known {
		return Theme{}, fmt.Errorf("the base %q is not dark or light", base)
	}
	slots := map[string]*string{
		"paper":    &p.paper,
		"blue":     &p.blue,
		"cyan":     &p.cyan,
		"green":    &p.green,
		"yellow":   &p.yellow,
		"orange":   &p.orange,
		"red":      &p.red,
		"violet":   &p.violet,
		"muted":    &p.muted.TrueColor,
		"border":   &p.border.TrueColor,
		"selected": &p.selected.TrueColor,
		"rested":   &p.rested.TrueColor,
	}
	for _, name := range slices.Sorted(maps.Keys(colours)) {
		if slots[name] == nil {
			names := strings.Join(slices.Sorted(maps.Keys(slots)), ", ")
			return Theme{}, fmt.Errorf("there is no colour %q; choose from %s", name, names)
		}
		if !isHexColour(colours[name]) {
			return Theme{}, fmt.Errorf(`%s is %q; write a colour in quotes, as in "#82aaff"`, name, colours[name])
		}
		*slots[name] = colours[name]
	}
	return p.theme(), nil
}

func isHexColour(text string) bool {
	digits, hasSign := strings.CutPrefix(text, "#")
	rgb, err := hex.DecodeString(digits)
	return hasSign && err == nil && len(rgb) == 3
}
