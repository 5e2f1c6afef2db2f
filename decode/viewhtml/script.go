package viewhtml

import (
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"github.com/mcparley/mcparley/internal/lib/csp"
	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// classicType matches the types of script that a browser runs, other than "module". Any other type marks data.
var classicType = lazy.Regexp(`^$|^(text|application)/(x-)?(java|ecma)script$`)

func (r *reader) readScript(e element) {
	kind := e.keyword("type")
	if kind == "importmap" {
		importMap, _ := rawjson.Parse(e.text())
		r.readImportMap(importMap.Get("imports"))
	}
	isModule := kind == "module"
	if !isModule && (!classicType().MatchString(kind) || e.has("nomodule")) {
		return
	}
	address := "src"
	if e.Namespace == "svg" {
		address = "href"
	}
	r.document.HasScript = r.document.HasScript || e.has(address) || strings.TrimSpace(e.text()) != ""
	if e.has(address) {
		r.add(e.load(csp.Script, address))
	} else if isModule {
		r.readImports(e.text())
	}
}

// readImportMap keeps the first mapping of each name, as a browser does.
func (r *reader) readImportMap(imports rawjson.Value) {
	for name, target := range imports.Members() {
		if _, isMapped := r.imports[name]; !isMapped {
			r.imports[name] = target.Text()
		}
	}
}

// readImports reads a module's static imports. A module that does not parse loads nothing.
func (r *reader) readImports(source string) {
	module, err := js.Parse(parse.NewInputString(source), js.Options{})
	if err != nil {
		return
	}
	for _, statement := range module.List {
		switch statement := statement.(type) {
		case *js.ImportStmt:
			r.addImport(unquote(string(statement.Module)))
		case *js.ExportStmt:
			r.addImport(unquote(string(statement.Module)))
		}
	}
}

// addImport takes a bare name that no import map has, such as "react", for a relative URL: neither can be resolved.
func (r *reader) addImport(specifier string) {
	r.add(Load{Kind: csp.Script, URL: r.mapImport(specifier), From: "import"})
}

func (r *reader) mapImport(specifier string) string {
	if target, isMapped := r.imports[specifier]; isMapped {
		return target
	}
	for end := strings.LastIndex(specifier, "/"); end >= 0; end = strings.LastIndex(specifier[:end], "/") {
		if target, isMapped := r.imports[specifier[:end+1]]; isMapped {
			return target + specifier[end+1:]
		}
	}
	return specifier
}

func unquote(text string) string { return strings.Trim(text, `"'`) }
