package manual

import (
	"flag"
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"text/template"
	"time"
)

var update = flag.Bool("update", false, "rewrite docs/reference/limits.md")

func TestTheLimitsAreThoseOfTheCode(t *testing.T) {
	in := func(format func(int64) string) func(folder, name string) string {
		return func(folder, name string) string { return format(valueOf(t, folder, name)) }
	}
	functions := template.FuncMap{"count": in(count), "size": in(size), "duration": in(duration)}
	page := template.Must(template.New("limits.md.tmpl").Funcs(functions).ParseFiles("testdata/limits.md.tmpl"))
	var want strings.Builder
	if err := page.Execute(&want, nil); err != nil {
		t.Fatal(err)
	}
	const path = "docs/reference/limits.md"
	if *update {
		_ = os.WriteFile(filepath.Join(repository, path), []byte(want.String()), 0o644)
	}
	if read(t, path) != want.String() {
		t.Errorf("%s is stale; run go test ./internal/e2e/manual -update", path)
	}
}

var durationUnits = strings.NewReplacer("time.Second", "1e9", "time.Minute", "60e9")

// valueOf reads a constant from a package's source, since most limits are not exported.
func valueOf(t *testing.T, folder, name string) int64 {
	var expressions []string
	for _, path := range glob(t, folder+"/*.go") {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, read(t, path), parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.ValueSpec); ok && spec.Names[0].Name == name && len(spec.Values) == 1 {
				expressions = append(expressions, types.ExprString(spec.Values[0]))
			}
		}
	}
	if len(expressions) != 1 {
		t.Fatalf("%s has %d constants named %s", folder, len(expressions), name)
	}
	result, err := types.Eval(token.NewFileSet(), nil, token.NoPos, durationUnits.Replace(expressions[0]))
	if err != nil {
		t.Fatalf("%s in %s: %v", name, folder, err)
	}
	value, _ := constant.Int64Val(constant.ToInt(result.Value))
	return value
}

func count(n int64) string {
	if n < 1000 {
		return strconv.FormatInt(n, 10)
	}
	return fmt.Sprintf("%s,%03d", count(n/1000), n%1000)
}

func size(n int64) string {
	units := []string{"bytes", "KiB", "MiB", "GiB"}
	for n%1024 == 0 && len(units) > 1 {
		n /= 1024
		units = units[1:]
	}
	return count(n) + " " + units[0]
}

func duration(nanoseconds int64) string {
	d := time.Duration(nanoseconds)
	if d%time.Minute == 0 {
		return fmt.Sprintf("%g min", d.Minutes())
	}
	return fmt.Sprintf("%g s", d.Seconds())
}
