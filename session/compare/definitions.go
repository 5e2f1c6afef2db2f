package compare

import (
	"fmt"
	"maps"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/session/internal/recorded"
)

// list is the definitions of one kind.
type list struct {
	items   facts
	partial bool // its first or last pages were not seen
	midway  bool // its first page was not
}

// readPage adds one page of a list. A first page starts the list anew.
func (p *profile) readPage(listing protocol.Listing, row session.Row, request *decode.Message) error {
	if row.Status != session.OK {
		return nil
	}
	reply, err := p.session.Message(recorded.Last(row))
	if err != nil || reply.Record.Bodiless {
		return err
	}
	l := p.lists[listing.Method]
	if cursor := request.Body.Get("cursor"); l == nil || !cursor.IsString() {
		l = &list{items: facts{}, midway: cursor.Text() != ""}
		p.lists[listing.Method] = l
	}
	l.partial = l.midway || reply.Body.Get("nextCursor").Text() != ""
	for index, item := range reply.Body.Get(listing.Key).Children() {
		definition := unordered(stable(item, p.ignored.under("result", listing.Key, index), ""))
		l.items[item.Get(listing.Identity).Clone().Text()] = fact{value: definition, at: reply.InBody(listing.Key, index)}
	}
	return nil
}

func (c *Comparison) definitions(a, b *profile) {
	for _, listing := range protocol.Listings {
		switch before, after := a.lists[listing.Method], b.lists[listing.Method]; {
		case before != nil && after != nil:
			c.add(Area(listing.Noun+"s"), before.against(after), after.against(before))
			if before.partial || after.partial {
				c.Remarks = append(c.Remarks, fmt.Sprintf("Not every page of the %ss was fetched, so some were not compared.", listing.Noun))
			}
		case before != nil || after != nil:
			c.Remarks = append(c.Remarks, fmt.Sprintf("Only one capture lists %ss, so they were not compared.", listing.Noun))
		}
	}
}

// against returns the items but for those that the other list may have on a page that was not seen.
func (l *list) against(other *list) facts {
	items := maps.Clone(l.items)
	maps.DeleteFunc(items, func(name string, _ fact) bool { return other.partial && !other.items[name].value.Exists() })
	return items
}
