package cli

import (
	"net/http"

	"github.com/spf13/pflag"

	"github.com/mcparley/mcparley/internal/hosts"
	"github.com/mcparley/mcparley/session/transport"
)

func registerConfig(flags *pflag.FlagSet, path *string) {
	flags.StringVar(path, "config", "", "look for the server in this `FILE` alone, not in every host's config")
}

// readConfig reads the file given with --config, or else every host's. It warns of those that are broken.
func readConfig(path string) (hosts.Config, error) {
	if path != "" {
		return hosts.Read(path)
	}
	config := hosts.All()
	for _, problem := range config.Problems {
		say(problem.Error())
	}
	return config, nil
}

// configured returns the target that --server names. A --config with only one server needs no name.
func (f *targetFlags) configured(env []string, header http.Header) (target transport.Target, err error) {
	config, err := readConfig(f.config)
	if err != nil {
		return target, err
	}
	name := f.server
	if name == "" && f.config != "" && len(config.Servers) == 1 {
		name = config.Servers[0].Name
	}
	server, err := config.Find(name)
	if err != nil {
		return target, err
	}
	target, notes, err := server.Target(env, header)
	for _, note := range notes {
		say(note)
	}
	return target, err
}
