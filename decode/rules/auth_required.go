package rules

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/words"
)

var challengeParameter = regexp.MustCompile(`\b(error|scope|resource_metadata)="([^"]*)"`)

var authRequired = Rule{
	ID:       "auth-required",
	Severity: Warning,
	When:     "The server refused with HTTP 401 or 403, and no later request got through. The finding names what the server would accept, where that is known.",
	Fix:      "Sign in, or send a token that the server accepts in the Authorization header.",
	Link:     spec + "basic/authorization#error-handling",
	start: func() check {
		var refused *sighting
		challenge := ""
		return check{
			message: func(m *decode.Message, _ report) {
				if web := m.Record.HTTP; web != nil && unauthorized(web.Status) && web.Headers != nil {
					challenge, _ = web.Header("WWW-Authenticate")
				}
				switch {
				case m.Kind == decode.Result && m.From == server:
					refused = nil
				case m.Call == nil || !unauthorized(m.Call.Reply.Status):
				case refused != nil:
					refused.also = append(refused.also, int32(m.Entry))
				default:
					refused = &sighting{at: m.Place, side: client, message: fmt.Sprintf(
						"The server refused %s with HTTP %d, and nothing got through afterwards.", clip(m.Call.Title()), m.Call.Reply.Status)}
				}
			},
			review: func(c *decode.Connection, n decode.Negotiation, report report) {
				if refused != nil {
					s := *refused
					s.message += accepted(challenge, c.Flows, n)
					report(s)
				}
			},
		}
	},
}

// accepted words what a server has said of the credentials that it wants.
func accepted(challenge string, flows []string, n decode.Negotiation) (sentences string) {
	phrases := map[string]string{"error": " It says %s.", "scope": " It wants the scope %s.", "resource_metadata": " It takes OAuth, as described at %s."}
	for _, parameter := range challengeParameter.FindAllStringSubmatch(challenge, len(phrases)) {
		sentences += fmt.Sprintf(phrases[parameter[1]], clip(parameter[2]))
	}
	if scheme, _, _ := strings.Cut(challenge, " "); sentences == "" && scheme != "" {
		sentences = fmt.Sprintf(" It wants %s credentials.", clip(scheme))
	}
	if flows != nil {
		sentences += fmt.Sprintf(" Its authorization server offers %s.", words.List(flows))
	}
	for _, a := range n.Extensions {
		if id := a.Extension.ID; a.ByServer != nil && (id == protocol.ClientCredentials || id == protocol.EnterpriseManaged) {
			sentences += fmt.Sprintf(" It advertises %s.", short(id))
		}
	}
	return sentences
}
