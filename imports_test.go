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

// A group is a folder with its subfolders, less those that are groups of their own.
const (
	lib     = "internal/lib"
	themes  = "themes"
	capture = "capture"
	decode  = "decode"
	session = "session"
	live    = "session/live"
	play    = "session/play"
	output  = "internal/output"
	ops     = "internal/ops"
	tui     = "tui"
	command = "internal/cli"
	testkit = "internal/testkit"
	e2e     = "internal/e2e"
)

// mayImport lists the other groups that each group may import. See docs/development/architecture.md.
var mayImport = map[string][]string{
	lib:     {},
	themes:  {},
	capture: {lib},
	decode:  {capture, lib},
	live:    {capture, lib},
	session: {decode, capture, lib},
	play:    {session, live, decode, capture, lib},
	output:  {session, themes, decode, capture, lib},
	ops:     {output, play, live, session, themes, decode, capture, lib},
	tui:     {play, live, session, themes, decode, capture, lib},
	command: {tui, ops, output, play, live, session, themes, decode, capture, lib},
	testkit: {live, session, decode, capture, lib},
	e2e:     {testkit, live, session, capture, lib},
	"":      {command},
}

// mayDraw lists the groups that may import Charm's libraries.
var mayDraw = []string{themes, output, tui, command}

const module = "github.com/mcparley/mcparley"

type goPackage struct {
	ImportPath string
	Imports    []string
	Deps       []string
}

func listPackages(t *testing.T) (all []goPackage) {
	listing, err := exec.Command("go", "list", "-json=ImportPath,Imports,Deps", "./...").Output()
	for decoder := json.NewDecoder(bytes.NewReader(listing)); err == nil && decoder.More(); {
		all = append(all, goPackage{})
		err = decoder.Decode(&all[len(all)-1])
	}
	if err != nil || len(all) < len(mayImport) {
		t.Fatalf("found %d packages: %v", len(all), err)
	}
	return all
}

// groupOf returns the innermost group that holds a package of this module, or "" if none does.
func groupOf(importPath string) (group string) {
	for candidate := range mayImport {
		if strings.HasPrefix(importPath+"/", module+"/"+candidate+"/") && len(candidate) > len(group) {
			group = candidate
		}
	}
	return group
}

func TestImportsFollowTheTable(t *testing.T) {
	for _, p := range listPackages(t) {
		group := groupOf(p.ImportPath)
		if group == "" && p.ImportPath != module {
			t.Errorf("%s is in no group", p.ImportPath)
		}
		for _, imported := range p.Imports {
			if !allowsImport(group, imported) {
				t.Errorf("%s imports %s", p.ImportPath, imported)
			}
		}
		if p.ImportPath == module && slices.Contains(p.Deps, "github.com/modelcontextprotocol/go-sdk/mcp") {
			t.Error("the program holds the SDK's client, which is meant to be the independent peer in tests")
		}
	}
}

func allowsImport(group, imported string) bool {
	switch {
	case strings.HasPrefix(imported, module):
		return groupOf(imported) == group || slices.Contains(mayImport[group], groupOf(imported))
	case strings.Contains(imported, "charmbracelet"):
		return slices.Contains(mayDraw, group)
	case slices.Contains([]string{"os", "os/exec", "net"}, imported):
		return group != decode
	}
	return true
}

func TestOnlyThemesNameColoursAndDecodeReadsNoClock(t *testing.T) {
	clock := regexp.MustCompile(`\btime\.(Now|Since|Until|After|Sleep|Tick)\b`)
	colour := regexp.MustCompile(`lipgloss\.(Adaptive|Complete|ANSI)?Color\b`)
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := os.ReadFile(path)
		if strings.HasPrefix(path, decode) && clock.Match(source) {
			t.Errorf("%s reads the clock", path)
		}
		if !strings.HasPrefix(path, themes) && colour.Match(source) {
			t.Errorf("%s names a colour", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
