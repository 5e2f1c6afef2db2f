package recordings

import (
	"cmp"
	"context"

	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/internal/lib/bug"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/session/matrix"
)

// Summary is a recording in one line. The names come from the peers: sanitise them before showing them.
type Summary struct {
	Server, Client          string // of the latest connection that gave them
	Era                     mcp.Era
	Version                 string
	Errors, Warnings, Notes int
}

// Summarize reads the whole recording, unless ctx ends first. It counts the findings that check reports.
// A panic is returned as an error, so that one recording cannot end the listing of all.
func (r Recording) Summarize(ctx context.Context, extensions *catalog.Catalog) (_ Summary, err error) {
	defer bug.Recover(func(caught error) { err = caught })
	s, err := session.Opener{Catalog: extensions}.Open(ctx, r.Path)
	if err != nil {
		return Summary{}, err
	}
	defer s.Close()
	if r.Discover != nil {
		_ = s.Prepend(r.Discover.Path) // The session is whole without it.
	}
	if err := s.Load(ctx); err != nil {
		return Summary{}, err
	}
	summary := Summary{Era: mcp.EraUnknown}
	judged, _ := matrix.Findings(ctx, s)
	summary.Errors = judged.Count(rules.Error)
	summary.Warnings = judged.Count(rules.Warning)
	summary.Notes = judged.Count(rules.Note)
	for _, c := range judged.Connections {
		summary.Server = cmp.Or(c.Server.String(), summary.Server)
		summary.Client = cmp.Or(c.Client.String(), summary.Client)
		if c.Negotiation.Era != mcp.EraUnknown {
			summary.Era = c.Negotiation.Era
			summary.Version = c.Negotiation.Version
		}
	}
	return summary, ctx.Err()
}
