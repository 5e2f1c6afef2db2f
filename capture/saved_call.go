package capture

import (
	"encoding/json"

	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// SavedCallEvent follows the frames of a call from a file of saved calls. Its Msg is a SavedCall.
const SavedCallEvent Event = "saved-call"

// SavedCall says whether a call went as its file expects.
type SavedCall struct {
	Name   string `json:"name"` // unique in the file
	Tool   string `json:"tool"`
	File   string `json:"file"`
	Line   int    `json:"line"`
	Number int    `json:"number"`          // the call's position in the file, from 1
	Fails  bool   `json:"fails,omitempty"` // it is expected to fail
	// Unmet is empty if the call passed.
	Unmet []UnmetExpectation `json:"unmet,omitempty"`
}

// Expectation is a kind of thing that a saved call expects.
type Expectation string

// The expectations. Where one of the first three is not met, the others are not judged.
const (
	ExpectEnd     Expectation = "ends"     // Actual is the reason why the call got neither a result nor an error
	ExpectSuccess Expectation = "succeeds" // Actual is what the server said
	ExpectFailure Expectation = "fails"    // Actual is what the server said
	ExpectEqual   Expectation = "equals"
	ExpectMatch   Expectation = "matches"
)

// UnmetExpectation holds the wanted and the actual value. Actual is absent if the result has nothing at Pointer.
type UnmetExpectation struct {
	Kind    Expectation     `json:"kind"`
	Pointer rawjson.Pointer `json:"pointer,omitempty"`
	Wanted  rawjson.Value   `json:"wanted,omitempty"`
	Actual  rawjson.Value   `json:"actual,omitempty"`
}

// Passed reports whether the call met every expectation.
func (c SavedCall) Passed() bool { return len(c.Unmet) == 0 }

// Frame returns the event that records c.
func (c SavedCall) Frame() Frame { return Frame{Event: SavedCallEvent, Msg: rawjson.Marshal(c)} }

// SavedCall reads a SavedCallEvent. It reports false for any other frame, and for one that is malformed.
func (f *Frame) SavedCall() (SavedCall, bool) {
	if f.Event != SavedCallEvent {
		return SavedCall{}, false
	}
	var call SavedCall
	err := json.Unmarshal([]byte(f.Msg), &call)
	return call, err == nil && call.Tool != ""
}
