package redact

import (
	"slices"
	"strings"
)

// keywordIndex finds which of many rules have a keyword in a text, in one pass over that text.
type keywordIndex struct {
	starts  [1 << 16]bool // by firstTwo; it spares most places of a text the look into byStart
	byStart map[uint16][]keyword
}

type keyword struct {
	text string
	rule int
}

// newKeywordIndex indexes the keywords of a list of rules.
func newKeywordIndex[R any](rules []R, keywordsOf func(R) []string) *keywordIndex {
	x := &keywordIndex{byStart: map[uint16][]keyword{}}
	for i, rule := range rules {
		for _, text := range keywordsOf(rule) {
			first := firstTwo(text)
			last := first
			if len(text) == 1 { // Any byte may follow.
				last |= 0xff
			}
			for start := int(first); start <= int(last); start++ {
				x.starts[start] = true
				x.byStart[uint16(start)] = append(x.byStart[uint16(start)], keyword{text, i})
			}
		}
	}
	return x
}

// firstTwo returns the first two bytes of a text, with 0 for a second that is missing.
func firstTwo(text string) uint16 {
	if len(text) == 1 {
		return uint16(text[0]) << 8
	}
	return uint16(text[0])<<8 | uint16(text[1])
}

// rulesIn returns the positions of the rules that have a keyword in a text, in the order of those keywords.
func (x *keywordIndex) rulesIn(text string) (rules []int) {
	for ; text != ""; text = text[1:] {
		start := firstTwo(text)
		if !x.starts[start] {
			continue
		}
		for _, k := range x.byStart[start] {
			if strings.HasPrefix(text, k.text) && !slices.Contains(rules, k.rule) {
				rules = append(rules, k.rule)
			}
		}
	}
	return rules
}
