package matrix

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/words"
	"github.com/mcparley/mcparley/session"
)

// wrongAnswer is what came of one wrong request.
type wrongAnswer struct {
	request *WrongRequest
	tried   *attempt
	sent    *sentWrong
	reply   *decode.Envelope // the request itself, if nothing came back
}

// verdict is a wrong request's outcome, with the finding that it gives. The finding has no rule if nothing is at fault.
type verdict struct {
	outcome Outcome
	rules.Finding
}

func (w wrongAnswer) judge(usual usualFaults) verdict {
	exit, died := w.exit()
	switch {
	case died && usual.dies:
		return w.remark(NotTested, "The server exited after "+w.title()+", but it also exits after ordinary requests.")
	case died:
		exit.Severity = rules.Error
		exit.Subject = w.request.ID
		exit.Message = fmt.Sprintf("The server did not survive %s. %s", w.title(), exit.Message)
		exit.Fix = w.request.fix + " Keep the server running."
		return verdict{Crashes, exit}
	case w.isLast() && w.tried.unreached && !w.answered():
		return w.fatal("The server did not answer " + w.title() + ", and then took no more connections.")
	case w.sent.followUp != nil && len(w.sent.followUp.Parts) == 1 && !usual.dies:
		return w.fatal(fmt.Sprintf("After %s, the server no longer answered %s.", w.title(), w.sent.followUp.Method))
	case !w.answered() && usual.ignores[w.sent.row.Method]:
		return w.remark(NotTested, "The server did not answer "+w.title()+", nor an ordinary request of that method.")
	case !w.answered():
		return w.fault(NoAnswer, &rules.WrongRequestUnanswered, "The server did not answer "+w.title()+".")
	case w.stoppedOnTheWay():
		return w.remark(NotTested, w.sentence("refused")+" That says nothing of the request itself.")
	case w.request.Method == mcp.Initialize:
		return w.judgeHandshake()
	case w.reply.Kind == decode.Result && !w.reply.Body.Get("isError").IsTrue():
		return w.accepted()
	case w.refusedCorrectly():
		return w.remark(Refuses, w.sentence("refused"))
	}
	return w.fault(RefusesDifferently, &rules.WrongRequestMisrefused, w.sentence("refused"))
}

func (w wrongAnswer) isLast() bool { return w.sent == w.tried.wrong[len(w.tried.wrong)-1] }

// exit returns the finding on the server's exit, if the server answered no request after this one.
func (w wrongAnswer) exit() (_ rules.Finding, died bool) {
	findings := w.tried.last().Findings
	i := slices.IndexFunc(findings, isCrash)
	wentOn := w.sent.followUp != nil && w.sent.followUp.Status == session.OK
	if i < 0 || !w.isLast() || wentOn || w.request.Method == mcp.Initialize && w.answered() {
		return rules.Finding{}, false
	}
	return findings[i], true
}

func (w wrongAnswer) answered() bool { return isAnswer(w.reply) }

func isAnswer(reply *decode.Envelope) bool {
	return reply.IsResponse() || reply.Status() >= http.StatusBadRequest
}

// stoppedOnTheWay reports whether the request was refused for its credentials, or by a rate limit or an outage.
func (w wrongAnswer) stoppedOnTheWay() bool {
	status := w.reply.Status()
	isUnauthorized := status == http.StatusUnauthorized || status == http.StatusForbidden
	return status != w.request.status && (isUnauthorized || mcp.Unavailable(status))
}

// judgeHandshake allows a refusal, though a server is meant to offer a version of its own.
func (w wrongAnswer) judgeHandshake() verdict {
	if w.reply.Kind != decode.Result {
		return w.remark(Refuses, w.sentence("refused"))
	}
	version := w.reply.Body.Get("protocolVersion").Text()
	if version != UnknownLegacyVersion {
		return w.remark(Refuses, fmt.Sprintf("The server answered %s with its own version, %s.",
			w.title(), words.Clip(version, maxQuoteBytes)))
	}
	v := w.fault(Accepts, &rules.WrongRequestAccepted, fmt.Sprintf("The server agreed to the protocol version %s, "+
		"which does not exist. A newer client will use features that the server lacks.", version))
	v.Severity = rules.Warning
	return v
}

func (w wrongAnswer) accepted() verdict {
	if w.request.testsOrigin() {
		return w.fault(Accepts, &rules.OriginUnchecked, fmt.Sprintf(
			"The server answered %s from the Origin %s with a result.", w.sent.row.Method, foreignOrigin))
	}
	v := w.fault(Accepts, &rules.WrongRequestAccepted, w.sentence("answered"))
	if w.request.Method == mcp.CallTool && w.request.Headers == nil {
		v.Severity = rules.Warning
		v.Message += " A model that mistypes a tool's name believes that the call worked."
	}
	return v
}

func (w wrongAnswer) refusedCorrectly() bool {
	status := w.reply.Status()
	if w.request.status != 0 && status != 0 && status != w.request.status {
		return false
	}
	if w.lacksVersionList() {
		return false
	}
	return w.request.codes == nil || w.reply.Kind == decode.Error && slices.Contains(w.request.codes, w.reply.Code())
}

func (w wrongAnswer) lacksVersionList() bool {
	return w.reply.Code() == mcp.CodeUnsupportedVersion && w.reply.Body.Get("data").Get("supported").Len() == 0
}

// title names the request for a sentence.
func (w wrongAnswer) title() string {
	return fmt.Sprintf("%s (wrong on purpose: %s)", w.sent.row.Method, w.request.Name)
}

// sentence says what the server did with the request, in the server's own words.
func (w wrongAnswer) sentence(verb string) string {
	body := w.reply.Body
	var answer string
	switch {
	case w.reply.Kind == decode.Error:
		answer = fmt.Sprintf("the error %d %q", w.reply.Code(), words.Clip(body.Get("message").Text(), maxQuoteBytes))
	case w.reply.Kind != decode.Result:
		answer = "no JSON-RPC error"
	case body.Get("isError").IsTrue():
		answer = "a result that has isError"
	default:
		answer = "a result"
	}
	if w.lacksVersionList() {
		answer += " that lacks data.supported"
	}
	if status := w.reply.Status(); status != 0 {
		answer = fmt.Sprintf("HTTP %d and %s", status, answer)
	}
	return fmt.Sprintf("The server %s %s with %s.", verb, w.title(), answer)
}

func (w wrongAnswer) remark(outcome Outcome, text string) verdict {
	return verdict{outcome, rules.Finding{Location: w.sent.row.Last(), Message: text}}
}

// fault gives requests with one fix one subject, so that they make one finding.
func (w wrongAnswer) fault(outcome Outcome, rule *rules.Rule, message string) verdict {
	v := w.remark(outcome, message)
	v.Rule = rule
	v.Severity = rule.Severity
	v.Side = capture.Server
	v.Subject = w.request.ID
	if w.request.fix == fixMirroredHeaders {
		v.Subject = "headers"
	}
	v.Fix = w.request.fix
	v.Count = 1
	v.Rows = []int32{int32(w.sent.row.Index)}
	return v
}

func (w wrongAnswer) fatal(message string) verdict {
	v := w.fault(Crashes, &rules.WrongRequestUnanswered, message)
	v.Severity = rules.Error
	return v
}

func isCrash(f rules.Finding) bool { return f.Rule == &rules.ServerExited && f.Severity > rules.Note }
