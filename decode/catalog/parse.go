package catalog

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/parser"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
)

// Parse reads one extension's file, in YAML or JSON. An error starts with name:line:column.
func Parse(name string, text []byte) (*Extension, error) {
	extension, err := read(name, text)
	if err != nil {
		return nil, err
	}
	if path, err := extension.validate(); err != nil {
		return nil, fmt.Errorf("%s%s: %s: %w", name, locate(text, path), path, err)
	}
	return extension, nil
}

func read(name string, text []byte) (*Extension, error) {
	both := Role{MustAdvertise: true}
	extension := &Extension{Standing: Vendor, Client: both, Server: both}
	err := yaml.UnmarshalWithOptions(text, extension, yaml.Strict(), yaml.UseJSONUnmarshaler())
	if placed := yaml.Error(nil); errors.As(err, &placed) && placed.GetToken() != nil {
		at := placed.GetToken().Position
		return nil, fmt.Errorf("%s:%d:%d: %s", name, at.Line, at.Column, plainly(placed))
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return extension, nil
}

// plainly words a type error without Go's names.
func plainly(err yaml.Error) string {
	var mismatch *yaml.TypeError
	if !errors.As(err, &mismatch) {
		return err.GetMessage()
	}
	if mismatch.DstType.String() == "bool" {
		return "expected true or false"
	}
	return "expected text"
}

// locate returns ":line:column" for a path such as client.settings, or for its nearest parent in the file.
func locate(text []byte, path string) string {
	file, err := parser.ParseBytes(text, 0)
	for ; err == nil && path != ""; path = path[:max(0, strings.LastIndexAny(path, ".["))] {
		query, _ := yaml.PathString("$." + path)
		if node, err := query.FilterFile(file); err == nil && node != nil {
			return fmt.Sprintf(":%d:%d", node.GetToken().Position.Line, node.GetToken().Position.Column)
		}
	}
	return ":1:1"
}

// validate returns the path of the first field that makes no sense, and why.
func (e *Extension) validate() (path string, err error) {
	eras := []protocol.Era{protocol.EraModern, protocol.EraLegacy}
	switch {
	case e.ID == "":
		return "id", errors.New("missing; give the identifier, such as com.example/name")
	case Malformed(e.ID) != "" && !Builtin().Has(e.ID):
		return "id", fmt.Errorf("%q %s", e.ID, Malformed(e.ID))
	case !slices.Contains([]Standing{Official, Experimental, Vendor}, e.Standing):
		return "standing", fmt.Errorf("%q is not official, experimental or vendor", e.Standing)
	case e.CoreIn != "" && !slices.Contains(eras, e.CoreIn):
		return "coreIn", fmt.Errorf("%q is not modern or legacy", e.CoreIn)
	}
	for i, era := range e.Eras {
		if !slices.Contains(eras, era) {
			return fmt.Sprintf("eras[%d]", i), fmt.Errorf("%q is not modern or legacy", era)
		}
	}
	for _, side := range []capture.Source{capture.Client, capture.Server} {
		if field, err := e.Role(side).validate(); err != nil {
			return string(side) + "." + field, err
		}
	}
	for i, method := range e.Footprint.Methods {
		if method.Name == "" {
			return fmt.Sprintf("footprint.methods[%d].name", i), errors.New("missing")
		}
	}
	for i, field := range e.Footprint.Fields {
		inBody := rawjson.Pointer("/params").Contains(field.At) || rawjson.Pointer("/result").Contains(field.At)
		if !inBody || len(field.At.Keys()) < 2 || field.At.Keys()[1] == "*" {
			return fmt.Sprintf("footprint.fields[%d].at", i), fmt.Errorf("%q does not start /params/NAME or /result/NAME", field.At)
		}
	}
	return "", nil
}

func (r *Role) validate() (field string, err error) {
	if err := r.Settings.check(); err != nil {
		return "settings", err
	}
	for pointer := range r.Needs {
		if !strings.HasPrefix(string(pointer), "/") {
			return "needs", fmt.Errorf("%q is not a JSON pointer; try /%s", pointer, pointer)
		}
	}
	if r.Default.Exists() && !r.Default.IsObject() {
		return "default", errors.New("settings are an object")
	}
	return "", nil
}
