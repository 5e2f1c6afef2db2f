// Package probe tries a server as several clients, to see whether it degrades gracefully, and then sends it wrong
// requests. Run only records; package matrix works the results out from the capture.
package probe

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/session/internal/recorded"
	"github.com/mcparley/mcparley/session/live/client"
	"github.com/mcparley/mcparley/session/live/transport"
	"github.com/mcparley/mcparley/session/matrix"
	"github.com/mcparley/mcparley/session/play/savedcalls"
)

// Call is a tool to call in every scenario.
type Call struct {
	Tool      string
	Arguments rawjson.Value
}

// Options say what to try.
type Options struct {
	// Changes are extensions to try besides the official ones and the server's. An absent value leaves one out.
	Changes    rawjson.Object
	Client     client.Options // its Protocol keeps the probe to one era
	Like       rawjson.Value  // a host's capabilities, to start from
	Hosts      []*client.Host // each gets a scenario in the eras that it speaks
	Calls      []Call
	Saved      *savedcalls.Runner // may be nil
	Catalog    *catalog.Catalog
	OnScenario func(scenario string)
}

type prober struct {
	options   Options
	client    *client.Client
	recording *capture.Writer
	answerer  decliningAnswerer
	spawns    bool // the server is a process

	host             *client.Host              // of the current scenario, if it has one
	callFailed       bool                      // in this era
	served           map[mcp.Era]rawjson.Value // capabilities that the server accepts
	listsUnknownName bool                      // a tool does have the name that is meant to be unknown
	ignoredOne       bool                      // a wrong request got no answer in time
}

// Run tries the scenarios, each on a connection of its own. It fails only if the server answers in no era.
func Run(ctx context.Context, target transport.Target, recording *capture.Writer, options Options) error {
	p := &prober{options: options, recording: recording, spawns: target.URL == "", served: map[mcp.Era]rawjson.Value{}}
	options.Client.Answerer = &p.answerer
	if options.Saved != nil {
		options.Client.Answerer = options.Saved.Attach(recording, &p.answerer)
	}
	p.client = client.New(target, recording, options.Client)
	failure := p.tryEras(ctx)
	p.sendWrongRequests(ctx)
	if err := cmp.Or(failure, p.client.Close(), ctx.Err()); err != nil {
		return err
	}
	return p.announce(ctx, matrix.Scenario{Era: mcp.EraUnknown, Kind: matrix.KindDone})
}

func (p *prober) tryEras(ctx context.Context) error {
	// The first connection finds the era as any client would, since a legacy server may never answer server/discover.
	era, err := p.tryEra(ctx, mcp.EraUnknown)
	if era != mcp.EraModern || p.options.Client.Protocol != "" {
		return err
	}
	_, _ = p.tryEra(ctx, mcp.EraLegacy) // The matrix shows an era that the server does not support.
	p.repeatAfterFailure(ctx, mcp.EraModern)
	return nil
}

// tryEra runs the scenarios of an era, and returns which era that turned out to be.
func (p *prober) tryEra(ctx context.Context, era mcp.Era) (mcp.Era, error) {
	p.callFailed = false
	refused := p.try(ctx, matrix.Scenario{Era: era, Kind: matrix.KindNone, Capabilities: "{}"})
	if refused != nil {
		all := recorded.Amend("{}", p.extensions(era))
		withExtensions := matrix.Scenario{Era: era, Kind: matrix.KindNeedsExtension, Capabilities: all}
		if !errors.As(refused, new(*client.Error)) || p.open(ctx, withExtensions) != nil {
			return mcp.EraUnknown, refused
		}
	}
	era = p.client.State().Era
	p.varyExtensions(ctx, era, refused == nil)
	p.tryHosts(ctx, era)
	if refused == nil {
		p.repeatAfterFailure(ctx, era)
	}
	return era, nil
}

// repeatAfterFailure repeats the calls with no extensions, if one has failed.
// If it then fails too, the cause may be a quota, and the matrix blames no extension and no era.
func (p *prober) repeatAfterFailure(ctx context.Context, era mcp.Era) {
	if p.callFailed {
		_ = p.try(ctx, matrix.Scenario{Era: era, Kind: matrix.KindRepeat, Capabilities: "{}"})
	}
}

// varyExtensions runs an era's scenarios that follow the one with no extensions.
func (p *prober) varyExtensions(ctx context.Context, era mcp.Era, acceptsNone bool) {
	all := p.extensions(era)
	core := recorded.Core(p.options.Like)
	run := func(kind matrix.Kind, leftOut string, capabilities rawjson.Value) {
		s := matrix.Scenario{Era: era, Kind: kind, Extension: leftOut, Capabilities: capabilities}
		if err := p.try(ctx, s); err == nil || unreachable(err) || !acceptsNone {
			return
		}
		// What the server refuses is left out from here on, so that it hides nothing else.
		for key := range p.narrow(ctx, s).Members() {
			core = core.Object().With(key, "").Value()
		}
	}
	if p.options.Like.Exists() {
		run(matrix.KindLike, "", p.options.Like)
	}
	if len(all) > 0 {
		run(matrix.KindAll, "", recorded.Amend(core, all))
	}
	for _, extension := range all {
		run(matrix.KindWithout, extension.Key, recorded.Amend(core, all.With(extension.Key, "")))
	}
	run(matrix.KindUnknown, "", recorded.Amend(core, all.With(matrix.UnknownExtension, "{}")))
}

// extensions returns those that a client can vary to some purpose: the official ones that it has to advertise,
// what the server advertises, and what the user names.
func (p *prober) extensions(era mcp.Era) (all rawjson.Object) {
	add := func(extension *catalog.Extension) {
		if extension.Client.MustAdvertise && extension.DefinedFor(era) {
			all = all.With(extension.ID, cmp.Or(extension.Client.Default, "{}"))
		}
	}
	for _, extension := range p.options.Catalog.All() {
		if extension.Standing == catalog.Official {
			add(extension)
		}
	}
	const maxServerExtensions = 32
	offered := p.client.State().Capabilities.Get("extensions").Object()
	for _, extension := range offered[:min(len(offered), maxServerExtensions)] {
		add(p.options.Catalog.Get(extension.Key))
	}
	for _, extension := range slices.Concat(p.options.Like.Get("extensions").Object(), p.options.Changes) {
		all = all.With(extension.Key, extension.Value)
	}
	return all
}
