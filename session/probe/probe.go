// Package probe tries a server as several clients, to see whether it degrades gracefully.
// Run only records; Read works the matrix out from the capture.
package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/session/client"
	"github.com/mcparley/mcparley/session/internal/recorded"
	"github.com/mcparley/mcparley/session/transport"
)

// Call is a tool to call in every scenario.
type Call struct {
	Tool      string
	Arguments rawjson.Value
}

// Options say what to try.
type Options struct {
	Client  client.Options // its Protocol keeps the probe to one era
	Changes rawjson.Object // extensions to try besides the official ones and the server's; an absent value leaves one out
	Like    rawjson.Value  // a host's capabilities, to start from
	Calls   []Call
	Catalog *catalog.Catalog
	Tell    func(scenario string)
}

// unknownExtension is one that no server can know.
const unknownExtension = "invalid.mcparley/nobody-knows-this"

// scenarioEvent opens the frames of one scenario in a capture.
const scenarioEvent capture.Event = "scenario"

// scenario is what the event holds.
type scenario struct {
	Era          protocol.Era  `json:"era"` // unknown if the server is left to choose
	Kind         kind          `json:"kind"`
	Extension    string        `json:"extension,omitempty"`
	Capabilities rawjson.Value `json:"capabilities"`
}

type kind string

const (
	bare    kind = "no extensions"
	alike   kind = "like the host"
	full    kind = "all extensions"
	lacking kind = "without"
	strange kind = "all and an unknown one"
	trial   kind = "part of a refused handshake"
)

func (s scenario) name() string {
	return strings.TrimSpace(string(s.Kind) + " " + catalog.Short(s.Extension))
}

type prober struct {
	Options
	client    *client.Client
	recording *capture.Writer
	session   *session.Session
}

// Run tries the scenarios, each on a connection of its own. It fails only if the server answers in no era.
func Run(ctx context.Context, target transport.Target, recording *capture.Writer, options Options) error {
	s, err := session.Open(recording.Path(), options.Catalog)
	if err != nil {
		return err
	}
	defer s.Close()
	options.Client.Answerer = decliner{}
	p := &prober{options, client.New(target, recording, options.Client), recording, s}
	return cmp.Or(p.eras(ctx), p.client.Close(), ctx.Err())
}

func (p *prober) eras(ctx context.Context) error {
	// The first connection finds the era as any client would, since a legacy server may ignore a probe for ever.
	refused := p.try(ctx, scenario{Era: protocol.EraUnknown, Kind: bare, Capabilities: "{}"})
	if refused != nil {
		return refused
	}
	era := p.client.State().Era
	p.vary(ctx, era)
	if era == protocol.EraModern && p.Client.Protocol == "" && p.try(ctx, scenario{Era: protocol.EraLegacy, Kind: bare, Capabilities: "{}"}) == nil {
		p.vary(ctx, protocol.EraLegacy)
	}
	return nil
}

// vary runs an era's scenarios, after its bare one.
func (p *prober) vary(ctx context.Context, era protocol.Era) {
	all, core := p.extensions(era), p.Like.Object().With("extensions", "").Value()
	run := func(s scenario) (accepted bool) {
		if s.Era = era; p.try(ctx, s) == nil {
			return true
		}
		// What the server cannot bear is left out from here on, so that it hides nothing else.
		for key := range p.narrow(ctx, s).Members() {
			core = core.Object().With(key, "").Value()
		}
		return false
	}
	if p.Like.Exists() {
		run(scenario{Kind: alike, Capabilities: p.Like})
	}
	if len(all) > 0 {
		run(scenario{Kind: full, Capabilities: recorded.Amend(core, all)})
	}
	for _, extension := range all {
		run(scenario{Kind: lacking, Extension: extension.Key, Capabilities: recorded.Amend(core, all.With(extension.Key, ""))})
	}
	run(scenario{Kind: strange, Capabilities: recorded.Amend(core, all.With(unknownExtension, "{}"))})
}

