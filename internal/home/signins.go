package home

import (
	"os"

	"github.com/adrg/xdg"
)

// SignIns returns the folder of the tokens that no keyring holds.
func SignIns() string { return under(xdg.StateHome, "sign-ins") }

// Confined reports whether the user wants everything under MCPARLEY_HOME, and so nothing in a keyring.
func Confined() bool { return os.Getenv("MCPARLEY_HOME") != "" }
