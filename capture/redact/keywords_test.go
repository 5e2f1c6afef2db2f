package redact

import (
	"slices"
	"testing"
)

func TestEveryHintIsFoundWhereverItIs(t *testing.T) {
	for index, shape := range shapes {
		for _, hint := range shape.hints {
			for _, text := range []string{hint, "a " + hint, hint + "\xff", hint[:1] + hint + " a"} {
				if !slices.Contains(shapeHints().rulesIn(text), index) {
					t.Errorf("%q is not found in %q", hint, text)
				}
			}
		}
	}
}
