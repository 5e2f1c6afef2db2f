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

type kind string

const (
	bare    kind = "no extensions"
	alike   kind = "like the host"
	full    kind = "all extensions"
	lacking kind = "without"
	strange kind = "all and an unknown one"

	// These only inform the others, and have no cell.
	trial   kind = "part of a refused handshake"
	scout   kind = "whether the server needs an extension"
	again   kind = "no extensions, again"
	restart kind = "the same client, after a crash"

	// This opens nothing: it follows a request that did not get to the server.
	unreached kind = "the server cannot be reached"
)

func (s scenario) name() string {
	return strings.TrimSpace(string(s.Kind) + " " + catalog.Short(s.Extension))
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
