package cli

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/home"
	"github.com/mcparley/mcparley/internal/recordings"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/themes"
)

// app holds the flags that every command takes.
type app struct {
	themeName      string
	extensionFiles []string
}

func (a *app) register(flags *pflag.FlagSet) {
	flags.StringVar(&a.themeName, "theme", "", "`NAME` of the colours: "+strings.Join(themes.Names(), ", ")+", or one of your own (default: by NO_COLOR and the terminal)")
	flags.StringArrayVar(&a.extensionFiles, "extension", nil, "`FILE` that describes an extension; repeatable")
}

// catalog returns the built-in extensions, with those in the config folder and then those named by flag.
func (a *app) catalog() (*catalog.Catalog, error) {
	var paths []string
	entries, _ := os.ReadDir(home.Extensions())
	for _, entry := range entries {
		if name := entry.Name(); slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(name)) && !strings.HasPrefix(name, ".") {
			paths = append(paths, filepath.Join(home.Extensions(), name))
		}
	}
	var extensions []*catalog.Extension
	for _, path := range append(paths, a.extensionFiles...) {
		text, err := readText(path)
		if err != nil {
			return nil, err
		}
		extension, err := catalog.Parse(path, text)
		if err != nil {
			return nil, err
		}
		extensions = append(extensions, extension)
	}
	return catalog.Builtin().With(extensions...), nil
}

// readText reads a file that a person saved, whichever Unicode encoding their editor chose.
func readText(path string) ([]byte, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	return text, err
}

// open opens the FILE argument, if there is one: a path, or - for standard input. Without one it opens the newest recording.
func (a *app) open(args []string) (*session.Session, error) {
	debug.SetGCPercent(50) // A large heap is mostly the index, which holds no pointers, so collecting early costs little.
	extensions, err := a.catalog()
	switch {
	case err != nil:
		return nil, err
	case len(args) == 0:
		newest, err := capture.Newest()
		if err != nil {
			return nil, err
		}
		return recordings.Open(newest, extensions)
	case args[0] == "-":
		return session.Read("standard input", os.Stdin, extensions)
	}
	return recordings.Open(args[0], extensions)
}

// load is open, and then reads all that the file holds.
func (a *app) load(ctx context.Context, args []string) (*session.Session, error) {
	s, err := a.open(args)
	if err != nil {
		return nil, err
	}
	if err := s.Load(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}
