package proxy

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"

	"golang.org/x/net/http/httpguts"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
)

const mostPages = 1000

// toolHeaders knows which arguments travel in headers too, of which a stdio host knows nothing
// (Streamable HTTP, "Custom Headers from Tool Parameters").
type toolHeaders struct {
	mu    sync.Mutex
	tools recent[[]decode.HeaderParameter]
}

// learn reads one page of tools/list.
func (t *toolHeaders) learn(request, response rawjson.Value) {
	decoder := decode.New(catalog.Builtin())
	for _, frame := range []capture.Frame{{Number: 1, From: capture.Client, Msg: request}, {Number: 2, From: capture.Server, Msg: response}} {
		decoder.Decode(&frame, func(*decode.Message) {})
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for name, tool := range decoder.Connections[0].Tools {
		t.tools.put(name, tool.Headers)
	}
}

func (t *toolHeaders) mirror(params rawjson.Value) http.Header {
	t.mu.Lock()
	parameters, _ := t.tools.get(peek(params, "name").Text())
	t.mu.Unlock()
	header := http.Header{}
	for _, parameter := range parameters {
		if !httpguts.ValidHeaderFieldName(parameter.Header) {
			continue
		}
		switch value := params.Get("arguments").At(parameter.Argument); value.Kind() {
		case rawjson.KindString:
			header.Set(parameter.Header, protocol.EncodeHeader(value.Text()))
		case rawjson.KindBoolean, rawjson.KindNumber:
			header.Set(parameter.Header, string(value.Canonical()))
		}
	}
	return header
}

// relist lists the tools after the server has missed a call's headers, and reports whether they would now be others.
// The host may have kept a list from an earlier run, or the tool may have changed.
func (b *bridge) relist(call *errand) bool {
	params := call.frame.Msg.Get("params")
	before := b.tools.mirror(params)
	meta, cursor := params.Get("_meta").Object().With("progressToken", "").Value(), rawjson.Value("")
	for page := 0; page == 0 || cursor.IsString() && page < mostPages; page++ {
		list := b.newErrand(capture.Body(capture.Client, fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"method":%q,"params":%s}`,
			rawjson.Quote(fmt.Sprintf("mcparley-%s-%d", idKey(call.ids[0]), page)), protocol.ListTools,
			rawjson.Object{{Key: "_meta", Value: meta}}.With("cursor", cursor).Value())))
		list.own = true
		if b.admit(list) {
			_, _ = b.conn.Relay(call.ctx, list.frame, list.ids) // If it fails, the host gets the first refusal.
		}
		b.close(list.ids[0], list)
		list.abandon()
		cursor = list.cursor
	}
	return !maps.EqualFunc(before, b.tools.mirror(params), slices.Equal)
}
