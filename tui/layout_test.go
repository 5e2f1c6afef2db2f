package tui

import (
	"slices"
	"testing"
)

type greeting struct {
	inert
	*app
}

func (g *greeting) content(width int) content { return g.advice(width, "Hello from a new pane.") }

// It changes the list of panes, so it runs alone.
func TestAPaneTakesOneLineInTheList(t *testing.T) {
	defer func(before []paneKind) { panes = before }(panes)
	for _, kinds := range [][]paneKind{greetingIn(0), greetingIn(2), greetingIn(3)} {
		panes = kinds
		for _, width := range []int{80, 160} {
			open(t, atlas, width, 40).sees("6 Greeting").presses("6").sees("Hello from a new pane.", "5 Warnings").checkFit()
		}
	}
}

func greetingIn(band int) []paneKind {
	return append(slices.Clone(panes), paneKind{"Greeting", band, func(a *app) pane { return &greeting{app: a} }})
}
