package shapes

import (
	"strings"

	"github.com/mcparley/mcparley/internal/lib/spelling"
)

// synonyms are words of other languages and APIs, with the word that MCP or JSON Schema has for each.
var synonyms = map[string]string{
	"int": "integer", "long": "integer", "float": "number", "double": "number", "decimal": "number",
	"str": "string", "text": "string", "bool": "boolean", "dict": "object", "map": "object", "list": "array",
	"none": "null", "warn": "warning", "fatal": "critical", "trace": "debug", "json": "text", "markdown": "text",
	"html": "text", "string": "text", "image_url": "image", "link": "resource_link", "canceled": "cancelled",
	"running": "working", "pending": "working", "done": "completed", "error": "failed", "reject": "decline",
	"system": "user", "human": "user",
}

// Closest returns the allowed word that a wrong one was probably meant to be, or "".
func Closest(written string, allowed []string) string {
	for _, word := range allowed {
		if spelling.IsSame(written, word) || synonyms[strings.ToLower(written)] == word {
			return word
		}
	}
	return spelling.Closest(written, allowed)
}

// alternatives joins words as "a, b or c".
func alternatives(words []string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " or " + words[last]
}
