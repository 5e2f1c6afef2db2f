package decode

import (
	"testing"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

func TestOnlyOneTextBlockWithNothingElseIsLoneText(t *testing.T) {
	for content, want := range map[rawjson.Value]bool{
		`[{"type":"text","text":"a \"b\"}]"}]`:    true,
		`[{"text":"a","type":"text"}]`:            true,
		`[{"type":"text","text":"a"},{}]`:         false,
		`[{"type":"text","text":"a","_meta":{}}]`: false,
		`[{"type":"text","text":1}]`:              false,
		`[{"type":"link","text":"a"}]`:            false,
		`[]`:                                      false,
	} {
		if got := isLoneText(content); got != want {
			t.Errorf("%s: got %v", content, got)
		}
	}
}

func TestAnExtensionIsFoundInTheTextOfALoneBlock(t *testing.T) {
	extension, err := catalog.Parse("e.yaml", []byte(`{id: com.example/e, footprint: {fields: [
		{method: tools/call, at: /result/content/*/text, startsWith: "e:"}]}}`))
	if err != nil {
		t.Fatal(err)
	}
	decoder := New(catalog.Builtin().With(extension))
	const content = `[{"type":"text","text":"e:1"}]`
	uses := 0
	for _, frame := range []capture.Frame{
		{Number: 1, From: capture.Client, Msg: `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"a"}}`},
		{Number: 2, From: capture.Server, Msg: `{"jsonrpc":"2.0","id":1,"result":{"content":` + content + `}}`},
	} {
		decoder.Decode(&frame, func(m *Message) { uses += len(m.Uses) })
	}
	if uses != 1 {
		t.Errorf("found %d uses", uses)
	}
}
