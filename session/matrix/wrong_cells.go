package matrix

import (
	"fmt"
	"slices"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/session"
)

// sentWrong is a wrong request in a recording.
type sentWrong struct {
	id       string
	row      *session.Row // nil if it was never sent
	followUp *session.Row // the ordinary request that checked whether the server still answers
}

// addRequest takes a request that follows the wrong request's event. HTTP+SSE makes the client repeat initialize.
func (w *sentWrong) addRequest(row session.Row) {
	if w.row == nil || row.Method == mcp.Initialize {
		w.row = &row
	} else {
		w.followUp = &row
	}
}

// usualFaults is what the server also does after ordinary requests. Those have their findings already.
type usualFaults struct {
	dies    bool
	ignores map[string]bool // by method
}

func ignoredMethods(s *session.Session, attempts []*attempt) map[string]bool {
	ignored := map[string]bool{}
	for _, a := range attempts {
		for _, row := range a.rows {
			if row.Status == session.OK || a.sendsWrongRequests() {
				continue
			}
			if reply, err := s.Message(row.Last()); err == nil && !isAnswer(reply) {
				ignored[row.Method] = true
			}
		}
	}
	return ignored
}

// addWrongRequests judges the wrong requests, and says in which era they could not all be sent.
func (m *Matrix) addWrongRequests(s *session.Session, attempts []*attempt) error {
	usual := usualFaults{dies: slices.ContainsFunc(m.Findings, isCrash), ignores: ignoredMethods(s, attempts)}
	for _, a := range attempts {
		supported := slices.ContainsFunc(m.Cells, func(c Cell) bool { return c.Era == a.scenario.Era })
		if !a.sendsWrongRequests() || !supported {
			continue
		}
		if len(a.wrong) == 0 && !slices.ContainsFunc(a.rows, isOrdinarySuccess) {
			m.addUntested(fmt.Sprintf("With protocol %s, wrong requests were left out, since an ordinary request failed.",
				decode.VersionsOf(a.scenario.Era)))
		}
		if err := m.addWrongAnswers(s, a, usual); err != nil {
			return err
		}
	}
	calledTool := slices.ContainsFunc(attempts, func(a *attempt) bool {
		return slices.ContainsFunc(a.rows, func(row session.Row) bool { return row.Method == mcp.CallTool })
	})
	if len(m.WrongRequests) > 0 && len(m.Listed) > 0 && !calledTool {
		m.addUntested("An unknown tool name is sent only with --call, since a server that ignores names runs a tool.")
	}
	return nil
}

func isOrdinarySuccess(row session.Row) bool {
	return row.Status == session.OK && row.Method != mcp.Initialize && row.Method != mcp.Discover
}

// addWrongAnswers judges the wrong requests of one connection.
func (m *Matrix) addWrongAnswers(s *session.Session, a *attempt, usual usualFaults) error {
	var faultyRows []int
	for _, sent := range a.wrong {
		request := findWrongRequest(sent.id, a.scenario.Era)
		if request == nil || sent.row == nil {
			continue
		}
		reply, err := s.Message(sent.row.Last())
		if err != nil {
			return err
		}
		if reply.Kind == decode.Result && sent.row.Method == mcp.CallTool {
			m.wrongToolResults++
		}
		answer := wrongAnswer{request: request, tried: a, sent: sent, reply: reply}
		v := answer.judge(usual)
		m.WrongRequests = append(m.WrongRequests, Cell{
			Scenario: request.Name, Kind: KindWrongRequest, Request: request.ID, Era: a.scenario.Era,
			Outcome: v.outcome, Connection: sent.row.Connection, Evidence: []Evidence{{v.Message, v.Location}},
		})
		if v.Rule != nil {
			m.Findings = append(m.Findings, v.Finding)
			faultyRows = append(faultyRows, sent.row.Index)
		}
	}
	// The other rules would blame the client, or repeat the verdicts above.
	for _, f := range a.last().Findings {
		if f.Rule.JudgesForm() && f.Side == capture.Server && !slices.ContainsFunc(faultyRows, f.Touches) {
			m.Findings = append(m.Findings, f)
		}
	}
	return nil
}
