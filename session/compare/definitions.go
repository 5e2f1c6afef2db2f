package compare

import (
	"fmt"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/session"
)

// readPage adds one page of a list. A first page starts the list anew.
func (p *profile) readPage(listing protocol.Listing, row session.Row, request *decode.Message) error {
	if row.Status != session.OK {
		return nil
	}
	reply, err := p.session.Message(row.Parts[len(row.Parts)-1])
	if err != nil || reply.Record.Bodiless {
		return err
	}
	if !request.Body.Get("cursor").IsString() || p.lists[listing.Method] == nil {
		p.lists[listing.Method] = facts{}
	}
	for index, item := range reply.Body.Get(listing.Key).Children() {
		definition := unordered(stable(item, nil, ""))
		p.lists[listing.Method][item.Get(listing.Identity).Clone().Text()] = fact{definition, reply.InBody(listing.Key, index)}
	}
	return nil
}

func (c *Comparison) definitions(a, b *profile) {
	for _, listing := range protocol.Listings {
		switch before, after := a.lists[listing.Method], b.lists[listing.Method]; {
		case before != nil && after != nil:
			c.add(Area(listing.Noun+"s"), before, after)
		case before != nil || after != nil:
			c.Remarks = append(c.Remarks, fmt.Sprintf("Only one capture lists %ss, so they were not compared.", listing.Noun))
		}
	}
}
