// Package home says where mcparley keeps its files: in the platform's folders, or all under MCPARLEY_HOME.
package home

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/adrg/xdg"
)

// Recordings returns the folder of captures that were given no name.
func Recordings() string { return under(stateHome(), "recordings") }

// SignIns returns the folder of the tokens that no keyring holds.
func SignIns() string { return under(stateHome(), "sign-ins") }

// Wrapped returns the folder of the original entries that wrap replaced in hosts' configs.
func Wrapped() string { return under(stateHome(), "wrapped") }

// Arguments returns the folder of the arguments that the user last typed, with a file for each server.
func Arguments() string { return under(stateHome(), "arguments") }

// Extensions returns the folder of the user's own extension descriptions.
func Extensions() string { return under(xdg.ConfigHome, "extensions") }

// Hosts returns the folder of the user's own host profiles.
func Hosts() string { return under(xdg.ConfigHome, "hosts") }

// Themes returns the folder of the user's own themes.
func Themes() string { return under(xdg.ConfigHome, "themes") }

// Preferences returns the file of the user's defaults.
func Preferences() string { return under(xdg.ConfigHome, "preferences.yaml") }

// Confined reports whether the user wants everything under MCPARLEY_HOME, and so nothing in a keyring.
func Confined() bool { return os.Getenv("MCPARLEY_HOME") != "" }

// StateVariable stands in for XDG_STATE_HOME in a wrapped entry, since some hosts withhold that one from a server.
// Passing XDG_STATE_HOME itself would move the server's own files too.
const StateVariable = "MCPARLEY_STATE_HOME"

// MovedState returns the value of StateVariable that a process needs to use the same folders, or "" if it needs none.
func MovedState() string {
	if Confined() || os.Getenv(StateVariable) == "" && os.Getenv("XDG_STATE_HOME") == "" {
		return ""
	}
	return stateHome()
}

func stateHome() string { return cmp.Or(os.Getenv(StateVariable), xdg.StateHome) }

func under(platform, name string) string {
	return filepath.Join(cmp.Or(os.Getenv("MCPARLEY_HOME"), filepath.Join(platform, "mcparley")), name)
}
