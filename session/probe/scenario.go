package probe

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
	"github.com/mcparley/mcparley/session"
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
	Capabilities rawjson.Value `json:"capabilities"`
}

type kind string

const (
	bare    kind = "no extensions"
	alike   kind = "like the host"
	full    kind = "all extensions"
	lacking kind = "without"
	strange kind = "all and an unknown one"

	// These only inform the others, and have no cell.
	trial kind = "part of a refused handshake"
	scout kind = "whether the server needs an extension"
	again kind = "no extensions, again"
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

// attempt is a scenario with what came of it.
type attempt struct {
	scenario
	connections []session.Connection // more than one if the client had to start again
	rows        []session.Row        // the client's requests
	start       decode.Place
	least       rawjson.Value // the smallest part of its capabilities that was refused too
}

func (a *attempt) last() session.Connection { return a.connections[len(a.connections)-1] }

// accepted reports whether the handshake went through in the era that was meant.
func (a *attempt) accepted() bool {
	n := a.last().Negotiation
	return n.Server != nil && (a.Era == protocol.EraUnknown || a.Era == n.Era)
}

func (a *attempt) has(extension string) bool {
	return a.Capabilities.Get("extensions", extension).Exists()
}

// outcomeOf returns how the request that is like a row went here, or session.NoStatus if none was made.
func (a *attempt) outcomeOf(like session.Row) (status session.Status) {
	for _, row := range a.rows {
		if row.Method == like.Method && row.Name == like.Name && status != session.OK {
			status = row.Status
		}
	}
	return status
}

// readAttempts returns the scenarios of a capture in order, with what trials and scouts found folded into those that they serve.
func readAttempts(s *session.Session) (attempts []*attempt, err error) {
	all, err := readScenarios(s)
	for _, a := range all {
		if a.connections == nil {
			continue
		}
		if a.least = a.Capabilities; a.Era == protocol.EraUnknown {
			a.Era = a.last().Negotiation.Era
		}
		switch previous := len(attempts) - 1; {
		case a.Kind != trial && a.Kind != scout:
			attempts = append(attempts, a)
		case previous < 0:
		case a.Kind == trial && !a.accepted():
			attempts[previous].least = a.Capabilities
		case a.Kind == scout && a.accepted():
			attempts[previous].Era = a.Era
		}
	}
	if err == nil && attempts == nil {
		err = errors.New("this capture holds no probe; make one with `mcparley probe TARGET`")
	}
	return attempts, err
}

func readScenarios(s *session.Session) (all []*attempt, err error) {
	connections, owner := s.Summary().Connections, map[int]*attempt{}
	for index := range s.State().Rows {
		row := s.Row(index)
		if row.Kind == decode.Event && row.Method == string(scenarioEvent) {
			a := &attempt{start: row.Parts[0]}
			frame, err := s.Frame(a.start.Frame)
			if err := cmp.Or(err, json.Unmarshal([]byte(frame.Msg), &a.scenario)); err != nil {
				return nil, fmt.Errorf("the scenario in record %d cannot be read: %w", a.start.Frame, err)
			}
			all = append(all, a)
		}
		if len(all) > 0 && owner[row.Connection] == nil && row.Connection <= len(connections) {
			a := all[len(all)-1]
			owner[row.Connection], a.connections = a, append(a.connections, connections[row.Connection-1])
		}
		if a := owner[row.Connection]; a != nil && row.Kind == decode.Request && row.From == capture.Client && row.Story == index {
			a.rows = append(a.rows, row)
		}
	}
	return all, nil
}
