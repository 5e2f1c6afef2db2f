package apps

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/csp"
	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/session/live/client"
)

// offer is what the host gives a view: ours, changed by what is known of the host that we act as.
type offer struct{ client.HostView }

const (
	contentKinds     = `{"text":{},"image":{},"audio":{},"resource":{},"resourceLink":{},"structuredContent":{}}`
	hostCapabilities = rawjson.Value(`{"openLinks":{},"serverTools":{},"serverResources":{},"logging":{},` +
		`"message":` + contentKinds + `,"updateModelContext":` + contentKinds + `}`)

	downloadFile = "ui/download-file"
)

func newOffer(options Options) offer {
	var o offer
	if options.HostView != nil {
		o.HostView = *options.HostView
	}
	o.Info = cmp.Or(o.Info, rawjson.Marshal(map[string]string{"name": "mcparley", "version": options.Version}))
	o.Capabilities = cmp.Or(o.Capabilities, hostCapabilities)
	if o.Sandbox == nil {
		o.Sandbox = []string{"allow-forms"}
	}
	return o
}

// capabilityFor gives the capability without which a host has no such method.
var capabilityFor = map[string]string{
	mcp.UIOpenLink:           "openLinks",
	mcp.UIMessage:            "message",
	mcp.UIUpdateModelContext: "updateModelContext",
	mcp.ListTools:            "serverTools",
	mcp.CallTool:             "serverTools",
	mcp.ReadResource:         "serverResources",
	mcp.ListResources:        "serverResources",
	mcp.ListTemplates:        "serverResources",
	downloadFile:             "downloadFile",
}

func (o offer) lacks(method string) bool {
	capability, needsOne := capabilityFor[method]
	return needsOne && !o.Capabilities.Get(capability).Exists()
}

func (o offer) modes() (modes []Mode) {
	listed := o.Context.Get("availableDisplayModes")
	if !listed.Exists() {
		return allModes
	}
	for _, mode := range allModes {
		if mode == Inline || slices.Contains(listed.Texts(), string(mode)) {
			modes = append(modes, mode)
		}
	}
	return modes
}

// pixels returns the first of some containerDimensions that the host gives, or 0.
func (o offer) pixels(keys ...string) int {
	for _, key := range keys {
		if pixels := o.Context.Get("containerDimensions", key).Int(); pixels > 0 {
			return min(pixels, maxAskedSize)
		}
	}
	return 0
}

func (o offer) width() int {
	return min(max(minWidth, cmp.Or(o.pixels("width", "maxWidth"), defaultWidth)), maxWidth)
}

// heightFor returns the height of an inline view that asks for one.
func (o offer) heightFor(asked int) int {
	return cmp.Or(o.pixels("height"), min(asked, o.maxHeight()))
}

func (o offer) maxHeight() int { return cmp.Or(o.pixels("maxHeight"), maxHeight) }

// inlineDimensions has the keys that the host uses.
func (o offer) inlineDimensions(width int) map[string]int {
	dimensions := map[string]int{}
	if o.pixels("maxWidth") > 0 {
		dimensions["maxWidth"] = width
	} else {
		dimensions["width"] = width
	}
	if height := o.pixels("height"); height > 0 {
		dimensions["height"] = height
	} else {
		dimensions["maxHeight"] = o.maxHeight()
	}
	return dimensions
}

// sandboxTokens are those that a profile may add. None lets a view replace the host's page.
var sandboxTokens = []string{
	"allow-downloads", "allow-forms", "allow-modals", "allow-orientation-lock", "allow-pointer-lock",
	"allow-popups", "allow-popups-to-escape-sandbox", "allow-presentation",
}

// sandbox returns the value of a frame's sandbox attribute.
func (o offer) sandbox() string {
	tokens := []string{"allow-scripts", "allow-same-origin"}
	for _, token := range sandboxTokens {
		if slices.Contains(o.Sandbox, token) {
			tokens = append(tokens, token)
		}
	}
	return strings.Join(tokens, " ")
}

func (o offer) grant(asked csp.Permissions) csp.Permissions {
	if o.Permissions == nil {
		return asked
	}
	return slices.DeleteFunc(asked, func(key string) bool { return !slices.Contains(o.Permissions, key) })
}

// cspSource matches what cannot leave its directive.
var cspSource = lazy.Regexp(`^[\w'*:/.-]+$`)

// policyHeader adds the sources that the host allows without a declaration.
func (o offer) policyHeader(declared csp.Policy) string {
	directives := strings.Split(declared.Header(), "; ")
	for i, directive := range directives {
		name, _, _ := strings.Cut(directive, " ")
		for _, source := range o.CSP[name] {
			if cspSource().MatchString(source) {
				directives[i] = strings.TrimSuffix(directives[i], " 'none'") + " " + source
			}
		}
	}
	return strings.Join(directives, "; ")
}

// Undeclared describes what a host lets any view contact, whatever the view declares. It may be given nil.
func Undeclared(view *client.HostView) (places []string) {
	if view == nil {
		return nil
	}
	for _, sources := range view.CSP {
		places = append(places, sources...)
	}
	places = slices.DeleteFunc(places, func(source string) bool { return strings.HasPrefix(source, "'") })
	slices.Sort(places)
	places = slices.Compact(places)
	if slices.Contains(view.Sandbox, "allow-popups") {
		places = append(places, "any site in a new window")
	}
	return places
}
