package redact

import (
	"slices"
	"strings"
)

const (
	minSecretLength = 8 // anything shorter would match innocent text
	maxSecrets      = 50_000
	// A full set keeps its first secrets, since those are the user's own: variables, flags and headers.
	maxFirstSecrets = 1_000
)

// secretSet finds any number of secrets in one pass over a text.
type secretSet struct {
	all       []string // oldest first
	plainRuns []string // the longestPlainRun of each that is no plain word
	members   map[string]bool
	lengths   map[string][]int // of the secrets that start with these minSecretLength bytes, in rising order
	starts    []bool           // by startHash; it spares most places of a text the look into lengths
	added     int              // grows with every change
}

const startHashBits = 16

func startHash(text string) uint32 {
	const multiplier = 2654435761 // Knuth's multiplicative hash
	start := uint32(text[0]) | uint32(text[1])<<8 | uint32(text[2])<<16 | uint32(text[3])<<24
	return start * multiplier >> (32 - startHashBits)
}

func (k *secretSet) add(secret string) {
	if len(secret) < minSecretLength || k.members[secret] {
		return
	}
	if len(k.all) == maxSecrets {
		k.forgetHalf()
	}
	if k.members == nil {
		k.members = map[string]bool{}
		k.lengths = map[string][]int{}
		k.starts = make([]bool, 1<<startHashBits)
	}
	secret = strings.Clone(secret)
	k.all = append(k.all, secret)
	if isNotPlainWord(secret) {
		k.plainRuns = append(k.plainRuns, longestPlainRun(secret))
	}
	k.members[secret] = true
	k.added++
	k.starts[startHash(secret)] = true
	start := secret[:minSecretLength]
	if at, found := slices.BinarySearch(k.lengths[start], len(secret)); !found {
		k.lengths[start] = slices.Insert(k.lengths[start], at, len(secret))
	}
}

func (k *secretSet) forgetHalf() {
	kept := slices.Concat(k.all[:maxFirstSecrets], k.all[maxSecrets/2:])
	*k = secretSet{added: k.added}
	for _, secret := range kept {
		k.add(secret)
	}
}

// mask masks those of the secrets that are safe to look for. Secrets that overlap share one mask.
func (k *secretSet) mask(text string, safe func(secret string) bool) string {
	if len(k.all) == 0 {
		return text
	}
	edit := editor{text: text}
	for at := 0; at+minSecretLength <= len(text); at++ {
		if !k.starts[startHash(text[at:])] {
			continue
		}
		if length := k.longestAt(text[at:], safe); length > 0 {
			edit.replace(at, at+length, Mask)
		}
	}
	return edit.finish()
}

// longestAt returns the length of the longest secret that text starts with, or 0.
func (k *secretSet) longestAt(text string, safe func(secret string) bool) int {
	for _, length := range slices.Backward(k.lengths[text[:minSecretLength]]) {
		if length <= len(text) && k.members[text[:length]] && safe(text[:length]) {
			return length
		}
	}
	return 0
}

// editor replaces parts of a text, from its start to its end.
type editor struct {
	text string
	done int // the end of the last part that was replaced
	out  strings.Builder
}

// replace puts a mask in place of text[start:end]. A part that overlaps the last one only extends it.
func (e *editor) replace(start, end int, mask string) {
	if e.out.Cap() == 0 {
		e.out.Grow(len(e.text) + len(mask))
	}
	if start >= e.done {
		e.out.WriteString(e.text[e.done:start])
		e.out.WriteString(mask)
	}
	e.done = max(e.done, end)
}

// finish returns the text with its replacements.
func (e *editor) finish() string {
	if e.done == 0 {
		return e.text
	}
	e.out.WriteString(e.text[e.done:])
	return e.out.String()
}
