package session

import (
	"slices"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/internal/lib/mcp"
)

// startUp stands for a paramsHash where a fault showed before the client had asked for anything.
const startUp = 0

// unknownTrigger stands for a paramsHash where no request can show that a fault is gone.
const unknownTrigger = 1

// markPast marks each finding whose requests all went through on a later connection, after a restart.
// A restart alone proves nothing: a tool that crashed has to be called again.
// The findings and the connections are those of one server.
func (x *index) markPast(findings []rules.Finding, connections []*decode.Connection, server int) {
	if len(findings) == 0 || len(connections) < 2 {
		return
	}
	history := x.history(server)
	for i := range findings {
		findings[i].Past = x.isPast(&findings[i], history, connections)
	}
	rules.Sort(findings)
}

func (x *index) isPast(f *rules.Finding, h history, connections []*decode.Connection) bool {
	lastRow := f.Rows[len(f.Rows)-1]
	faulty := x.connectionOf(x.rows.at(int(lastRow))).ownNumber
	if f.Side == "" || int(faulty) == len(connections) {
		return false
	}
	return !slices.ContainsFunc(x.triggers(f, h), func(paramsHash uint64) bool {
		later, found := h.succeededOn[paramsHash]
		if !found || h.firstRow[later] < h.lastRow[faulty] {
			return true
		}
		return !connections[later-1].HasSameParties(connections[faulty-1])
	})
}

// history is what the index says of each connection and request of one server. It uses their ownNumber.
type history struct {
	firstRow, lastRow map[int32]int    // by connection; the last is that of a request
	succeededOn       map[uint64]int32 // the latest connection, by paramsHash
	latestRequest     []int32          // for each row, the client's latest request on its connection; -1 for none
}

func (x *index) history(server int) history {
	h := history{firstRow: map[int32]int{}, lastRow: map[int32]int{}, succeededOn: map[uint64]int32{}}
	latest := map[int32]int32{}
	for row := range x.rows.len {
		stored := x.rows.at(row)
		if x.connectionOf(stored).server != server {
			h.latestRequest = append(h.latestRequest, -1)
			continue
		}
		conn := x.connectionOf(stored).ownNumber
		if _, seen := h.firstRow[conn]; !seen {
			h.firstRow[conn] = row
			latest[conn] = -1
		}
		if x.isClientCall(stored) {
			h.lastRow[conn] = row
			latest[conn] = int32(row)
		}
		if x.isClientCall(stored) && stored.status == OK {
			h.succeededOn[stored.paramsHash] = conn
			h.succeededOn[startUp] = conn
		}
		if x.eventOf(row) == capture.ViewSettle {
			h.succeededOn[stored.paramsHash] = conn
		}
		h.latestRequest = append(h.latestRequest, latest[conn])
	}
	return h
}

// triggers returns the paramsHash of each request that a finding is on, or else of those that it followed.
func (x *index) triggers(f *rules.Finding, h history) []uint64 {
	var own, preceding []uint64
	for _, row := range f.Rows {
		rootRow := int(x.rows.at(int(row)).root)
		if root := x.rows.at(rootRow); x.isClientCall(root) || x.eventOf(rootRow).IsView() {
			own = append(own, root.paramsHash)
		} else {
			preceding = append(preceding, x.precedingTrigger(f, h.latestRequest[row]))
		}
	}
	if len(own) > 0 {
		return own
	}
	return preceding
}

// precedingTrigger returns the paramsHash of the request that a finding followed.
// A server that died idle, long after a list say, is not shown to be repaired by answering that list again.
func (x *index) precedingTrigger(f *rules.Finding, requestRow int32) uint64 {
	if requestRow < 0 || x.isHandshake(x.rows.at(int(requestRow))) {
		return startUp
	}
	request := x.rows.at(int(requestRow))
	if f.Rule == &rules.ServerExited && x.strings.text(request.method) != mcp.CallTool {
		return unknownTrigger
	}
	return request.paramsHash
}

func (x *index) isClientCall(stored *indexedRow) bool {
	return stored.kind == decode.Request && x.strings.text(stored.from) == string(capture.Client)
}

func (x *index) eventOf(row int) capture.Event {
	if x.rows.at(row).kind != decode.Event {
		return ""
	}
	return capture.Event(x.strings.text(x.events[row]))
}

func (x *index) isHandshake(stored *indexedRow) bool {
	method := x.strings.text(stored.method)
	return method == mcp.Initialize || method == mcp.Discover
}
