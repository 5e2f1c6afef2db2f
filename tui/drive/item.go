package drive

import (
	"cmp"
	"maps"
	"slices"

	"github.com/yosida95/uritemplate/v3"

	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/session/live/client"
	"github.com/mcparley/mcparley/tui/style"
	"github.com/mcparley/mcparley/tui/widget"
)

// item is a tool, a resource, a template or a prompt that the server lists.
type item struct {
	key                  itemKey
	listing              mcp.Listing
	definition           rawjson.Value
	description          string
	viewURI, taskSupport string
	invalid              error // why a client has to ignore this tool, if it has to
}

type itemKey struct {
	method string // the one that uses the item
	name   string
}

// methodFor maps the method that lists items to the method that uses one.
var methodFor = map[string]string{
	mcp.ListTools:     mcp.CallTool,
	mcp.ListPrompts:   mcp.GetPrompt,
	mcp.ListResources: mcp.ReadResource,
	mcp.ListTemplates: mcp.ReadResource,
}

func listItems(c *client.Client) (items []item) {
	for _, listing := range mcp.Listings {
		for _, definition := range c.List(listing.Method) {
			members := definition.Object()
			text := func(key string) string { return members.Get(key).Text() }
			items = append(items, item{
				key: itemKey{methodFor[listing.Method], text(listing.Identity)}, listing: listing, definition: definition,
				description: cmp.Or(text("description"), text("title"), text("mimeType")),
				viewURI:     viewURI(definition), taskSupport: members.Get("execution").Get("taskSupport").Text(),
			})
		}
	}
	tools, _ := mcp.ListingOf(mcp.ListTools)
	invalid := c.LeftOut()
	for _, name := range slices.Sorted(maps.Keys(invalid)) {
		items = append(items, item{key: itemKey{mcp.CallTool, name}, listing: tools, invalid: invalid[name]})
	}
	return items
}

// viewURI returns the App's view that a tool points at, or that a resource is.
func viewURI(definition rawjson.Value) string {
	if uri, _ := mcp.ViewOf(definition); uri != "" {
		return uri
	}
	return style.TextIf(definition.Get("mimeType").Text() == mcp.AppMIME, definition.Get("uri").Text())
}

func (it item) isResource() bool { return it.listing.Method == mcp.ListResources }

func (it item) isTemplate() bool { return it.listing.Method == mcp.ListTemplates }

// template is nil unless the item is a valid one.
func (it item) template() *uritemplate.Template {
	if template, err := uritemplate.New(it.key.name); err == nil && it.isTemplate() {
		return template
	}
	return nil
}

// schema describes a tool's arguments, a prompt's, or a template's variables.
func (it item) schema() rawjson.Value {
	if it.key.method == mcp.CallTool {
		return cmp.Or(it.definition.Get("inputSchema"), "{}")
	}
	properties := rawjson.Object{}
	required := []string{}
	for _, argument := range it.definition.Get("arguments").Items() {
		name := argument.Get("name").Text()
		schema := argument.Object().With("type", `"string"`).With("required", "")
		properties = append(properties, rawjson.Member{Key: name, Value: schema.Value()})
		if argument.Get("required").IsTrue() {
			required = append(required, name)
		}
	}
	if template := it.template(); template != nil {
		for _, name := range template.Varnames() {
			properties = append(properties, rawjson.Member{Key: name, Value: `{"type":"string"}`})
		}
	}
	return rawjson.Object{}.With("properties", properties.Value()).With("required", rawjson.Marshal(required)).Value()
}

func (it item) request(arguments rawjson.Value) client.Request {
	params := rawjson.Object{}.With("name", rawjson.Quote(it.key.name)).With("arguments", arguments)
	if it.key.method == mcp.ReadResource {
		params = rawjson.Object{}.With("uri", rawjson.Quote(it.uri(arguments)))
	}
	return client.Request{Method: it.key.method, Params: params.Value()}
}

func (it item) uri(variables rawjson.Value) string {
	template := it.template()
	if template == nil {
		return it.key.name
	}
	values := uritemplate.Values{}
	for name, value := range variables.Members() {
		values.Set(name, uritemplate.String(widget.PlainText(value)))
	}
	uri, _ := template.Expand(values) // Only bad UTF-8 fails, which JSON does not hold.
	return uri
}
