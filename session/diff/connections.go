package diff

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/words"
	"github.com/mcparley/mcparley/session"
)

// maxNamed is how many things a remark names.
const maxNamed = 3

// connection is what is kept of one connection to compare it.
type connection struct {
	parties            parties
	negotiation        decode.Negotiation
	identity           string        // how the client presented itself, which is what a server may go by
	serverCapabilities rawjson.Value // normalised
	messages           int
	lists              map[string][]*list // by method, in the order in which they were fetched
	used               bool               // the server accepted a handshake, or answered more than server/discover
}

// parties are the names of a connection's two sides.
type parties struct{ client, server string }

func (p parties) String() string {
	return cmp.Or(p.client, "an unnamed client") + " and " + cmp.Or(p.server, "an unnamed server")
}

// newConnections returns one for each of a session's, in order.
func newConnections(s *session.Session) (connections []*connection) {
	server := ""
	known := capabilityCache{}
	for _, c := range s.Connections() {
		server = cmp.Or(c.Server.Name, server) // A modern server need not name itself again after a restart.
		n := c.Negotiation
		connections = append(connections, &connection{
			parties:            parties{c.Client.Name, server},
			negotiation:        n,
			identity:           fmt.Sprint(n.Era, " ", n.Version, " ", known.normal(n.Client)),
			serverCapabilities: known.normal(n.Server),
			messages:           c.Messages,
			lists:              map[string][]*list{},
		})
	}
	return connections
}

// noteRequest takes in a request of the client's.
func (c *connection) noteRequest(row session.Row) {
	switch row.Method {
	case mcp.Discover:
		return
	case mcp.Initialize:
		c.used = c.used || row.Status == session.OK
	default:
		c.used = c.used || len(row.Parts) > 1
	}
}

// capabilityCache holds the normal form of each set of capabilities, since most connections declare the same.
type capabilityCache map[rawjson.Value]rawjson.Value

func (c capabilityCache) normal(d *decode.Declaration) rawjson.Value {
	if d == nil {
		return ""
	}
	if _, found := c[d.Capabilities]; !found {
		c[d.Capabilities] = unordered(d.Capabilities).Canonical()
	}
	return c[d.Capabilities]
}

// main returns the connections that were used.
// Without any, it returns those with only server/discover, or else the last with a message.
func (p *profile) main() []*connection {
	if used := where(p.connections, func(c *connection) bool { return c.used }); used != nil {
		return used
	}
	if found := p.discoverOnly(); found != nil {
		return found
	}
	withMessages := where(p.connections, func(c *connection) bool { return c.messages > 0 })
	return withMessages[max(0, len(withMessages)-1):]
}

// discoverOnly returns the connections on which the server only described itself.
// Some hosts open one and close it at once.
func (p *profile) discoverOnly() []*connection {
	return where(p.connections, func(c *connection) bool { return !c.used && c.negotiation.Server != nil })
}

// pair is connections of A, and those of B that they are compared with.
type pair struct{ a, b []*connection }

// connections compares what was agreed and listed on every connection. How often, and in what order, does not count.
func (c *Comparison) connections(a, b *profile) {
	var agreed, listed []pair
	for _, p := range c.pairByParties(a.main(), b.main()) {
		agreed = append(agreed, pairByIdentity(bestKnown(p.a), bestKnown(p.b))...)
		listed = append(listed, pairByIdentity(p.a, p.b)...)
	}
	discoverOnly, _ := pairBy(a.discoverOnly(), b.discoverOnly(), func(c *connection) parties { return c.parties })
	c.negotiations(append(agreed, discoverOnly...))
	c.definitions(listed)
}

// pairByParties pairs the connections between the same client and server, and then the rest, whose names have changed.
func (c *Comparison) pairByParties(a, b []*connection) []pair {
	pairs, rest := pairBy(a, b, func(c *connection) parties { return c.parties })
	if rest.a != nil && rest.b != nil {
		return append(pairs, rest)
	}
	var names []string
	for _, lone := range slices.Concat(rest.a, rest.b) {
		if name := lone.parties.String(); len(names) <= maxNamed && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if names != nil {
		c.remark("Only one capture has a connection between %s. Its negotiation and lists were not compared.",
			listSome(names))
	}
	return pairs
}

// pairByIdentity pairs the connections whose clients declared the same, and then the rest with the nearest there are.
func pairByIdentity(a, b []*connection) []pair {
	pairs, rest := pairBy(a, b, func(c *connection) string { return c.identity })
	if rest.a == nil && rest.b == nil {
		return pairs
	}
	if rest.a == nil {
		rest.a = a[len(a)-1:]
	}
	if rest.b == nil {
		rest.b = b[len(b)-1:]
	}
	return append(pairs, rest)
}

// pairBy makes a pair for each key that both sides have, and returns the other connections apart.
func pairBy[K comparable](a, b []*connection, keyOf func(*connection) K) (pairs []pair, rest pair) {
	keysA, groupsA := group(a, keyOf)
	keysB, groupsB := group(b, keyOf)
	for _, key := range keysA {
		if groupsB[key] != nil {
			pairs = append(pairs, pair{groupsA[key], groupsB[key]})
		} else {
			rest.a = append(rest.a, groupsA[key]...)
		}
	}
	for _, key := range keysB {
		if groupsA[key] == nil {
			rest.b = append(rest.b, groupsB[key]...)
		}
	}
	return pairs, rest
}

// bestKnown leaves out the connections that do not show both sides' capabilities, if others do.
func bestKnown(connections []*connection) []*connection {
	known := where(connections, func(c *connection) bool {
		return c.negotiation.Client != nil && c.negotiation.Server != nil
	})
	if known == nil {
		return connections
	}
	return known
}

// listSome lists the first names, and says that there are others.
func listSome(names []string) string {
	if len(names) > maxNamed {
		names = append(names[:maxNamed:maxNamed], "others")
	}
	return words.List(names)
}
