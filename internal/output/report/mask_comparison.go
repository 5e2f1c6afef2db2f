package report

import (
	"maps"
	"slices"

	"github.com/mcparley/mcparley/capture/redact"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/session/diff"
)

// Masked returns the comparison of two sessions with their secrets masked, as an export masks them.
// If a session is nil, its values are masked by their keys and shapes alone.
func (c Comparison) Masked(a, b *session.Session) Comparison {
	secrets := newSecrets()
	var valuesA, valuesB []*diff.Value
	for _, d := range c.Differences {
		valuesA = append(valuesA, d.A)
		valuesB = append(valuesB, d.B)
	}
	if a != nil {
		collectSecrets(secrets, a, citedFrames([]any{valuesA, c.Skipped}))
	}
	if b != nil {
		collectSecrets(secrets, b, citedFrames([]any{valuesB, c.Findings}))
	}
	sideA := comparedSide{a, secrets, map[int]frameMasks{}}
	sideB := comparedSide{b, secrets, map[int]frameMasks{}}
	values := make([][2]rawjson.Value, len(c.Differences))
	for i, d := range c.Differences {
		if !d.IsFinding() {
			values[i] = [2]rawjson.Value{sideA.masked(d.A), sideB.masked(d.B)}
		}
	}
	quotes := secrets.Quotes()
	masked := maskedCopy(c, quotes)
	for i, d := range masked.Differences {
		if d.IsFinding() {
			maskSentence(d.A, quotes)
			maskSentence(d.B, quotes)
		} else { // Its excerpts were cut from the plain values, perhaps in the middle of a secret.
			masked.Differences[i] = d.Restated(quotes.JSON(values[i][0]), quotes.JSON(values[i][1]))
		}
	}
	return masked
}

func maskSentence(v *diff.Value, quotes redact.Quotes) {
	if v != nil {
		v.JSON = rawjson.Quote(quotes.Text(v.JSON.Text()))
	}
}

// comparedSide masks the values of one capture in the context of their messages.
type comparedSide struct {
	session *session.Session
	secrets *redact.Secrets
	masks   map[int]frameMasks // by frame, since one message may have many differences
}

// frameMasks holds the strings and numbers that masking changes in a message.
type frameMasks map[rawjson.Pointer]rawjson.Value

// masked masks a value by the keys above it. A string or a number may be a secret by its neighbours too, as in
// {"name": "DB_PASSWORD", "value": "x"}, which only its message shows.
func (s *comparedSide) masked(v *diff.Value) rawjson.Value {
	if v == nil {
		return ""
	}
	if s.session != nil && s.masks[v.Frame] == nil {
		frame, _ := s.session.Frame(v.Frame) // A value with no frame has only its keys.
		s.masks[v.Frame] = frameMasks{}
		s.masks[v.Frame].add("", frame.Msg, s.secrets.JSON(frame.Msg))
	}
	if masked, found := s.masks[v.Frame][v.Location.Pointer]; found {
		return masked
	}
	keys := v.Location.Pointer.Keys()
	wrapped := v.JSON
	for _, key := range slices.Backward(keys) {
		wrapped = rawjson.Object{}.With(key, wrapped).Value()
	}
	// A key may be a secret itself, so the way back down goes by position.
	masked := s.secrets.JSON(wrapped)
	for range keys {
		masked = masked.Object()[0].Value
	}
	return masked
}

func (m frameMasks) add(at rawjson.Pointer, plain, masked rawjson.Value) {
	if plain == masked {
		return
	}
	if !plain.IsObject() && !plain.IsArray() {
		m[at] = masked.Clone()
		return
	}
	maskedChildren := maps.Collect(masked.Children())
	for key, child := range plain.Children() {
		if maskedChild, found := maskedChildren[key]; found {
			m.add(at.To(key), child, maskedChild)
		}
	}
}
