package main

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// layers says what each part may import of ours, besides itself and internal helpers. See docs/architecture.md.
var layers = map[string][]string{
	"capture": {},
	"decode":  {"capture"},
	"session": {"decode", "capture"},
	"themes":  {},
	"tui":     {"session", "decode", "capture", "themes"},
}

const module = "github.com/mcparley/mcparley"

type goPackage struct {
	ImportPath    string
	Imports, Deps []string
}

func packages(t *testing.T) (all []goPackage) {
	output, err := exec.Command("go", "list", "-json=ImportPath,Imports,Deps", "./...").Output()
	for decoder := json.NewDecoder(bytes.NewReader(output)); err == nil && decoder.More(); {
		all = append(all, goPackage{})
		err = decoder.Decode(&all[len(all)-1])
	}
	if err != nil || len(all) < len(layers) {
		t.Fatalf("found %d packages: %v", len(all), err)
	}
	return all
}

func layerOf(path string) string {
	rest, ours := strings.CutPrefix(path, module+"/")
	if !ours {
		return ""
	}
	layer, _, _ := strings.Cut(rest, "/")
	return layer
}

func TestDataFlowsOneWay(t *testing.T) {
	for _, p := range packages(t) {
		layer := layerOf(p.ImportPath)
		allowed, layered := layers[layer]
		for _, dependency := range p.Deps {
			other := layerOf(dependency)
			switch {
			case layered && other != "" && other != layer && other != "internal" && !slices.Contains(allowed, other),
				layered && dependency == module+"/internal/cli",
				layered && layer != "tui" && layer != "themes" && strings.Contains(dependency, "charmbracelet"),
				p.ImportPath == module && dependency == "github.com/modelcontextprotocol/go-sdk/mcp":
				t.Errorf("%s depends on %s", p.ImportPath, dependency)
			}
		}
		for _, imported := range p.Imports {
			switch {
			case p.ImportPath == module && layerOf(imported) != "" && imported != module+"/internal/cli",
				layer == "decode" && slices.Contains([]string{"os", "os/exec", "net", "io/ioutil"}, imported):
				t.Errorf("%s imports %s", p.ImportPath, imported)
			}
		}
	}
}

func TestSourceKeepsToItsLayer(t *testing.T) {
	clock := regexp.MustCompile(`\btime\.(Now|Since|Until|After|Sleep|Tick)\b`)
	colour := regexp.MustCompile(`lipgloss\.(Adaptive|Complete|ANSI)?Color\b`)
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := os.ReadFile(path)
		if strings.HasPrefix(path, "decode") && clock.Match(source) {
			t.Errorf("%s reads the clock", path)
		}
		if !strings.HasPrefix(path, "themes") && colour.Match(source) {
			t.Errorf("%s names a colour", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
