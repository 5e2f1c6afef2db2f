// Package catalog describes extensions as data: one file each, in the extensions folder or the user's own.
package catalog

import (
	"embed"
	"slices"
	"strings"
	"sync"

	"github.com/mcparley/mcparley/decode/hosts"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/yamlfile"
)

//go:embed extensions/*.yaml
var files embed.FS

// Catalog is a set of extensions, with the hosts by which a capture is judged. It does not change once made.
type Catalog struct {
	all   []*Extension
	byID  map[string]*Extension
	hosts *hosts.Set // nil for the built-in ones, which are read on first use
}

// Builtin returns the extensions that ship with mcparley.
func Builtin() *Catalog { return builtin() }

var builtin = sync.OnceValue(func() *Catalog {
	extensions := yamlfile.ParseEmbedded(files, "extensions/*.yaml", func(name string, text []byte) (*Extension, error) {
		extension, _, err := read(name, text)
		return extension, err
	})
	return new(Catalog).With(extensions...)
})

// With returns a catalogue with more extensions, each replacing an earlier one of the same identifier.
func (c *Catalog) With(extensions ...*Extension) *Catalog {
	next := &Catalog{byID: map[string]*Extension{}, hosts: c.hosts}
	for _, extension := range slices.Concat(c.all, extensions) {
		next.byID[extension.ID] = extension
	}
	for _, extension := range next.byID {
		next.all = append(next.all, extension)
	}
	slices.SortFunc(next.all, func(a, b *Extension) int {
		if a.Standing != b.Standing {
			return slices.Index(standings, a.Standing) - slices.Index(standings, b.Standing)
		}
		return strings.Compare(a.ID, b.ID)
	})
	return next
}

// WithHosts returns a catalogue with other hosts.
func (c *Catalog) WithHosts(set *hosts.Set) *Catalog {
	next := *c
	next.hosts = set
	return &next
}

// Hosts returns the hosts' profiles.
func (c *Catalog) Hosts() *hosts.Set {
	if c.hosts == nil {
		return hosts.Builtin()
	}
	return c.hosts
}

// All returns the extensions, official ones first.
func (c *Catalog) All() []*Extension { return c.all }

// Has reports whether the catalogue describes an identifier.
func (c *Catalog) Has(id string) bool { return c.byID[id] != nil }

// Get returns an extension's entry. An unknown one gets the core's default, by which both sides must advertise.
func (c *Catalog) Get(id string) *Extension {
	if extension := c.byID[id]; extension != nil {
		return extension
	}
	both := Role{MustAdvertise: true}
	return &Extension{ID: id, Standing: Unknown, Client: both, Server: both}
}

// Short drops the official prefix, and only that, from an identifier.
func Short(id string) string {
	if name, official := strings.CutPrefix(id, mcp.Prefix); official && name != "" {
		return name
	}
	return id
}

// Expand undoes Short for a name that a user typed.
func (c *Catalog) Expand(name string) string {
	if c.Has(mcp.Prefix + name) {
		return mcp.Prefix + name
	}
	return name
}
