package mcp

import "github.com/mcparley/mcparley/internal/lib/rawjson"

var (
	bodyKeys = []string{"params", "result", "error"}
	metaKeys = []string{"_meta"}
)

// Parts is a message, split at the three levels where most of what is asked of it lies.
type Parts struct {
	Members rawjson.Object
	Body    rawjson.Object // the last of params, result and error
	Meta    rawjson.Object // that body's _meta
}

// Path returns the steps by which rawjson.Split fills the parts.
func (p *Parts) Path() [3]rawjson.Step {
	return [...]rawjson.Step{{Into: &p.Members}, {Keys: bodyKeys, Into: &p.Body}, {Keys: metaKeys, Into: &p.Meta}}
}

// Split fills the parts from a message.
func (p *Parts) Split(message rawjson.Value) {
	path := p.Path()
	_, _ = rawjson.Split(string(message), path[:]...) // A Value is valid.
}
