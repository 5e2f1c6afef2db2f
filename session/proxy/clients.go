package proxy

import (
	"net"
	"net/http"
	"slices"
	"sync"

	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
)

// mostLanes bounds the clients without a session that are remembered for one address and User-Agent.
const mostLanes = 256

// lane is one client's conversation: a connection of the capture.
type lane struct {
	number  int
	name    digest       // of its clientInfo
	named   bool         // a request has shown that it has this name, or none
	era     protocol.Era // unknown until something other than a probe has gone through
	probe   digest       // the id of a probe that it has had an answer to
	claimed bool         // by a session or an HTTP+SSE stream, which is then the only way to it
	busy    map[digest]bool
}

// socket is a client's TCP connection.
type socket struct{ last *lane }

type socketKey struct{}

// caller is what a request shows of who sent it.
type caller struct {
	socket  *socket
	agent   string
	session string
	method  string
	name    digest
	named   bool
	era     protocol.Era
	holds   []digest // what one client cannot have twice at once: its ids, a handshake, a standalone stream
}

func callerOf(r *http.Request, route route, body rawjson.Value, ids []rawjson.Value) *caller {
	host, _, _ := net.SplitHostPort(r.RemoteAddr)
	c := &caller{socket: r.Context().Value(socketKey{}).(*socket), agent: host + " " + r.UserAgent(), era: protocol.EraUnknown}
	for _, id := range ids {
		c.holds = append(c.holds, digestOf("id "+idKey(id)))
	}
	var first rawjson.Value
	for first = range messages(body) {
		break
	}
	switch c.method = peek(first, "method").Text(); {
	case route.oauth != "":
	case c.method == protocol.Initialize:
		c.era, c.name, c.named = protocol.EraLegacy, nameOf(peek(first, "params.clientInfo")), true
		c.holds = append(c.holds, digestOf(protocol.Initialize))
	case peek(first, versionPath).Exists():
		c.era, c.name, c.named = protocol.EraModern, nameOf(peek(first, clientInfoPath)), true
	case protocol.IsModern(r.Header.Get(protocol.HeaderVersion)):
		c.era = protocol.EraModern
	case r.Method == http.MethodGet:
		c.holds = append(c.holds, digestOf(http.MethodGet))
		fallthrough
	case r.Method != http.MethodOptions:
		c.era = protocol.EraLegacy
	}
	if c.era != protocol.EraModern && c.method != protocol.Initialize {
		c.session = r.Header.Get(protocol.HeaderSession)
	}
	return c
}

func nameOf(info rawjson.Value) digest {
	if !info.IsObject() {
		return 0
	}
	return digestOf(string(info.Get("name") + info.Get("version")))
}

// fit rates a lane as the caller's own; 0 means that it cannot be.
func (c *caller) fit(l *lane) int {
	opening, sameSocket := l.era == protocol.EraUnknown, c.socket.last == l
	// A probe may have been sent without the clientInfo that initialize requires.
	anyName := !c.named || !l.named || l.name == 0 && c.method == protocol.Initialize
	switch {
	case l.claimed,
		!anyName && c.name != l.name,
		!opening && (c.method == protocol.Initialize || c.era != protocol.EraUnknown && c.era != l.era),
		slices.ContainsFunc(c.holds, func(held digest) bool { return l.busy[held] }),
		// Another copy of the same program begins with the same probe.
		c.method == protocol.Discover && !sameSocket && slices.Contains(c.holds, l.probe):
		return 0
	case sameSocket:
		return 3
	case !c.named && c.era == l.era:
		return 2
	}
	return 1
}

// clients tells concurrent clients apart. Without a session, all that there is to go by is what their requests show.
type clients struct {
	mu       sync.Mutex
	count    int
	sessions recent[*lane]
	agents   recent[[]*lane] // each with the latest used first
}

func (cs *clients) newLane() *lane {
	cs.count++
	return &lane{number: cs.count - 1, era: protocol.EraUnknown, busy: map[digest]bool{}}
}

// enter returns the lane of a request, where what it holds stays taken until leave.
func (cs *clients) enter(c *caller) *lane {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if c.session != "" {
		c.holds = nil
		l, found := cs.sessions.get(c.session)
		if !found {
			l = cs.newLane()
			cs.sessions.put(c.session, l)
		}
		return l
	}
	lanes, _ := cs.agents.get(c.agent)
	var best *lane
	bestFit := 0
	for _, l := range lanes {
		if fit := c.fit(l); fit > bestFit {
			best, bestFit = l, fit
		}
	}
	if best == nil {
		best = cs.newLane()
	}
	lanes = slices.DeleteFunc(lanes, func(l *lane) bool { return l == best || l.claimed })
	cs.agents.put(c.agent, slices.Insert(lanes[:min(len(lanes), mostLanes-1)], 0, best))
	if c.socket.last = best; c.named {
		best.name, best.named = c.name, true
	}
	for _, held := range c.holds {
		best.busy[held] = true
	}
	return best
}

// leave frees what a request held. It must come after the request's end is recorded, and before the client learns of it.
func (cs *clients) leave(c *caller, l *lane) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	for _, held := range c.holds {
		delete(l.busy, held)
	}
	c.holds = nil
}

// answered notes what the response to a request settles.
func (cs *clients) answered(c *caller, l *lane, succeeded bool) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	switch {
	case c.method == protocol.Discover && len(c.holds) > 0:
		l.probe = c.holds[0]
	case succeeded && l.era == protocol.EraUnknown:
		l.era = c.era
	}
}

// claim gives a lane to a session, or with none to an HTTP+SSE stream.
func (cs *clients) claim(l *lane, session string) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if l.claimed = true; session != "" {
		cs.sessions.put(session, l)
	}
}
