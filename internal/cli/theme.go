package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

	"github.com/mcparley/mcparley/internal/home"
	"github.com/mcparley/mcparley/themes"
)

// theme returns the theme that --theme names: one of the user's, a file, or a built-in one.
func (a *app) theme() (themes.Theme, error) {
	path := filepath.Join(home.Themes(), a.themeName+".yaml")
	if filepath.Ext(a.themeName) == ".yaml" {
		path = a.themeName
	} else if !slices.Contains(ownThemes(), a.themeName) {
		return themes.Load(a.themeName)
	}
	var file struct {
		Base    string            `yaml:"base"`
		Colours map[string]string `yaml:"colours"`
	}
	if err := readYAML(path, &file); err != nil {
		return themes.Theme{}, err
	}
	theme, err := themes.Custom(file.Base, file.Colours)
	if err != nil {
		return theme, fmt.Errorf("%s: %w", path, err)
	}
	return theme, nil
}

func ownThemes() (names []string) {
	entries, _ := os.ReadDir(home.Themes())
	for _, entry := range entries {
		if name, isTheme := strings.CutSuffix(entry.Name(), ".yaml"); isTheme {
			names = append(names, name)
		}
	}
	return names
}

// readYAML reads a file of the user's, in which an unknown key is a mistake.
func readYAML(path string, into any) error {
	text, err := readText(path)
	if err != nil {
		return err
	}
	if err := yaml.UnmarshalWithOptions(text, into, yaml.Strict(), yaml.UseJSONUnmarshaler()); err != nil {
		return fmt.Errorf("%s: %s", path, yaml.FormatError(err, false, false))
	}
	return nil
}
