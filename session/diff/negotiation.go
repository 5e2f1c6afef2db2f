package diff

import (
	"fmt"
	"maps"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/session/internal/recorded"
)

// negotiations compares what connections agreed on.
func (c *Comparison) negotiations(pairs []pair) {
	for _, p := range pairs {
		for _, variants := range pairVariants(p.a, p.b, (*connection).agreed) {
			c.negotiation(variants[0].negotiation, variants[1].negotiation)
		}
	}
}

// agreed is the same for connections with the same negotiation.
func (c *connection) agreed() digest {
	return digestOf(fmt.Sprintln(c.identity, c.serverCapabilities, extensionFacts(c.negotiation).digest()))
}

func (c *Comparison) negotiation(left, right decode.Negotiation) {
	c.add(protocolArea, protocolFacts(left), protocolFacts(right))
	c.add(extensionsArea, extensionFacts(left), extensionFacts(right))
	for _, side := range []capture.Source{capture.Client, capture.Server} {
		before := settingsFacts(left, side)
		after := settingsFacts(right, side)
		// That an advertisement came or went is said under the extensions.
		maps.DeleteFunc(before, func(subject string, _ fact) bool { return !after[subject].value.Exists() })
		maps.DeleteFunc(after, func(subject string, _ fact) bool { return !before[subject].value.Exists() })
		c.add(settingsArea, before, after)
	}
	c.capabilities(capture.Client, left.Client, right.Client)
	c.capabilities(capture.Server, left.Server, right.Server)
}

func protocolFacts(n decode.Negotiation) facts {
	return facts{"era": {value: rawjson.Quote(string(n.Era))}, "version": {value: rawjson.Quote(n.Version)}}
}

func extensionFacts(n decode.Negotiation) facts {
	type status struct {
		Client decode.Presence `json:"client"`
		Server decode.Presence `json:"server"`
		Effect decode.Effect   `json:"effect"`
	}
	found := facts{}
	for _, a := range n.Extensions {
		if len(a.Advertisements) == 0 { // It was only used, which depends on the calls that were made.
			continue
		}
		client := locate(a.ByClient, n.Client)
		server := locate(a.ByServer, n.Server)
		decisive := client
		if a.ByServer != nil {
			decisive = server
		}
		found[a.Extension.ID] = fact{
			value: rawjson.Marshal(status{a.Client, a.Server, a.Effect}), at: decisive,
			parts: map[rawjson.Pointer]decode.Location{"/client": client, "/server": server, "/effect": decisive},
		}
	}
	return found
}

// locate returns where a side advertised an extension, or else where it would have.
func locate(advertisement *decode.Advertisement, declaration *decode.Declaration) decode.Location {
	switch {
	case advertisement != nil:
		return advertisement.Location
	case declaration != nil:
		return declaration.Location
	}
	return decode.Location{}
}

func settingsFacts(n decode.Negotiation, side capture.Source) facts {
	found := facts{}
	for _, a := range n.Extensions {
		if advertisement := a.By(side); advertisement != nil {
			subject := fmt.Sprintf("%s (%s)", a.Extension.ID, side)
			found[subject] = fact{value: unordered(advertisement.Settings), at: advertisement.Location}
		}
	}
	return found
}

func (c *Comparison) capabilities(side capture.Source, a, b *decode.Declaration) {
	if a == nil || b == nil {
		c.remark("The %s's capabilities were not compared, because at least one capture lacks them.", side)
		return
	}
	core := func(d *decode.Declaration) fact {
		return fact{value: unordered(recorded.Core(d.Capabilities)), at: d.Location}
	}
	c.addSubject(capabilitiesArea, string(side), core(a), core(b))
}
