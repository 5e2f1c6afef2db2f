package compare

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/internal/rawjson"
)

// negotiations compares what each conversation's last connection agreed on.
func (c *Comparison) negotiations(a, b *profile) {
	left, right := a.negotiation, b.negotiation
	c.add(Protocol, protocolFacts(left), protocolFacts(right))
	c.add(Extensions, extensionFacts(left), extensionFacts(right))
	for _, d := range c.Differences {
		if d.Area == Extensions && d.Pointer != "" {
			cite(d.A, left, d)
			cite(d.B, right, d)
		}
	}
	for _, side := range []capture.Source{capture.Client, capture.Server} {
		before, after := settingsFacts(left, side), settingsFacts(right, side)
		// That an advertisement came or went is said under Extensions.
		maps.DeleteFunc(before, func(subject string, _ fact) bool { return !after[subject].value.Exists() })
		maps.DeleteFunc(after, func(subject string, _ fact) bool { return !before[subject].value.Exists() })
		c.add(Settings, before, after)
	}
	c.capabilities(capture.Client, left.Client, right.Client)
	c.capabilities(capture.Server, left.Server, right.Server)
}

func protocolFacts(n decode.Negotiation) facts {
	return facts{"era": {value: rawjson.Quote(string(n.Era))}, "version": {value: rawjson.Quote(n.Version)}}
}

func extensionFacts(n decode.Negotiation) facts {
	type standing struct {
		Client decode.Presence `json:"client"`
		Server decode.Presence `json:"server"`
		Effect decode.Effect   `json:"effect"`
	}
	found := facts{}
	for _, a := range n.Extensions {
		f := fact{value: rawjson.Marshal(standing{a.Client, a.Server, a.Effect})}
		if evidence := cmp.Or(a.ByServer, a.ByClient); evidence != nil {
			f.at = evidence.Place
		}
		found[a.Extension.ID] = f
	}
	return found
}

// cite points a changed part of an extension's standing at what the side in question said.
func cite(value *Value, n decode.Negotiation, d Difference) {
	a := n.Extensions[slices.IndexFunc(n.Extensions, func(a decode.Agreement) bool { return a.Extension.ID == d.Subject })]
	advertisement, declaration := a.ByClient, n.Client
	if d.Pointer == "/server" || d.Pointer == "/effect" && a.ByServer != nil {
		advertisement, declaration = a.ByServer, n.Server
	}
	switch {
	case advertisement != nil:
		value.Place = advertisement.Place
	case declaration != nil:
		value.Place = declaration.Place
	default:
		value.Place = decode.Place{}
	}
	value.Frame = value.Place.Frame
}

func settingsFacts(n decode.Negotiation, side capture.Source) facts {
	found := facts{}
	for _, a := range n.Extensions {
		if advertisement := a.By(side); advertisement != nil {
			found[fmt.Sprintf("%s (%s)", a.Extension.ID, side)] = fact{unordered(advertisement.Settings), advertisement.Place}
		}
	}
	return found
}

func (c *Comparison) capabilities(side capture.Source, a, b *decode.Declaration) {
	if a == nil || b == nil {
		c.Remarks = append(c.Remarks, fmt.Sprintf("The %s's capabilities are not in both captures, so they were not compared.", side))
		return
	}
	core := func(d *decode.Declaration) fact {
		return fact{unordered(d.Capabilities.Object().With("extensions", "").Value()), d.Place}
	}
	c.addSubject(Capabilities, string(side), core(a), core(b))
}

// findings lists the causes that only one conversation has.
func (c *Comparison) findings(a, b []rules.Finding, leftOut map[int]bool) {
	for _, f := range onlyIn(b, a) {
		c.Differences = append(c.Differences, Difference{Area: Findings, Subject: f.Rule.ID, Change: "gained", B: findingValue(f)})
	}
	for _, f := range onlyIn(a, b) {
		if slices.ContainsFunc(f.Entries, func(row int32) bool { return !leftOut[int(row)] }) {
			c.Differences = append(c.Differences, Difference{Area: Findings, Subject: f.Rule.ID, Change: "lost", A: findingValue(f)})
		}
	}
}

func onlyIn(these, those []rules.Finding) []rules.Finding {
	return slices.DeleteFunc(slices.Clone(these), func(f rules.Finding) bool {
		same := func(other rules.Finding) bool {
			return other.Rule == f.Rule && other.Side == f.Side && other.Extension == f.Extension && other.Subject == f.Subject
		}
		aboutTheCapture := f.Side == ""
		return f.Rule.Timing || aboutTheCapture || slices.ContainsFunc(those, same)
	})
}

func findingValue(f rules.Finding) *Value {
	return &Value{JSON: rawjson.Quote(f.Message), Frame: f.Frame, Text: f.Rule.Severity.String() + ": " + f.Message, Place: f.Place}
}
