package probe

import (
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
)

// unknownExtension is one that no server can know.
const unknownExtension = "invalid.mcparley/nobody-knows-this"

// scenarioEvent opens the frames of one scenario in a capture.
const scenarioEvent capture.Event = "scenario"

// scenario is what the event holds.
type scenario struct {
	Era          protocol.Era  `json:"era"` // unknown if the server is left to choose
	Kind         kind          `json:"kind"`
	Extension    string        `json:"extension,omitempty"`
	Capabilities rawjson.Value `json:"capabilities,omitempty"`
}

// kind is stored in captures, and printed in a matrix's JSON.
type kind string

const (
	bare    kind = "none"
	alike   kind = "like"
	full    kind = "all"
	lacking kind = "without"
	strange kind = "unknown"

	// These only inform the others, and have no cell.
	trial   kind = "trial"
	scout   kind = "scout"
	again   kind = "again"
	restart kind = "restart"

	// These open nothing.
	unreached kind = "unreached" // the request before it did not get to the server
	done      kind = "done"      // the probe ran to its end
)

var kindNames = map[kind]string{
	bare: "no extensions", alike: "like the host", full: "all extensions", lacking: "without", strange: "all and an unknown one",
	trial: "part of a refused handshake", scout: "whether the server needs an extension",
	again: "no extensions, again", restart: "the same client, after a crash",
}

func (s scenario) name() string {
	return strings.TrimSpace(kindNames[s.Kind] + " " + catalog.Short(s.Extension))
}

// client describes the scenario's client for a sentence.
func (s scenario) client() string {
	switch s.Kind {
	case lacking, alike:
		return "a client " + s.name()
	case strange:
		return "a client with an extension that nobody knows"
	}
	return "a client with " + s.name()
}
