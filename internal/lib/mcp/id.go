package mcp

import (
	"strings"

	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// IDKey is the same for two spellings of one id, such as 7 and 7.0. It differs for 7 and "7", as JSON-RPC demands.
func IDKey(id rawjson.Value) rawjson.Value {
	if !id.IsPlainInteger() && strings.ContainsAny(string(id), `\.`) {
		return id.Canonical()
	}
	return id
}

// LooseIDKey is the same for 7, 7.0 and "7", since some servers send an id back in the other type.
func LooseIDKey(id rawjson.Value) string {
	if id.IsString() {
		return id.Text()
	}
	return string(id.Canonical())
}
