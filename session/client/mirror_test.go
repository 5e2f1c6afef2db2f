package client

import (
	"fmt"
	"testing"

	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
	"github.com/mcparley/mcparley/internal/testserver"
	"github.com/mcparley/mcparley/session/transport"
)

func TestAnnotations(t *testing.T) {
	const marked = `{"type":"string","x-mcp-header":"A"}`
	for properties, complaint := range map[string]string{
		`"a":{"properties":{"b":` + marked + `}}`:                         "",
		`"x-mcp-header":{"default":{"x-mcp-header":1}}`:                   "",
		`"a":{"type":["integer","null"],"x-mcp-header":"A"}`:              "",
		`"a":{"x-mcp-header":""}`:                                         "cannot name",
		`"a":{"x-mcp-header":"A\n"}`:                                      "cannot name",
		`"a":{"type":"number","x-mcp-header":"A"}`:                        "number",
		`"a":{"type":"null","x-mcp-header":"A"}`:                          "null",
		`"a":{"x-mcp-header":"a"},"b":` + marked:                          "repeats",
		`"a":{"items":` + marked + `}`:                                    "/properties/a/items",
		`"a":{"anyOf":[{"properties":{"b":` + marked + `}}]}`:             "/anyOf/0/properties/b",
		`"a":{"$defs":{"default":` + marked + `},"$ref":"#/$defs/other"}`: "alone",
	} {
		if _, err := mirrored(rawjson.Value(`{"properties":{` + properties + `}}`)); complaint != "" {
			mentions(t, err, complaint)
		} else {
			equal(t, "the error for "+properties, err, nil)
		}
	}
}

func TestMirroredValues(t *testing.T) {
	c := newClient(nil, Options{})
	c.lists[protocol.ListTools] = list{items: []rawjson.Value{`{"name":"t","inputSchema":{"properties":{"a":{"x-mcp-header":"A"}}}}`}}
	for value, want := range map[rawjson.Value]string{`4.2e1`: "[42]", `false`: "[false]", `null`: "[]", `"é"`: "[=?base64?w6k=?=]"} {
		equal(t, "the header for "+string(value), fmt.Sprint(c.mirror(`{"name":"t","arguments":{"a":` + value + `}}`)["Mcp-Param-A"]), want)
	}
}

func TestAStaleListIsFetchedAgainAfterAHeaderMismatch(t *testing.T) {
	r := connect(t, transport.Target{URL: testserver.URL(t, testserver.Interactive)}, Options{Protocol: protocol.Modern})
	r.update(func() { r.lists[protocol.ListTools] = list{} })
	equal(t, "the result", r.text(calling("route", `"region":" süd"`)), " süd")
	equal(t, "the count of calls", len(r.sent(protocol.CallTool)), 2)
}
