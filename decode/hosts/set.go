// Package hosts describes hosts as data: one profile each, in the profiles folder or the user's own.
package hosts

import (
	"embed"
	"slices"
	"strings"
	"sync"

	"github.com/mcparley/mcparley/internal/lib/yamlfile"
)

//go:embed profiles/*.yaml
var files embed.FS

// Set is some profiles, and which of them the user has named. It does not change once made.
type Set struct {
	all   []*Profile
	named []string
}

// Builtin returns the profiles that ship with mcparley.
func Builtin() *Set { return builtin() }

var builtin = sync.OnceValue(func() *Set {
	return new(Set).With(yamlfile.ParseEmbedded(files, "profiles/*.yaml", Parse)...)
})

// With returns a set with more profiles, each replacing an earlier one of the same id.
func (s *Set) With(profiles ...*Profile) *Set {
	all := slices.Clone(s.all)
	for _, profile := range profiles {
		all = slices.DeleteFunc(all, func(earlier *Profile) bool { return earlier.ID == profile.ID })
		all = append(all, profile)
	}
	slices.SortFunc(all, func(a, b *Profile) int { return strings.Compare(a.ID, b.ID) })
	return &Set{all, s.named}
}

// Naming returns a set in which the user has named some hosts, so that their losses are warnings and errors.
func (s *Set) Naming(ids ...string) *Set { return &Set{s.all, ids} }

// All returns the profiles in the order of their ids.
func (s *Set) All() []*Profile { return s.all }

// IDs returns the ids in order.
func (s *Set) IDs() (ids []string) {
	for _, profile := range s.all {
		ids = append(ids, profile.ID)
	}
	return ids
}

// Named returns the profiles that the user has named, in the user's order.
func (s *Set) Named() (profiles []*Profile) {
	for _, id := range s.named {
		if profile := s.Find(id); profile != nil && !slices.Contains(profiles, profile) {
			profiles = append(profiles, profile)
		}
	}
	return profiles
}

// Find returns the profile with an id or a title, in any case, or nil.
func (s *Set) Find(name string) *Profile {
	for _, profile := range s.all {
		if strings.EqualFold(profile.ID, name) || strings.EqualFold(profile.Name(), name) {
			return profile
		}
	}
	return nil
}

// Recognize returns the profile of the host that gives a name in its clientInfo, or nil.
func (s *Set) Recognize(clientName string) *Profile {
	for _, profile := range s.all {
		if clientName != "" && matchesAny(profile.Recognize.Names, clientName) {
			return profile
		}
	}
	return nil
}
