package client

import (
	"fmt"
	"math/big"
	"net/http"
	"regexp"
	"slices"

	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
)

const annotation = "x-mcp-header"

var token = regexp.MustCompile("^[!#$%&'*+.^_`|~0-9A-Za-z-]+$") // RFC 9110, 5.6.2

// mirror returns the headers for a tool's annotated arguments (Streamable HTTP, "Custom Headers from Tool Parameters").
func (c *Client) mirror(params rawjson.Value) http.Header {
	paths, _ := mirrored(c.definition(params.Get("name").Text()).Get("inputSchema")) // A listed tool is valid.
	header, arguments := http.Header{}, params.Get("arguments")
	for name, path := range paths {
		switch value := arguments.Get(path...); value.Kind() {
		case rawjson.KindString:
			header.Set(name, protocol.EncodeHeader(value.Text()))
		case rawjson.KindBoolean, rawjson.KindNumber:
			if number, ok := new(big.Rat).SetString(string(value)); ok && number.IsInt() && number.Num().IsInt64() {
				value = rawjson.Value(number.RatString())
			}
			header.Set(name, string(value))
		}
	}
	return header
}

// annotations holds, for each header, the path to its argument.
type annotations map[string][]string

// mirrored reads an input schema's annotations, or says which of them is invalid.
func mirrored(schema rawjson.Value) (annotations, error) {
	found := annotations{}
	return found, found.read(schema, "", nil, true)
}

// read walks a schema, or a list of them. It is reachable if only "properties" leads to it, by way of path.
func (a annotations) read(schema rawjson.Value, at rawjson.Pointer, path []string, reachable bool) error {
	for keyword, value := range schema.Children() {
		var err error
		switch keyword {
		case annotation:
			if problem := a.add(value, schema.Get("type"), path, reachable); problem != "" {
				err = fmt.Errorf("its %s at inputSchema%s %s", annotation, at, problem)
			}
		case "const", "default", "enum", "examples", "dependentRequired": // These hold data.
		case "properties", "patternProperties", "dependentSchemas", "$defs", "definitions":
			for name, member := range value.Members() {
				if err = a.read(member, at.To(keyword, name), append(slices.Clip(path), name), reachable && keyword == "properties"); err != nil {
					break
				}
			}
		default:
			err = a.read(value, at.To(keyword), nil, false)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (a annotations) add(name, types rawjson.Value, path []string, reachable bool) (problem string) {
	header := http.CanonicalHeaderKey(protocol.HeaderParam + name.Text())
	stated := slices.DeleteFunc(append(types.Texts(), types.Text()), func(t string) bool { return t == "" || t == "null" })
	unfit := func(t string) bool { return t != "string" && t != "integer" && t != "boolean" }
	switch {
	case !reachable || len(path) == 0:
		return `is not on a property that "properties" alone leads to`
	case !token.MatchString(name.Text()):
		return fmt.Sprintf("is %s, which cannot name a header", name)
	case a[header] != nil:
		return fmt.Sprintf("repeats the name %s", name)
	case types.Exists() && (len(stated) == 0 || slices.ContainsFunc(stated, unfit)):
		return fmt.Sprintf("is on the type %s; only a string, an integer or a boolean can be mirrored", types)
	}
	a[header] = path
	return ""
}
