// Package home says where mcparley keeps its files: in the platform's folders, or all under MCPARLEY_HOME.
package home

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/adrg/xdg"
)

// Recordings returns the folder of captures that were given no name.
func Recordings() string { return under(xdg.StateHome, "recordings") }

// Extensions returns the folder of the user's own extension descriptions.
func Extensions() string { return under(xdg.ConfigHome, "extensions") }

// Themes returns the folder of the user's own themes.
func Themes() string { return under(xdg.ConfigHome, "themes") }

// Preferences returns the file of the user's defaults.
func Preferences() string { return under(xdg.ConfigHome, "preferences.yaml") }

func under(platform, name string) string {
	return filepath.Join(cmp.Or(os.Getenv("MCPARLEY_HOME"), filepath.Join(platform, "mcparley")), name)
}
