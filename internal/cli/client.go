package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
	"github.com/mcparley/mcparley/internal/words"
	"github.com/mcparley/mcparley/session/client"
	"github.com/mcparley/mcparley/session/transport"
)

// clientFlags are the flags of every command in which mcparley is the client.
type clientFlags struct {
	targetFlags
	auth          authFlags
	with, without []string
	protocol      string
	timeout       time.Duration
}

func (f *clientFlags) register(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.with, "with", nil, "advertise the extension `ID[=JSON]`, such as ui or tasks; repeatable")
	flags.StringArrayVar(&f.without, "without", nil, "leave out the extension `ID`; repeatable")
	flags.StringVar(&f.protocol, "protocol", "", "speak only this `VERSION`: "+strings.Join(protocol.Versions, ", "))
	flags.StringArrayVar(&f.headers, "header", nil, "`\"Name: value\"` to send to a URL; repeatable")
	flags.Var((*seconds)(&f.timeout), "timeout", "how long to wait for each answer, as in 30s (default 2m)")
	f.targetFlags.register(flags)
	f.auth.register(flags)
}

// seconds is a duration flag that also takes a bare number.
type seconds time.Duration

func (s *seconds) String() string { return "" }

func (s *seconds) Type() string { return "TIME" }

func (s *seconds) Set(text string) error {
	d, err := time.ParseDuration(text)
	if err != nil {
		d, err = time.ParseDuration(text + "s")
	}
	if err != nil || d <= 0 {
		return errors.New("give a time such as 30s or 2m")
	}
	*s = seconds(d)
	return nil
}

// advertised returns the extensions that --with and --without ask for.
func (f *clientFlags) advertised(known *catalog.Catalog) (extensions rawjson.Object, err error) {
	for _, argument := range f.with {
		name, text, given := strings.Cut(argument, "=")
		id, err := extensionID(known, "--with", name)
		if err != nil {
			return nil, err
		}
		settings := cmp.Or(known.Get(id).Client.Default, "{}")
		if given {
			if settings, err = rawjson.Parse(text); err != nil {
				return nil, fmt.Errorf(`--with %s: the settings are %w; quote them for the shell, as in --with '%s={"key":"value"}'`, name, err, name)
			}
		}
		extensions = extensions.With(id, settings.Compact())
	}
	for _, name := range f.without {
		id, err := extensionID(known, "--without", name)
		if err != nil {
			return nil, err
		}
		extensions = extensions.With(id, "")
	}
	return extensions, nil
}

// changes returns --with and --without as changes to another client's extensions. An absent value removes one.
func (f *clientFlags) changes(known *catalog.Catalog) (rawjson.Object, error) {
	changes, err := f.advertised(known)
	for _, name := range f.without {
		changes = append(changes, rawjson.Member{Key: known.Expand(name)})
	}
	return changes, err
}

// extensionID expands a short name. Any identifier with a prefix passes, so that a user can try a wrong one.
func extensionID(known *catalog.Catalog, flag, name string) (string, error) {
	if id := known.Expand(name); strings.Contains(id, "/") {
		return id, nil
	}
	var names []string
	for _, extension := range known.All() {
		if slices.Contains(extension.MistakenNames, name) {
			return "", fmt.Errorf("%s %s: did you mean %s?", flag, name, catalog.Short(extension.ID))
		} else if extension.Standing == catalog.Official {
			names = append(names, catalog.Short(extension.ID))
		}
	}
	return "", fmt.Errorf("%s %q: give a whole identifier such as com.example/name, or one of %s", flag, name, words.List(names))
}

// dialing is all that is needed to connect to a server, with the recording started.
type dialing struct {
	target    transport.Target
	options   client.Options
	recording *capture.Writer
}

// prepare checks the flags and starts the recording, which the caller must close. Notify tells the user about signing in.
func (f *clientFlags) prepare(a *app, target transport.Target, notify func(string)) (*dialing, error) {
	known, err := a.catalog()
	if err != nil {
		return nil, err
	}
	d := &dialing{target: target, options: client.Options{Protocol: f.protocol, Timeout: f.timeout, Version: version()}}
	if d.options.Extensions, err = f.advertised(known); err != nil {
		return nil, err
	}
	if _, err := time.Parse(time.DateOnly, f.protocol); f.protocol != "" && err != nil {
		return nil, fmt.Errorf("--protocol %q: give one of %s", f.protocol, words.List(protocol.Versions))
	}
	if err := f.auth.apply(&d.target, notify); err != nil {
		return nil, err
	}
	d.recording, err = record(f.output, target.Describe())
	return d, err
}

// survey connects, and lists what the server offers. The caller must close the client, unless there is an error.
func (d *dialing) survey(ctx context.Context, notify func(string)) (*client.Client, error) {
	c, err := client.Connect(ctx, d.target, d.recording, d.options)
	if err != nil {
		return nil, d.failed(err)
	}
	if err := c.Survey(ctx); errors.Is(err, client.ErrEndlessList) {
		notify(err.Error())
	} else if err != nil {
		_ = c.Close()
		return nil, d.failed(err)
	}
	return c, nil
}

// failed adds to an error where to see what led to it.
func (d *dialing) failed(err error) error {
	return fmt.Errorf("%w\nTo see the attempt: mcparley open %s", err, d.recording.Path())
}

// onlyTarget is target for a command that takes nothing else.
func (f *targetFlags) onlyTarget(cmd *cobra.Command, args []string) (transport.Target, error) {
	target, rest, err := f.target(cmd, args)
	if len(rest) > 0 {
		return target, fmt.Errorf("unexpected argument %q; a server's command goes after --", rest[0])
	}
	return target, err
}
