package rules

import (
	"fmt"

	"github.com/mcparley/mcparley/decode"
)

// minEndlessRounds is the count of rounds from which a client has hardly failed to answer.
const minEndlessRounds = 10

var inputNeverGiven = Rule{
	ID:       "input-never-given",
	Severity: Note,
	When: "The server answered with input_required, and the client left or began the call again without the input. " +
		"A client may do that, but the call has no result. " +
		fmt.Sprintf("After %d rounds or more, the finding is about the server.", minEndlessRounds),
	Fix: "Send the request again with inputResponses and the requestState. If the user was never asked, " +
		"the client does not handle input_required, and must not declare elicitation, sampling or roots.",
	Link:   spec + "basic/patterns/mrtr#client-requirements-basic-workflow",
	Timing: true,
	start: stateless(check{review: func(c *decode.Connection, _ decode.Negotiation, report report) {
		clientLeft := c.Ended() && c.Ending.By != server
		roundsBefore := map[*decode.Call]int{}
		for _, round := range c.InputRounds() {
			rounds := roundsBefore[round.Call] + 1
			if round.Retry != nil {
				roundsBefore[round.Retry] = rounds
				continue
			}
			if c.Damaged || !clientLeft && !round.Restarted {
				continue
			}
			if rounds >= minEndlessRounds {
				report(endlessRounds(round, rounds))
			} else {
				report(neverGiven(c, round))
			}
		}
	}}),
}

func endlessRounds(last *decode.InputRound, rounds int) occurrence {
	return occurrence{
		at: last.Location, side: server, subject: "endless", item: last.Call.Title(),
		message: fmt.Sprintf("The server answered %s with input_required %d times in a row, and the client gave up.",
			clip(last.Call.Title()), rounds),
		fix: "Check that the server reads inputResponses and requestState, and accepts the answers.",
	}
}

func neverGiven(c *decode.Connection, round *decode.InputRound) occurrence {
	o := occurrence{at: round.Location, side: client, item: round.Call.Title()}
	asked := "a retry"
	for _, request := range round.Requests.Members() {
		asked = fmt.Sprintf("input (%s)", clip(request.Get("method").Text()))
		break
	}
	outcome := "never sent the request again, so the call has no result"
	if round.Restarted {
		outcome = "sent the request again with neither inputResponses nor requestState, so the server asked again"
	}
	o.message = fmt.Sprintf("The server answered %s with input_required, and asked for %s. The client %s.",
		clip(round.Call.Title()), asked, outcome)
	if c.ClientIsOurs() {
		o.fix = "The client is mcparley. Give it the answers with mcparley call and --field, --elicit, --sample or --root."
	}
	return o
}
