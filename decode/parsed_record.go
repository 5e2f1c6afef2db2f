package decode

import "github.com/mcparley/mcparley/capture"

// ParsedRecord is a record with its messages. They are valid until another frame is read into it.
type ParsedRecord struct {
	capture.Record
	Messages []*Envelope

	only     Envelope // the message of a frame that is no batch
	onlyList [1]*Envelope
}

// Parse sets the Messages. Unlike the function Parse, it neither splits a lone message again nor allocates for it.
func (r *ParsedRecord) Parse() {
	if r.Msg.IsArray() {
		r.Messages = Parse(&r.Frame)
		return
	}
	r.only = Envelope{Location: Location{Frame: r.Number}, Record: &r.Frame, From: r.From, Raw: r.Msg}
	r.only.read(&r.Parts)
	r.onlyList[0] = &r.only
	r.Messages = r.onlyList[:]
}
