package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/hosts"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/words"
)

// maxLosses bounds the losses of one finding on a connection. Reports count the tools that a host loses, so it has
// room for ten hosts with all the tools that a connection keeps.
const maxLosses = 10 * maxComparedTools

// Loss is what a finding costs in one host.
type Loss struct {
	Host   *hosts.Profile
	Effect hosts.Effect
	Source string // of the fact, in Host.Sources
	Tool   string // as in Review.Tools; empty if it is not about one tool
}

type lossKey struct {
	host   *hosts.Profile
	effect hosts.Effect
	tool   string
}

// Hosts returns the gravest loss of each host that has one, gravest first.
func (f *Finding) Hosts() []Loss {
	var worst []Loss
	for _, loss := range f.Losses {
		index := slices.IndexFunc(worst, func(earlier Loss) bool { return earlier.Host == loss.Host })
		if index < 0 {
			worst = append(worst, loss)
		} else if loss.Effect.Rank() > worst[index].Effect.Rank() {
			worst[index] = loss
		}
	}
	slices.SortFunc(worst, func(a, b Loss) int {
		return cmp.Or(b.Effect.Rank()-a.Effect.Rank(), strings.Compare(a.Host.ID, b.Host.ID))
	})
	return worst
}

// addLosses keeps those that are new to a finding of a findingSet.
func (f *Finding) addLosses(losses []Loss) {
	for _, loss := range losses {
		if f.knownLosses[lossKey{loss.Host, loss.Effect, loss.Tool}] || len(f.Losses) >= maxLosses {
			continue
		}
		if f.knownLosses == nil {
			f.knownLosses = map[lossKey]bool{}
		}
		loss.Tool = decode.ToolKey(loss.Tool)
		f.knownLosses[lossKey{loss.Host, loss.Effect, loss.Tool}] = true
		f.Losses = append(f.Losses, loss)
	}
}

// nameHosts ends the message with a sentence for each effect.
func (f *Finding) nameHosts() {
	names := map[hosts.Effect][]string{}
	var effects []hosts.Effect
	for _, loss := range f.Hosts() {
		names[loss.Effect] = append(names[loss.Effect], loss.Host.Name())
		effects = append(effects, loss.Effect)
	}
	var sentences strings.Builder
	for _, effect := range slices.Compact(effects) {
		sentences.WriteString(" " + effect.Sentence(words.List(names[effect])))
	}
	f.Message = strings.Replace(f.Message, f.hostSentences, "", 1) + sentences.String()
	f.hostSentences = sentences.String()
}

// eraOf returns the era in which a host would speak to the server that sent a message.
func eraOf(host *hosts.Profile, m *decode.Message) mcp.Era {
	if !m.Conn.Protocol.ServerModern {
		return mcp.EraLegacy
	}
	if host == RecordedHost(m.Conn) {
		return m.Era()
	}
	return host.EraWith(mcp.EraModern, m.Record.HTTP != nil)
}

// RecordedHost returns the profile of a connection's client, or nil.
func RecordedHost(c *decode.Connection) *hosts.Profile {
	return c.Catalog.Hosts().Recognize(c.Client.Name)
}

// quirkLosses returns what a quirk in a message costs in each host.
func quirkLosses(m *decode.Message, tool string, quirk hosts.Quirk) (losses []Loss) {
	for _, host := range m.Conn.Catalog.Hosts().All() {
		if refusal := host.RefusalOf(quirk, eraOf(host, m)); refusal != nil && refusal.Effect != hosts.None {
			losses = append(losses, Loss{host, refusal.Effect, refusal.Source, tool})
		}
	}
	return losses
}

// limitLosses returns what an amount costs in each host that has a lower limit.
func limitLosses(m *decode.Message, tool string, amount int, limitOf limitChoice) (losses []Loss) {
	for _, host := range m.Conn.Catalog.Hosts().All() {
		if limit := limitOf(host); limit.ExceededBy(amount) && limit.Effect != hosts.None {
			losses = append(losses, Loss{host, limit.Effect, limit.Source, tool})
		}
	}
	return losses
}

// limitChoice picks one limit of a profile.
type limitChoice func(*hosts.Profile) *hosts.Limit

func toolNameLimit(p *hosts.Profile) *hosts.Limit { return p.Limits.ToolName }

func toolsLimit(p *hosts.Profile) *hosts.Limit { return p.Limits.Tools }

func descriptionLimit(p *hosts.Profile) *hosts.Limit { return p.Limits.DescriptionBytes }

func resultLimit(p *hosts.Profile) *hosts.Limit { return p.Limits.ResultBytes }
