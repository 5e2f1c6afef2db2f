package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/mcparley/mcparley/internal/home"
	"github.com/mcparley/mcparley/internal/rawjson"
)

// preferences is the user's file of defaults.
type preferences struct {
	Theme string `yaml:"theme"`
	// Flags are by command, since one name can mean a harmless default here and a rewrite of traffic there.
	Flags map[string]map[string]rawjson.Value `yaml:"flags"`
}

// prefer gives the flags that a command line leaves out their values from the preferences.
func (a *app) prefer(cmd *cobra.Command, _ []string) error {
	var p preferences
	err := readYAML(home.Preferences(), &p)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err == nil {
		if err = p.apply(cmd); err != nil {
			err = fmt.Errorf("%s: %w", home.Preferences(), err)
		}
	}
	if err != nil && cmd.Name() == "proxy" { // A host's server must start all the same.
		say(err.Error())
		return nil
	}
	if os.Getenv("NO_COLOR") == "" {
		a.themeName = cmp.Or(a.themeName, p.Theme)
	}
	return err
}

func (p preferences) apply(running *cobra.Command) error {
	root := running.Root()
	commands := append(slices.Clip(root.Commands()), root)
	for _, name := range slices.Sorted(maps.Keys(p.Flags)) {
		if !slices.ContainsFunc(commands, func(c *cobra.Command) bool { return c.Name() == name }) {
			return fmt.Errorf("flags.%s: there is no such command; the inspector's own name is mcparley", name)
		}
	}
	own := p.Flags[running.Name()]
	for _, name := range slices.Sorted(maps.Keys(own)) {
		flag := running.Flags().Lookup(name)
		if flag == nil {
			return fmt.Errorf("flags.%s.%s: there is no such flag; see `%s --help`", running.Name(), name, running.CommandPath())
		}
		values := own[name]
		if !values.IsArray() {
			values = "[" + values + "]"
		}
		for _, value := range values.Items() {
			if flag.Changed {
				break
			}
			if err := flag.Value.Set(cmp.Or(value.Text(), string(value))); err != nil {
				return fmt.Errorf("flags.%s.%s: %w", running.Name(), name, err)
			}
		}
	}
	return nil
}
