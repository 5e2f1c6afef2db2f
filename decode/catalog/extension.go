package catalog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode/schema"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// Standing says who maintains an extension.
type Standing string

// The standings. No file may claim Unknown.
const (
	Official     Standing = "official"
	Experimental Standing = "experimental"
	Vendor       Standing = "vendor"
	Unknown      Standing = "unknown"
)

// standings are those that a file may claim, in the order of listing.
var standings = []Standing{Official, Experimental, Vendor}

// Extension is what one file says of an extension. docs/reference/extension-descriptions.md explains each field.
type Extension struct {
	ID                string    `yaml:"id"`
	Title             string    `yaml:"title"`
	Standing          Standing  `yaml:"standing"`
	Unconfirmed       bool      `yaml:"unconfirmed"`
	Link              string    `yaml:"link"`
	About             string    `yaml:"about"`
	Fallback          string    `yaml:"fallback"`
	MistakenNames     []string  `yaml:"mistakenNames"`
	Eras              []mcp.Era `yaml:"eras"`
	CoreIn            mcp.Era   `yaml:"coreIn"`
	UnderExperimental bool      `yaml:"underExperimental"`
	Client            Role      `yaml:"client"`
	Server            Role      `yaml:"server"`
	Footprint         Footprint `yaml:"footprint"`
}

// Role is what an extension asks of one side.
type Role struct {
	MustAdvertise bool                              `yaml:"mustAdvertise"`
	Settings      schema.Schema                     `yaml:"settings"`
	Strict        bool                              `yaml:"strict"`
	Needs         map[rawjson.Pointer]rawjson.Value `yaml:"needs"`
	Default       rawjson.Value                     `yaml:"default"`
}

// Footprint is the methods, result types and fields by which an extension is recognized in messages.
type Footprint struct {
	Methods       []Method `yaml:"methods"`
	Notifications []string `yaml:"notifications"`
	ResultTypes   []string `yaml:"resultTypes"`
	Fields        []Field  `yaml:"fields"`
	Grants        []string `yaml:"grants"`
}

// Method is a request that an extension adds.
type Method struct {
	Name      string `yaml:"name"`
	Setting   string `yaml:"setting"`
	Optional  bool   `yaml:"optional"`
	Discover  bool   `yaml:"probe"`
	Cacheable bool   `yaml:"cacheable"`
	Stream    bool   `yaml:"stream"`
}

// EnabledBy reports whether a server's settings cover the method.
func (m *Method) EnabledBy(settings rawjson.Value) bool {
	return m.Setting == "" || settings.Get(m.Setting).IsTrue()
}

// Field is a place in a message that an extension fills.
type Field struct {
	Method     string          `yaml:"method"`
	At         rawjson.Pointer `yaml:"at"`
	StartsWith string          `yaml:"startsWith"`
	Offers     string          `yaml:"offers"`
	Passive    bool            `yaml:"passive"`
}

// Name returns what a sentence calls the extension.
func (e *Extension) Name() string { return cmp.Or(e.Title, Short(e.ID)) }

// Role returns what the extension asks of a side.
func (e *Extension) Role(side capture.Source) *Role {
	if side == capture.Client {
		return &e.Client
	}
	return &e.Server
}

// Requires reports whether a side has to advertise the extension in an era.
// A legacy server need not if clients find out by calling a method, since its SDK may drop the advertisement.
func (e *Extension) Requires(side capture.Source, era mcp.Era) bool {
	hasDiscoverMethod := slices.ContainsFunc(e.Footprint.Methods, func(m Method) bool { return m.Discover })
	foundByCalling := side == capture.Server && era == mcp.EraLegacy && hasDiscoverMethod
	return e.Role(side).MustAdvertise && !foundByCalling
}

// DefinedFor reports whether the extension is written for an era.
func (e *Extension) DefinedFor(era mcp.Era) bool {
	return len(e.Eras) == 0 || era == mcp.EraUnknown || slices.Contains(e.Eras, era)
}

// Method returns the extension's method of that name, or nil.
func (e *Extension) Method(name string) *Method {
	for i := range e.Footprint.Methods {
		if e.Footprint.Methods[i].Name == name {
			return &e.Footprint.Methods[i]
		}
	}
	return nil
}

// Notifies reports whether a notification belongs to the extension.
func (e *Extension) Notifies(method string) bool {
	return slices.ContainsFunc(e.Footprint.Notifications, func(name string) bool {
		start, open := strings.CutSuffix(name, "*")
		return method == name || open && strings.HasPrefix(method, start)
	})
}

// Unmet returns a setting that the extension needs in order to work and that settings lack.
func (r *Role) Unmet(settings rawjson.Value) (at rawjson.Pointer, needed rawjson.Value) {
	for pointer, value := range r.Needs {
		given := settings.At(pointer)
		met := given.Equal(value)
		for _, item := range given.Items() {
			met = met || item.Equal(value)
		}
		if !met && (at == "" || pointer < at) {
			at = pointer
			needed = value
		}
	}
	return at, needed
}
