package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/words"
)

var eraMismatch = Rule{
	ID:       "era-mismatch",
	Severity: Warning,
	When: "The sides never agree on an era or a version, or initialize names a modern version. Nothing works, or extensions are silently ignored. " +
		"A refused probe followed by a good initialize is healthy.",
	Fix:  "Upgrade the older side, or have the newer one speak both eras.",
	Link: spec + "basic/versioning#backward-compatibility-with-initialization-based-versions",
	start: func() check {
		var e eraWatch
		return check{message: e.observe, review: e.review}
	},
}

type eraWatch struct {
	unagreed  *sighting // the latest sign that a modern client is getting nowhere
	downgrade *sighting // the server chose another legacy version, and the client has not gone on
}

func (e *eraWatch) observe(m *decode.Message, report report) {
	if m.From == client && m.IsRPC() {
		e.downgrade = nil
	}
	if m.Method == protocol.Initialize && m.IsRPC() {
		e.observeHandshake(m, report)
	}
	if m.From != server || m.Call == nil || m.Kind == decode.Request || m.Call.Era != protocol.EraModern || m.Record.Bodiless {
		return
	}
	const fallBack = "Have the client fall back to initialize, or upgrade the server."
	switch reply, title := m.Call.Reply, m.Call.Method; {
	case reply.Code == protocol.CodeUnsupportedVersion:
		e.unagreed = &sighting{at: m.InBody(), side: client, fix: "Have the client retry with a version from the server's list, or upgrade the server.",
			message: fmt.Sprintf("The client asks for %s and the server supports only %s, so nothing can work.", m.Call.Version, versions(m.Conn))}
	case m.Conn.ServerModern && m.Kind == decode.Result:
		e.unagreed = nil
	case m.Conn.ServerModern || m.Method == protocol.Discover || m.Call.Client == nil:
	case m.Kind == decode.Result && m.ResultType() == "":
		e.unagreed = &sighting{at: m.InBody(), side: client, fix: fallBack,
			message: fmt.Sprintf("The client speaks %s, but the server answers %s in the legacy shape, so it ignores the extensions in _meta and strict clients reject its results.", m.Call.Version, clip(title))}
	case m.Kind == decode.Error && legacyAnswer(m.Conn.Probe):
		e.unagreed = &sighting{at: m.InBody(), side: client, fix: fallBack,
			message: fmt.Sprintf("The probe showed a legacy server, but the client went on in %s and %s was refused.", m.Call.Version, clip(title))}
	}
}

func (e *eraWatch) observeHandshake(m *decode.Message, report report) {
	switch version := m.Body.Get("protocolVersion").Text(); {
	case protocol.IsModern(version) && version[0] == '2':
		report(sighting{at: m.InBody("protocolVersion"), side: m.From, subject: "initialize",
			message: fmt.Sprintf("The %s names %s in initialize, but that version has no handshake, so the conversation is a legacy one.", m.From, clip(version)),
			fix:     "Name " + protocol.Legacy + " or earlier in initialize. For the modern era, use server/discover and _meta on each request."})
	case m.Kind == decode.Result && m.Call != nil && version != m.Call.Version && !protocol.IsModern(m.Call.Version):
		e.downgrade = &sighting{at: m.InBody("protocolVersion"), side: client,
			message: fmt.Sprintf("The client asked for %s, the server answered with %s, and the client left.", m.Call.Version, clip(version))}
	}
}

func (e *eraWatch) review(c *decode.Connection, _ decode.Negotiation, report report) {
	switch {
	case e.downgrade != nil && c.Ended:
		report(*e.downgrade)
	case c.Agreed:
	case refusedForItsVersion(c):
		report(sighting{at: c.Handshake.Reply.To("error"), side: client,
			message: fmt.Sprintf("The client opens with initialize for %s, but the server supports only %s, so they never connect.", c.Handshake.Version, versions(c))})
	case c.Handshake != nil:
	case e.unagreed != nil:
		report(*e.unagreed)
	case c.Ended && !c.ServerModern && legacyAnswer(c.Probe):
		report(sighting{at: c.Probe.Reply.Place, side: client,
			message: "The probe showed a legacy server, and the client left without trying initialize.",
			fix:     "Have the client fall back to initialize, or upgrade the server. Some hosts do so in a second copy of the server: look for another recording."})
	}
}

// legacyAnswer reports whether a probe got an answer that need not come from a modern server.
func legacyAnswer(probe *decode.Call) bool {
	return probe != nil && (probe.Reply.Kind == decode.Error || probe.Reply.Kind == decode.Result) && !aboutTheEnvelope(probe.Reply)
}

func refusedForItsVersion(c *decode.Connection) bool {
	if c.Handshake == nil || c.Handshake.Reply.Kind != decode.Error {
		return false
	}
	code := c.Handshake.Reply.Code
	unlisted := c.Supported != nil && !slices.Contains(c.Supported, c.Handshake.Version)
	return code == protocol.CodeUnsupportedVersion || unlisted && (code == protocol.CodeMethodNotFound || code == protocol.CodeInvalidParams)
}

func versions(c *decode.Connection) string {
	return cmp.Or(clip(words.List(c.Supported)), "other versions")
}
