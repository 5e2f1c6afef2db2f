package diff

import (
	"fmt"
	"maps"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/session"
)

// list is the definitions of one kind.
type list struct {
	items      facts
	partial    bool   // its first or last pages were not seen
	lacksStart bool   // its first page was not seen
	sum        digest // of the items, once it has been asked for
}

// readPage adds one page of a list. A first page starts the list anew.
func (p *profile) readPage(listing mcp.Listing, row session.Row, request *decode.Envelope) error {
	if row.Status != session.OK {
		return nil
	}
	reply, err := p.session.Message(row.Last())
	if err != nil || reply.Record.Bodiless {
		return err
	}
	lists := p.connections[row.Connection-1].lists
	if cursor := request.Body.Get("cursor"); lists[listing.Method] == nil || !cursor.IsString() {
		next := &list{items: facts{}, lacksStart: cursor.Text() != ""}
		lists[listing.Method] = appendList(lists[listing.Method], next)
	}
	l := lists[listing.Method][len(lists[listing.Method])-1]
	clock := clockOf(p.session, row)
	l.partial = l.lacksStart || mcp.NextCursor(reply.Body).Exists()
	for index, item := range reply.Body.Get(listing.Key).Children() {
		definition := p.definition(listing, index, item)
		name := item.Get(listing.Identity).Clone().Text()
		definition.at = reply.InBody(listing.Key, index)
		definition.clock = clock
		l.items[name] = definition
	}
	return nil
}

// definition normalises an item of a list. Most connections list the same items, and so share the result.
func (p *profile) definition(listing mcp.Listing, index string, item rawjson.Value) fact {
	key := digestOf(listing.Key + " " + index + " " + string(item))
	if _, known := p.definitions[key]; !known {
		value := unordered(stable(item, p.ignored.under("result", listing.Key, index), ""))
		p.definitions[key] = fact{value: value, canonical: value.Canonical()}
	}
	return p.definitions[key]
}

// appendList adds a list to a connection's. Of the one before, only the digest is kept.
func appendList(lists []*list, next *list) []*list {
	if len(lists) > 0 {
		lists[len(lists)-1] = &list{sum: lists[len(lists)-1].digest()}
	}
	return append(lists, next)
}

func (l *list) digest() digest {
	if l.sum == (digest{}) {
		l.sum = digestOf(fmt.Sprintln(l.partial, l.items.digest()))
	}
	return l.sum
}

// listed returns each connection's latest list of a kind, and the digests of those that it had fetched before.
func listed(connections []*connection, method string) (latest []*list, earlier map[digest]bool) {
	earlier = map[digest]bool{}
	for _, c := range connections {
		for i, l := range c.lists[method] {
			if i == len(c.lists[method])-1 {
				latest = append(latest, l)
			} else {
				earlier[l.digest()] = true
			}
		}
	}
	return latest, earlier
}

func (c *Comparison) definitions(pairs []pair) {
	for _, listing := range mcp.Listings {
		compared := false
		oneSided := false
		for _, p := range pairs {
			before, earlierA := listed(p.a, listing.Method)
			after, earlierB := listed(p.b, listing.Method)
			if before != nil && after != nil {
				compared = true
				c.lists(listing, withoutOutdated(before, after, earlierB), withoutOutdated(after, before, earlierA))
			} else if before != nil || after != nil {
				oneSided = true
			}
		}
		if oneSided && compared {
			c.remark("On some connections only one capture lists %ss, so those lists were not compared.", listing.Noun)
		} else if oneSided {
			c.remark("Only one capture lists %ss, so they were not compared.", listing.Noun)
		}
	}
}

// withoutOutdated leaves out the lists that the other capture also had before they changed.
// Their connections only ended sooner. If no list would be left, they all stay.
func withoutOutdated(lists, others []*list, outdated map[digest]bool) []*list {
	_, current := group(others, (*list).digest)
	kept := where(lists, func(l *list) bool { return !outdated[l.digest()] || current[l.digest()] != nil })
	if kept == nil {
		return lists
	}
	return kept
}

func (c *Comparison) lists(listing mcp.Listing, a, b []*list) {
	for _, pair := range pairVariants(a, b, (*list).digest) {
		before := pair[0]
		after := pair[1]
		c.add(Area(listing.Noun+"s"), before.against(after), after.against(before))
		if before.partial || after.partial {
			c.remark("Some %ss were not compared, because a capture lacks a page of the list.", listing.Noun)
		}
	}
}

// against returns the items but for those that the other list may have on a page that was not seen.
func (l *list) against(other *list) facts {
	items := maps.Clone(l.items)
	maps.DeleteFunc(items, func(name string, _ fact) bool { return other.partial && !other.items[name].value.Exists() })
	return items
}
