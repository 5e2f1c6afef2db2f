package report

import (
	"fmt"
	"slices"

	"github.com/kballard/go-shellquote"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/session/matrix"
)

// Requirement is an extension that had to be on.
type Requirement struct {
	ID     string `json:"id"`
	Met    bool   `json:"met"`
	Reason string `json:"reason"`

	besideErrors bool // the report has an error, so the extension may fail although it is on
}

// checkRequirement returns a requirement that is met if the extension is on in every connection that counts.
func checkRequirement(summary *session.Summary, probed *matrix.Matrix, extension *catalog.Extension) Requirement {
	requirement := Requirement{ID: extension.ID, Reason: "The capture does not show a negotiation."}
	for _, c := range decidingConnections(summary, probed) {
		requirement.Met, requirement.Reason = isOn(c.Negotiation, extension)
		if requirement.Met {
			continue
		}
		if wasNotAskedFor(c, extension) {
			flag := shellquote.Join("--with", catalog.Short(extension.ID))
			requirement.Reason += " The client is mcparley, so add " + flag + "."
		}
		if len(summary.Connections) > 1 {
			requirement.Reason = fmt.Sprintf("In connection %d of %d: %s",
				c.Number, len(summary.Connections), requirement.Reason)
		}
		break
	}
	return requirement
}

// wasNotAskedFor reports whether mcparley's client, acting as no host, lacks an extension that it could advertise.
func wasNotAskedFor(c session.Connection, extension *catalog.Extension) bool {
	n := c.Negotiation
	isNeeded := extension.Client.MustAdvertise && extension.DefinedFor(n.Era)
	return c.Client.Name == "mcparley" && isNeeded && n.Client.Find(extension.ID) == nil
}

// decidingConnections leaves out the failed attempts, such as a server/discover that made an older server exit.
// Of a probe's connections, only the one that advertised the most decides.
func decidingConnections(summary *session.Summary, probed *matrix.Matrix) []session.Connection {
	if probed != nil && probed.Baseline > 0 {
		return summary.Connections[probed.Baseline-1 : probed.Baseline]
	}
	withMessages := slices.DeleteFunc(slices.Clone(summary.Connections), func(c session.Connection) bool {
		return c.Messages == 0
	})
	agreed := slices.DeleteFunc(slices.Clone(withMessages), func(c session.Connection) bool { return !c.Agreed })
	if len(agreed) > 0 {
		return agreed
	}
	return withMessages[max(0, len(withMessages)-1):]
}

func isOn(n decode.Negotiation, extension *catalog.Extension) (on bool, reason string) {
	for _, a := range n.Extensions {
		if a.Extension.ID == extension.ID {
			return a.Effect == decode.On, a.Reason
		}
	}
	if n.HasInCore(extension) {
		return true, decode.ReasonInCore
	}
	if extension.CoreIn == n.Era && n.Version != "" && n.Version < mcp.Legacy {
		return false, fmt.Sprintf("It needs protocol %s or later; this connection uses %s.", mcp.Legacy, n.Version)
	}
	return false, "Neither side advertises or uses it in this capture."
}

func (q Requirement) sentence() string {
	name := catalog.Short(q.ID)
	switch {
	case !q.Met:
		return fmt.Sprintf("%s is required, but is not on. %s", name, q.Reason)
	case q.besideErrors:
		return name + " is required, and was negotiated. That does not show that it works: see the errors."
	}
	return name + " is required, and is on."
}
