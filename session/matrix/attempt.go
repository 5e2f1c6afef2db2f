package matrix

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/words"
	"github.com/mcparley/mcparley/session"
)

// attempt is a scenario with what came of it.
type attempt struct {
	scenario     Scenario
	start        decode.Location
	connections  []session.Connection // more than one if the client had to start again
	restarts     []session.Connection // on which it went on after the server crashed
	rows         []session.Row        // the client's requests
	leastRefused rawjson.Value        // the smallest part of its capabilities that was refused too
	initialized  bool                 // the client accepted the server's answer to initialize
	unreached    bool                 // its last request did not get to the server
	wrong        []*sentWrong
	// versionRefusal says how the server refused the very version that it had accepted in initialize.
	versionRefusal string
}

// version returns the protocol version that the scenario used.
func (a *attempt) version() string {
	return cmp.Or(a.last().Negotiation.Version, decode.VersionsOf(a.scenario.Era))
}

func (a *attempt) last() session.Connection { return a.connections[len(a.connections)-1] }

// served returns the numbers of the connections on which the scenario made its calls.
func (a *attempt) served() []int {
	numbers := []int{a.last().Number}
	for _, c := range a.restarts {
		numbers = append(numbers, c.Number)
	}
	return numbers
}

// accepted reports whether the handshake went through in the era that was meant.
func (a *attempt) accepted() bool {
	n := a.last().Negotiation
	rightEra := a.scenario.Era == mcp.EraUnknown || a.scenario.Era == n.Era
	return n.Server != nil && rightEra && a.versionRefusal == "" && (a.initialized || n.Era != mcp.EraLegacy)
}

// markUnreached drops the last request, which did not get to the server.
func (a *attempt) markUnreached() {
	a.unreached = true
	a.rows = a.rows[:max(0, len(a.rows)-1)]
	if len(a.wrong) == 0 {
		return
	}
	if last := a.wrong[len(a.wrong)-1]; last.followUp != nil {
		last.followUp = nil
	} else {
		a.wrong = a.wrong[:len(a.wrong)-1]
	}
}

func (a *attempt) sendsWrongRequests() bool { return a.scenario.Kind == KindWrongRequests }

// findVersionRefusals runs only for a server with the modern era. Any other is broken if it refuses its own version.
func findVersionRefusals(s *session.Session, attempts []*attempt) error {
	isModern := func(a *attempt) bool { return a.scenario.Era == mcp.EraModern && a.accepted() }
	if !slices.ContainsFunc(attempts, isModern) {
		return nil
	}
	for _, a := range attempts {
		if err := a.findVersionRefusal(s); err != nil {
			return err
		}
	}
	return nil
}

// findVersionRefusal looks at the request after initialize. The Go SDK accepts initialize over HTTP even if the server
// is limited to 2026-07-28, and refuses the version only then.
func (a *attempt) findVersionRefusal(s *session.Session) error {
	i := slices.IndexFunc(a.rows, func(row session.Row) bool {
		return row.Method != mcp.Initialize && row.Method != mcp.Discover
	})
	if a.scenario.Era != mcp.EraLegacy || i < 0 || a.rows[i].Status != session.Failed {
		return nil
	}
	reply, err := s.Message(a.rows[i].Last())
	if err != nil {
		return err
	}
	text := strings.TrimSpace(cmp.Or(reply.Body.Get("message").Text(), reply.Record.Content()))
	namesVersion := reply.Status() == http.StatusBadRequest && strings.Contains(strings.ToLower(text), "protocol version")
	if namesVersion || reply.Code() == mcp.CodeUnsupportedVersion {
		a.versionRefusal = fmt.Sprintf("It accepted initialize, then refused %s: %s",
			a.rows[i].Method, words.Clip(text, maxQuoteBytes))
	}
	return nil
}

func (a *attempt) has(extension string) bool {
	return a.scenario.Capabilities.Get("extensions", extension).Exists()
}

// statusOf returns how the request that is like a row went here, or session.NoStatus if none was made.
func (a *attempt) statusOf(like session.Row) (status session.Status) {
	for _, row := range a.rows {
		if row.Method == like.Method && row.Name == like.Name && status != session.OK {
			status = row.Status
		}
	}
	return status
}
