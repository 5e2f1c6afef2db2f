package rules

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/mcparley/mcparley/decode/catalog"
)

var (
	generationSuffix = regexp.MustCompile(`-v\d+$`)
	digits           = regexp.MustCompile(`\d+`)
)

// family returns an identifier without the suffix that marks a later generation.
func family(id string) string { return generationSuffix.ReplaceAllString(id, "") }

func reserved(id string) bool {
	prefix, _, _ := strings.Cut(id, "/")
	labels := strings.Split(prefix, ".")
	return len(labels) > 1 && (labels[1] == "modelcontextprotocol" || labels[1] == "mcp")
}

// slip says what kind of mistake would turn the intended identifier into the written one, or "" if none would.
func slip(written string, intended *catalog.Extension) string {
	const longestIdentifier = 256
	const shortestPrefix = 8 // Shorter ones, such as openai and openapi, are close by chance.
	if family(written) == family(intended.ID) || len(written) > longestIdentifier || len(intended.ID) > longestIdentifier {
		return ""
	}
	prefix, name, prefixed := strings.Cut(strings.ToLower(written), "/")
	wantPrefix, wantName, _ := strings.Cut(strings.ToLower(intended.ID), "/")
	if !prefixed {
		dot := strings.LastIndex(prefix, ".") // A dot may stand for the slash.
		prefix, name = prefix[:max(dot, 0)], prefix[dot+1:]
	}
	flipped := strings.Split(prefix, ".")
	slices.Reverse(flipped)
	renamed := slices.Contains(intended.MistakenNames, name)
	switch sameName := name == wantName || renamed; {
	case prefix == wantPrefix && name == wantName:
		return "a slip of letter case"
	case prefix == wantPrefix && renamed:
		return "a mistaken name"
	case prefix == wantPrefix && typo(name, wantName), sameName && len(wantPrefix) >= shortestPrefix && typo(prefix, wantPrefix):
		return "a typo"
	case sameName && strings.Join(flipped, ".") == wantPrefix:
		return "a flipped prefix"
	case sameName && reserved(intended.ID) && (reserved(written) || slices.Contains([]string{"", "mcp", "modelcontextprotocol"}, prefix)):
		return "a wrong prefix"
	}
	return ""
}

// typo allows more edits the longer the word, since short names such as read and load are close by chance.
func typo(written, intended string) bool {
	if digits.ReplaceAllString(written, "0") == digits.ReplaceAllString(intended, "0") {
		return false // s3 and s4 are different things.
	}
	distance := levenshtein.ComputeDistance(written, intended)
	return distance == 1 && len(intended) >= 5 || distance == 2 && (len(intended) >= 16 || swapped(written, intended))
}

func swapped(a, b string) bool {
	for i := 0; len(a) == len(b) && i+1 < len(a); i++ {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}
