package rules

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/testkit/script"
)

func TestTheDocumentedExampleWorks(t *testing.T) {
	doc, err := os.ReadFile(filepath.Join("..", "..", "docs", "reference", "extension-descriptions.md"))
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(string(doc), "```yaml")
	example, _, _ = strings.Cut(example, "```")
	extension, err := catalog.Parse("example", []byte(example))
	if err != nil {
		t.Fatal(err)
	}
	c := script.Parse(t, `
		modern | +tools com.example/tables={"maxRows":"many"}
		want settings-invalid server "/maxRows"
		> tools/call {"name":"report"}
		< {"content":[{"type":"text","text":"a,b"}],"_meta":{"com.example/table":{}}}
		want degraded client "offers a table"
		conn 2
		modern com.example/tables={"formats":["tsv"]} | com.example/tables
		want #5 settings-unmet client "csv"
		> tables/sort
		want method-unadvertised client "sortable"
		> tables/rows
		< error -32601
		want advertised-unimplemented server
		conn 3
		modern com.example/grids |
		want #10 id-near-miss client
		conn 4
		modern com.example/tables={"formats":["csv"]} | com.example/tables={"maxRows":100,"sortable":true}
		> tables/sort
		< {}
		verdict com.example/tables Negotiated and served correctly.`)
	c.Catalog = c.Catalog.With(extension)
	runRules(NewEngine(), c).verify(t)

	_, findings, _ := strings.Cut(string(doc), "## Findings")
	for _, match := range regexp.MustCompile("`([a-z]+(?:-[a-z]+)+)`").FindAllStringSubmatch(findings, -1) {
		if Find(match[1]) == nil {
			t.Errorf("there is no rule %s", match[1])
		}
	}
}
