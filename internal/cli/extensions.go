package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/spelling"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/lib/files"
	"github.com/mcparley/mcparley/internal/lib/home"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/words"
)

// catalog returns the built-in extensions, with those in the config folder and then those named by flag.
// It holds the hosts too.
func (a *app) catalog() (*catalog.Catalog, error) {
	profiles, err := a.hosts()
	if err != nil {
		return nil, err
	}
	var extensions []*catalog.Extension
	for _, path := range append(descriptionsIn(home.Extensions()), a.extensionFiles...) {
		description, err := files.Read(path)
		if errors.Is(err, fs.ErrNotExist) && filepath.Ext(path) == "" {
			return nil, fmt.Errorf("%w; --extension takes a file that describes an extension, "+
				"and --with advertises one", err)
		}
		if err != nil {
			return nil, err
		}
		extension, err := catalog.Parse(path, []byte(description))
		if err != nil {
			return nil, files.Advise(err, description)
		}
		extensions = append(extensions, extension)
	}
	return catalog.Builtin().With(extensions...).WithHosts(profiles), nil
}

// extensionFlags are --with and --without.
type extensionFlags struct{ with, without []string }

// changes returns what the flags do to a side's extensions. An absent value removes one.
func (f *extensionFlags) changes(known *catalog.Catalog, side capture.Source) (changes rawjson.Object, err error) {
	for _, argument := range splitLists(f.with) {
		name, written, given := strings.Cut(argument, "=")
		id, err := extensionID(known, "--with", name)
		if err != nil {
			return nil, err
		}
		settings := cmp.Or(known.Get(id).Role(side).Default, "{}")
		if given {
			if settings, err = rawjson.Parse(written); err != nil {
				return nil, fmt.Errorf(`--with %s: the settings are %w; `+
					`quote them for the shell, as in --with '%s={"key":"value"}'`, name, err, name)
			}
		}
		changes = changes.With(id, settings.Compact())
	}
	for _, name := range f.without {
		id, err := extensionID(known, "--without", name)
		if err != nil {
			return nil, err
		}
		changes = append(changes.With(id, ""), rawjson.Member{Key: id})
	}
	return changes, nil
}

// splitLists lets --with take ui,tasks as --without and --require do. Commas inside settings do not split.
func splitLists(arguments []string) (each []string) {
	for _, argument := range arguments {
		names, _, _ := strings.Cut(argument, "=")
		each = append(each, strings.SplitN(argument, ",", strings.Count(names, ",")+1)...)
	}
	return each
}

// extensionID expands a short name. Any identifier with a prefix passes, so that a user can try a wrong one.
func extensionID(known *catalog.Catalog, flag, name string) (string, error) {
	id := known.Expand(name)
	meant := closestExtension(known, name)
	switch hasPrefix := strings.Contains(id, "/"); {
	case hasPrefix && !known.Has(id) && meant != "":
		say(fmt.Sprintf("%s %s is used as written; did you mean %s?", flag, name, meant))
		return id, nil
	case hasPrefix:
		return id, nil
	case meant != "":
		return "", fmt.Errorf("%s %s: did you mean %s?", flag, name, meant)
	}
	var official []string
	for _, extension := range known.All() {
		if extension.Standing == catalog.Official {
			official = append(official, catalog.Short(extension.ID))
		}
	}
	return "", fmt.Errorf("%s %q: give a whole identifier such as com.example/name, or one of %s",
		flag, name, words.List(official))
}

// closestExtension returns the known extension that was probably meant, or "".
// A name under another vendor's prefix is not taken for a typo.
func closestExtension(known *catalog.Catalog, typed string) string {
	typed = catalog.Short(strings.ToLower(typed))
	var names []string
	for _, extension := range known.All() {
		short := catalog.Short(extension.ID)
		_, name, _ := strings.Cut(extension.ID, "/")
		if typed == name || slices.Contains(extension.MistakenNames, typed) {
			return short
		}
		if short != extension.ID {
			names = append(names, short)
		}
	}
	return spelling.Closest(typed, names)
}
