package rawjson

import (
	"strings"
	"testing"
)

func BenchmarkParse(b *testing.B) {
	const tool = `{"name":"get_weather","description":"Says what the weather is.","inputSchema":{"type":"object"}}`
	for _, c := range []struct{ name, message string }{
		{"call", `{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"add","arguments":{"a":1,"b":2}}}`},
		{"list", `{"jsonrpc":"2.0","id":7,"result":{"tools":[` + strings.Repeat(tool+",", 1000) + tool + `]}}`},
		{"image", `{"jsonrpc":"2.0","id":7,"result":{"data":"` + strings.Repeat("QUJD", 250_000) + `"}}`},
	} {
		record := `{"t":1234,"from":"server","msg":` + c.message + `}`
		b.Run(c.name, func(b *testing.B) {
			b.SetBytes(int64(len(record)))
			for b.Loop() {
				if _, err := Parse(record); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
