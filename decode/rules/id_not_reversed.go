package rules

import (
	"fmt"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/lazy"
)

var (
	endsInDomain = lazy.Regexp(`(?i)^[^/]+\.(com|org|net|io|dev|ai|app|co)/`)
	// Any label of two letters is taken for a country's.
	startsWithDomain = lazy.Regexp(`(?i)^([a-z]{2}|com|org|net|dev|app|edu|gov|xyz|info|tech|cloud)\.`)
)

func readsForward(id string) bool {
	return endsInDomain().MatchString(id) && !startsWithDomain().MatchString(id)
}

var idNotReversed = Rule{
	ID:       "id-not-reversed",
	Severity: Note,
	When: "A prefix is a domain in its usual order, as in example.com/. " +
		"That is valid, but the convention is the reverse order: com.example/.",
	Fix:  "Reverse the domain, on both sides at once.",
	Link: metaSpec,
	start: stateless(check{advertisement: func(m *decode.Message, a decode.Advertisement, report report) {
		if readsForward(a.ID) && !m.Conn.Catalog.Has(a.ID) {
			report(occurrence{
				at:        a.Location,
				side:      a.Side,
				extension: a.ID,
				message: fmt.Sprintf("The prefix of %s is a domain in its usual order. "+
					"The convention is the reverse order, as in com.example.", clip(a.ID)),
			})
		}
	}}),
}
