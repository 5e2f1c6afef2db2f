package rules

import (
	"slices"
	"strings"

	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/spelling"
)

var (
	versionSuffix = lazy.Regexp(`-v\d+$`)
	digits        = lazy.Regexp(`\d+`)
)

// family returns an identifier without the suffix that marks a later version.
func family(id string) string { return versionSuffix().ReplaceAllString(id, "") }

func reserved(id string) bool {
	prefix, _, _ := strings.Cut(id, "/")
	labels := strings.Split(prefix, ".")
	return len(labels) > 1 && (labels[1] == "modelcontextprotocol" || labels[1] == "mcp")
}

// typoKind says what kind of mistake would turn the intended identifier into the written one, or "" if none would.
func typoKind(written string, intended *catalog.Extension) string {
	const maxIdentifier = 256
	const minPrefix = 8 // Shorter ones, such as openai and openapi, are close by chance.
	if family(written) == family(intended.ID) || len(written) > maxIdentifier || len(intended.ID) > maxIdentifier {
		return ""
	}
	prefix, name, prefixed := strings.Cut(strings.ToLower(written), "/")
	wantPrefix, wantName, _ := strings.Cut(strings.ToLower(intended.ID), "/")
	if !prefixed {
		dot := strings.LastIndex(prefix, ".") // A dot may stand for the slash.
		name = prefix[dot+1:]
		prefix = prefix[:max(dot, 0)]
	}
	flipped := strings.Split(prefix, ".")
	slices.Reverse(flipped)
	renamed := slices.Contains(intended.MistakenNames, name)
	sameName := name == wantName || renamed
	looksOfficial := reserved(written) || slices.Contains([]string{"", "mcp", "modelcontextprotocol"}, prefix)
	switch {
	case prefix == wantPrefix && name == wantName:
		return "wrong letter case"
	case prefix == wantPrefix && renamed:
		return "wrong name"
	case prefix == wantPrefix && isTypo(name, wantName),
		sameName && len(wantPrefix) >= minPrefix && isTypo(prefix, wantPrefix):
		return "a typo"
	case sameName && strings.Join(flipped, ".") == wantPrefix:
		return "prefix in the wrong order"
	case sameName && reserved(intended.ID) && looksOfficial:
		return "wrong prefix"
	}
	return ""
}

func isTypo(written, intended string) bool {
	const minLength = 5 // Shorter names, such as read and reap, are close by chance.
	// s3 and s4 are different things.
	differInDigits := digits().ReplaceAllString(written, "0") == digits().ReplaceAllString(intended, "0")
	return len(intended) >= minLength && !differInDigits && spelling.IsTypo(written, intended)
}