// extensions returns those that a client can vary to some purpose: the official ones that it has to advertise,
// what the server advertises, and what the user names.
func (p *prober) extensions(era protocol.Era) (all rawjson.Object) {
	add := func(extension *catalog.Extension) {
		if extension.Client.MustAdvertise && extension.DefinedFor(era) {
			all = all.With(extension.ID, cmp.Or(extension.Client.Default, "{}"))
		}
	}
	for _, extension := range p.Catalog.All() {
		if extension.Standing == catalog.Official {
			add(extension)
		}
	}
	const mostMirrored = 32
	offered := p.client.State().Capabilities.Get("extensions").Object()
	for _, extension := range offered[:min(len(offered), mostMirrored)] {
		add(p.Catalog.Get(extension.Key))
	}
	for _, extension := range slices.Concat(p.Like.Get("extensions").Object(), p.Changes) {
		all = all.With(extension.Key, extension.Value)
	}
	return all
}

// try runs one scenario, and returns why its handshake failed. All else that happens is in the capture.
func (p *prober) try(ctx context.Context, s scenario) error {
	if err := p.session.Load(ctx); err != nil {
		return err
	}
	next := len(p.session.Summary().Connections)
	if err := p.recording.Append(capture.Frame{Conn: next, Event: scenarioEvent, Msg: rawjson.Marshal(s)}); err != nil {
		return err
	}
	p.Tell(strings.TrimPrefix(fmt.Sprintf("%s, %s", s.Era, s.name()), "unknown, "))
	err := p.client.Become(ctx, client.Persona{Capabilities: s.Capabilities, Probes: s.Era != protocol.EraLegacy})
	switch {
	case err != nil:
		return err
	case s.Era == protocol.EraModern && p.client.State().Era != s.Era:
		return errors.New("the server refused the probe")
	case s.Kind == trial:
		return nil
	}
	_ = p.client.Survey(ctx)
	for _, call := range p.Calls {
		params := rawjson.Object{}.With("name", rawjson.Quote(call.Tool)).With("arguments", call.Arguments).Value()
		_, _ = p.client.Run(ctx, client.Request{Method: protocol.CallTool, Params: params, TaskLimit: cmp.Or(p.Client.Timeout, taskLimit)})
	}
	return nil
}

const taskLimit = 2 * time.Minute

// narrow retries a refused handshake with one part after another removed, and returns the least that is still refused.
func (p *prober) narrow(ctx context.Context, refused scenario) rawjson.Value {
	const deepest, mostTrials = 3, 40
	least, trials := refused.Capabilities, 0
	var prune func(path []string)
	prune = func(path []string) {
		for key := range least.Get(path...).Members() {
			if trials++; trials > mostTrials || ctx.Err() != nil {
				return
			}
			part := append(slices.Clip(path), key)
			smaller := remove(least, part)
			// The bare scenario has shown that the server takes empty capabilities.
			if smaller != "{}" && p.try(ctx, scenario{Era: refused.Era, Kind: trial, Capabilities: smaller}) != nil {
				least = smaller
			} else if len(part) < deepest {
				prune(part)
			}
		}
	}
	prune(nil)
	return least
}

func remove(from rawjson.Value, path []string) rawjson.Value {
	if len(path) == 0 {
		return ""
	}
	return from.Object().With(path[0], remove(from.Get(path[0]), path[1:])).Value()
}

// decliner turns down forms, where a host's capabilities invite them.
type decliner struct{}

func (decliner) Serves() []client.InputKind { return nil }

func (decliner) Answer(_ context.Context, input client.Input) (rawjson.Value, error) {
	switch input.Kind {
	case client.RootsInput:
		return client.Roots(), nil
	case client.SamplingInput:
		return "", errors.New("a probe has no model to sample")
	}
	return client.Declined, nil
}
