package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/session"
)

// idSource is an id in the recorded result of a tool.
type idSource struct {
	idWord
	step     *step
	frame    int // of the result
	position int // among the words of the result
}

// idUse is a place in a request that has an id from an earlier result.
type idUse struct {
	place  idPlace
	source idSource
}

// idSources has the ids that the steps so far handed out, in order.
type idSources map[idKey][]idSource

// idKey is what a request's id must share with a result's.
type idKey struct{ text, noun string }

// keysOf returns the keys of an id in a tool's request or result.
// A short id, such as 1, may be a note's and also a user's, so its keys say which.
func keysOf(word idWord, tool string) (keys []idKey) {
	if !word.looksGenerated() {
		for _, noun := range word.nouns(tool) {
			keys = append(keys, idKey{word.text, noun})
		}
	}
	if keys == nil {
		return []idKey{{text: word.text}}
	}
	return keys
}

// read finds where the ids in a step's request come from, and notes those that its result hands out.
func (sources idSources) read(s *session.Session, next *step, request *decode.Envelope) {
	sent := map[string]bool{}
	for _, word := range idWords(request.Body.Value()) {
		sent[word.text] = true
		if source, found := sources.find(word, next.row, request.Frame); found {
			source.step.handsOutIDs = true
			next.ids = append(next.ids, idUse{word.place, source})
		}
	}
	if next.row.Method != mcp.CallTool || next.row.Status == session.Failed {
		return
	}
	call, _ := s.Call(next.row.Index) // The comparison reports a frame that cannot be read.
	for position, word := range idWords(call.Result) {
		// In a list, the live server may have another thing at the same place.
		if word.isID() && !word.inList && !sent[word.text] {
			word.text = strings.Clone(word.text)
			for _, key := range keysOf(word, next.row.Name) {
				sources[key] = append(sources[key], idSource{word, next, call.End.Frame, position})
			}
		}
	}
}

// find returns the result that handed out a word of a request.
func (sources idSources) find(word idWord, request session.Row, frame int) (idSource, bool) {
	isToolName := request.Method == mcp.CallTool && word.place.pointer == "/name"
	if !word.isID() || isToolName {
		return idSource{}, false
	}
	keys := keysOf(word, request.Name)
	if all := sources[keys[0]]; word.looksGenerated() && all != nil {
		return all[0], all[0].frame < frame
	}
	var latest []idSource // for each key
	for _, key := range keys {
		for _, source := range slices.Backward(sources[key]) {
			if source.frame < frame {
				latest = append(latest, source)
				break
			}
		}
	}
	if latest == nil {
		return idSource{}, false
	}
	return slices.MaxFunc(latest, func(a, b idSource) int {
		return cmp.Or(a.step.row.Index-b.step.row.Index, a.position-b.position)
	}), true
}

// idNote tells the user who is asked for consent that a step may be sent with another id.
func (s *step) idNote() string {
	if s.ids == nil {
		return ""
	}
	return fmt.Sprintf(", with the new id from #%d", s.ids[0].source.step.row.Parts[0].Frame)
}
