package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/words"
	"github.com/mcparley/mcparley/internal/ops"
	"github.com/mcparley/mcparley/session/live/client"
	"github.com/mcparley/mcparley/session/live/transport"
)

// clientFlags are the flags of every command in which mcparley is the client.
type clientFlags struct {
	targetFlags
	extensions extensionFlags
	parsed     rawjson.Object
	auth       authFlags
	protocol   string
	timeout    time.Duration
}

func (f *clientFlags) register(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.extensions.with, "with", nil,
		"advertise the extension `ID[=JSON]`, such as ui or tasks; repeatable")
	flags.StringSliceVar(&f.extensions.without, "without", nil, "leave out the extension `ID`; repeatable")
	flags.StringVar(&f.protocol, "protocol", "", "use only this `VERSION`: "+strings.Join(mcp.Versions, ", "))
	flags.Var((*seconds)(&f.timeout), "timeout", "how long to wait for each answer, as in 30s (default 2m)")
	f.targetFlags.register(flags)
	f.auth.register(flags)
}

// changes returns what --with and --without do to a client's extensions.
// It reads them once, since that may print a warning.
func (f *clientFlags) changes(known *catalog.Catalog) (_ rawjson.Object, err error) {
	if f.parsed == nil {
		f.parsed, err = f.extensions.changes(known, capture.Client)
	}
	return f.parsed, err
}

// connectConfig checks the flags, and returns what they say. Notify shows the user progress and sign-in steps.
// The client acts as the first host that --host names.
func (f *clientFlags) connectConfig(a *app, target transport.Target, notify func(string)) (ops.ConnectConfig, error) {
	config, err := f.ownConfig(a, target, notify)
	if err != nil {
		return config, err
	}
	named := config.Catalog.Hosts().Named()
	if len(named) == 0 {
		return config, nil
	}
	host := named[0]
	if len(named) > 1 {
		notify(fmt.Sprintf("connecting as %s, the first --host; `mcparley probe` connects as each one", host.Name()))
	}
	if host.Client == nil {
		notify(fmt.Sprintf("how %s connects is not known, so mcparley connects as itself", host.Name()))
	}
	if host.Environment == nil && target.Command != nil {
		notify(fmt.Sprintf("the environment that %s gives a server is not known, so the server gets yours", host.Name()))
	}
	return config.AsHost(host), nil
}

// ownConfig is connectConfig for a client that acts as no host.
func (f *clientFlags) ownConfig(a *app, target transport.Target, notify func(string)) (ops.ConnectConfig, error) {
	known, err := a.catalog()
	if err != nil {
		return ops.ConnectConfig{}, err
	}
	options, err := f.clientOptions(known)
	if err != nil {
		return ops.ConnectConfig{}, err
	}
	if err := f.auth.apply(&target, notify); err != nil {
		return ops.ConnectConfig{}, err
	}
	record, err := f.recordOptions()
	return ops.ConnectConfig{
		Target:  target,
		Client:  options,
		Record:  record,
		Catalog: known,
		Notify:  notify,
	}, err
}

// defaultConfig is how the inspector connects, since it has no flags to ask.
func (a *app) defaultConfig(target transport.Target, notify func(string)) (ops.ConnectConfig, error) {
	var defaults clientFlags
	defaults.register(pflag.NewFlagSet("", pflag.ContinueOnError))
	return defaults.connectConfig(a, target, notify)
}

func (f *clientFlags) clientOptions(known *catalog.Catalog) (client.Options, error) {
	changes, err := f.changes(known)
	if err != nil {
		return client.Options{}, err
	}
	if _, err := time.Parse(time.DateOnly, f.protocol); f.protocol != "" && err != nil {
		return client.Options{}, fmt.Errorf("--protocol %q: give one of %s", f.protocol, words.List(mcp.Versions))
	}
	options := client.Options{Protocol: f.protocol, Timeout: f.timeout, Version: version()}
	for _, change := range changes {
		if change.Value.Exists() {
			options.Extensions = append(options.Extensions, change)
		} else {
			options.Without = append(options.Without, change.Key)
		}
	}
	return options, nil
}
