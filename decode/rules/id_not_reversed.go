package rules

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/mcparley/mcparley/decode"
)

var forwardDomain = regexp.MustCompile(`(?i)^([^./]{3,})(\.[^./]+)*\.(com|org|net|io|dev|ai|app|co)/`)

var idNotReversed = Rule{
	ID:       "id-not-reversed",
	Severity: Note,
	When:     "A prefix reads like a domain written forwards, as in example.com/. That is valid, but peers that follow the convention will expect com.example/.",
	Fix:      "Reverse the domain, on both sides at once.",
	Link:     metaSpec,
	start: stateless(check{advertisement: func(m *decode.Message, a decode.Advertisement, report report) {
		match := forwardDomain.FindStringSubmatch(a.ID)
		if match != nil && !slices.Contains([]string{"com", "org", "net", "dev", "app", "edu", "gov"}, match[1]) && !m.Conn.Catalog.Has(a.ID) {
			report(sighting{at: a.Place, side: a.Side, extension: a.ID,
				message: fmt.Sprintf("The prefix of %s reads like a forward domain; by convention it is reversed.", clip(a.ID))})
		}
	}}),
}
