package diff

import (
	"slices"
	"strings"
	"time"

	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/loose"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/session"
)

const (
	maxSkew     = 2 * time.Minute // between a server's clock and the capture's
	maxRounding = 2 * time.Second // for times that are given in whole seconds
)

// timestamp matches an ISO 8601 time, or seconds or milliseconds since 1970.
var timestamp = lazy.Regexp(
	`\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:?\d\d)?|\b[12]\d{9}(\d{3})?(\.\d+)?\b`)

// mayHoldTimestamp looks for the four digits that start every timestamp, which is far quicker than the pattern.
func mayHoldTimestamp(text string) bool {
	digits := 0
	for i := 0; i < len(text) && digits < 4; i++ {
		digits++
		if text[i] < '0' || text[i] > '9' {
			digits = 0
		}
	}
	return digits == 4
}

// clock is when a result was made, by its capture's clock. The zero clock is that of a fact in which every time counts.
type clock struct {
	started, asked, answered time.Time // the first is the capture's start
	unknown                  bool      // the capture was made from a log without times
}

func clockOf(s *session.Session, row session.Row) clock {
	asked := s.Header.Started.Add(row.Time)
	return clock{
		started:  s.Header.Started,
		asked:    asked,
		answered: asked.Add(max(row.Took, row.Total)),
		unknown:  s.State().Elapsed == 0,
	}
}

// shows reports whether a timestamp is one that the clock showed between the capture's start and the answer.
func (c clock) shows(stamp string) bool {
	inRange := func(moment time.Time, ok bool) bool {
		return ok && moment.After(c.started.Add(-maxSkew)) && moment.Before(c.answered.Add(maxSkew))
	}
	if _, isNumber := loose.Number(rawjson.Value(stamp)); isNumber {
		return inRange(loose.Time(rawjson.Value(stamp)))
	}
	return inRange(loose.ISOTime(stamp, time.UTC)) || inRange(loose.ISOTime(stamp, time.Local))
}

// mask returns a value with one word for every time that the clock showed.
func (c clock) mask(value rawjson.Value) string {
	if !mayHoldTimestamp(string(value)) {
		return string(value)
	}
	return timestamp().ReplaceAllStringFunc(string(value), func(stamp string) string {
		if c.shows(stamp) {
			return "<time>"
		}
		return stamp
	})
}

// followsClock reports whether two timestamps differ only because their calls were made at different times.
func followsClock(a, b string, clockA, clockB clock) bool {
	showsA := clockA.shows(a)
	showsB := clockB.shows(b)
	if showsA && (showsB || clockB.unknown) || showsB && clockA.unknown {
		return true
	}
	// An expiry, or the time in a zone that is not named, lies equally far from each call.
	momentA, okA := loose.ISOTime(a, time.UTC)
	momentB, okB := loose.ISOTime(b, time.UTC)
	if !okA || !okB || clockA.asked.IsZero() || clockB.asked.IsZero() {
		return false
	}
	moved := momentB.Sub(momentA)
	return moved > clockB.asked.Sub(clockA.answered)-maxRounding && moved < clockB.answered.Sub(clockA.asked)+maxRounding
}

// onlyTimesDiffer reports whether two values are the same but for times that follow the clock.
func onlyTimesDiffer(a, b rawjson.Value, clockA, clockB clock) bool {
	if a.Kind() != rawjson.KindNumber { // The canonical form of a fraction is no longer a timestamp.
		a = a.Canonical()
		b = b.Canonical()
	}
	textA := string(a)
	textB := string(b)
	stampsA := timestamp().FindAllString(textA, -1)
	stampsB := timestamp().FindAllString(textB, -1)
	if stampsA == nil || !slices.Equal(timestamp().Split(textA, -1), timestamp().Split(textB, -1)) {
		return false
	}
	return slices.EqualFunc(stampsA, stampsB, func(a, b string) bool {
		return a == b || followsClock(a, b, clockA, clockB)
	})
}

// leaveOutTime notes a place whose time does not count.
func (c *Comparison) leaveOutTime(subject string, at rawjson.Pointer) {
	place := strings.TrimSpace(subject + " " + string(at))
	if len(c.times) <= maxNamed && !slices.Contains(c.times, place) {
		c.times = append(c.times, place)
	}
}
