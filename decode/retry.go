package decode

import (
	"hash/maphash"
	"net/http"
	"slices"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/mcp"
)

const (
	maxFailures = 10_000 // different failed requests that are remembered
	maxRejected = 100    // rejected copies of one request
)

// Failure is shared by the calls that asked the same and failed, until one succeeds.
type Failure struct {
	Recovered bool // the client asked the same again, and got a result

	rejected    []*Call       // those that the server never ran, and that have not been sent again
	connections []*Connection // on which the calls failed
}

func (f *Failure) addConnection(c *Connection) {
	if len(f.connections) == 0 || f.connections[len(f.connections)-1] != c {
		f.connections = append(f.connections, c)
	}
}

// failureKey has no connection if the failure was the transport's, so that a retry on a new connection counts.
type failureKey struct {
	paramsHash uint64
	connection int
}

// retries ties the client's requests to earlier ones that asked the same and failed, whatever their ids.
type retries struct {
	failures map[failureKey]*Failure
}

func (r *retries) observe(m *Message) {
	if call := m.CancelledCall(); call != nil && call.From == capture.Client {
		r.fail(call, m.Conn)
	}
	call := m.Call
	if call == nil || call.From != capture.Client {
		return
	}
	switch m.Kind {
	case Request:
		call.ParamsHash = m.paramsHash
		r.linkToRejectedCall(m)
	case Result:
		r.succeed(m)
	default:
		r.fail(call, m.Conn)
	}
}

func (r *retries) linkToRejectedCall(m *Message) {
	failure := r.failures[failureKey{paramsHash: m.Call.ParamsHash}]
	if failure == nil || len(failure.rejected) == 0 {
		return
	}
	m.Resends = failure.rejected[0]
	failure.rejected = failure.rejected[1:]
	if m.Resends.rootRow != m.Resends.Row {
		m.RootRow = m.Resends.rootRow
	}
}

func (r *retries) succeed(m *Message) {
	if len(r.failures) == 0 || m.Call.Cancelled != nil { // An answer that comes too late is not a recovery.
		return
	}
	keys := []failureKey{{m.Call.ParamsHash, 0}, {m.Call.ParamsHash, m.Conn.Number}}
	if m.Call.Lists() && !mcp.NextCursor(m.Body).Exists() {
		keys = append(keys, staleCursorKey(m.Call, m.Conn))
	}
	for _, key := range keys {
		if failure := r.failures[key]; failure != nil {
			failure.Recovered = true
			delete(r.failures, key)
			for _, c := range failure.connections {
				c.Revision++
			}
		}
	}
}

func (r *retries) fail(call *Call, c *Connection) {
	key := failureKey{paramsHash: call.ParamsHash}
	rejected := call.wasRejected()
	if !rejected && call.Reply.Kind != Transport && call.Reply.Kind != Event {
		key.connection = c.Number
	}
	if call.Cursor != "" && call.Reply.Code == mcp.CodeInvalidParams {
		key = staleCursorKey(call, c)
	}
	if r.failures == nil || len(r.failures) >= maxFailures {
		r.failures = map[failureKey]*Failure{}
	}
	if r.failures[key] == nil {
		r.failures[key] = &Failure{}
	}
	call.Failure = r.failures[key]
	call.Failure.addConnection(c)
	if rejected && len(call.Failure.rejected) < maxRejected {
		call.Failure.rejected = append(call.Failure.rejected, call)
	}
}

// staleCursorKey stands for a list whose cursor was refused. The client recovers by reading the list anew, to its end.
func staleCursorKey(call *Call, c *Connection) failureKey {
	return failureKey{maphash.String(seed, "pages of "+call.Method), c.Number}
}

// wasRejected reports whether the call was refused before the server looked at what it asks.
func (c *Call) wasRejected() bool {
	if c.Method == mcp.Initialize && c.Reply.Status >= http.StatusBadRequest {
		return true // The client may go on over HTTP+SSE.
	}
	return invitesRetry(c.Reply.Status) || c.LostSession() || c.Reply.Code == mcp.CodeHeaderMismatch
}

func invitesRetry(status int) bool {
	return status/100 == 3 || slices.Contains([]int{
		http.StatusUnauthorized, http.StatusForbidden, http.StatusTooManyRequests, http.StatusServiceUnavailable,
	}, status)
}

var seed = maphash.MakeSeed()

// paramsHash is equal for requests that ask the same. Every initialize does, whatever it declares.
func paramsHash(m *Envelope) uint64 {
	const prime = 1099511628211 // That of FNV; it makes the order of the parts count.
	hash := maphash.String(seed, m.Method)
	for _, member := range m.Body {
		if member.Key != "_meta" && m.Method != mcp.Initialize {
			hash = hash*prime + maphash.String(seed, member.Key)
			hash = hash*prime + maphash.String(seed, string(member.Value))
		}
	}
	return hash
}
