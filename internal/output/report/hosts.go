package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/decode/hosts"
	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/words"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/session/hosttable"
)

// HostEffect is what a finding costs in one host.
type HostEffect struct {
	Host   string       `json:"host"`
	Effect hosts.Effect `json:"effect"`
}

// Host is all that one host would lose.
type Host struct {
	Host           string       `json:"host"`
	Effect         hosts.Effect `json:"effect"` // the gravest of any finding
	LostTools      []string     `json:"lost_tools"`
	DegradedTools  []string     `json:"degraded_tools"`
	LostExtensions []string     `json:"lost_extensions"`

	name string
}

func hostEffects(f rules.Finding) (effects []HostEffect) {
	for _, loss := range f.Hosts() {
		effects = append(effects, HostEffect{loss.Host.ID, loss.Effect})
	}
	return effects
}

func (r *Report) addHosts(summary session.Summary, set *hosts.Set) {
	summary.Findings = r.policy.kept(summary.Findings)
	table := hosttable.New(&summary, set)
	r.Hosts = []Host{}
	for _, row := range table.Rows {
		host := Host{row.Host.ID, row.Worst, []string{}, []string{}, []string{}, row.Host.Name()}
		for i, cell := range row.Tools {
			if cell.State == hosttable.Lost {
				host.LostTools = append(host.LostTools, table.Tools[i])
			}
			if cell.State == hosttable.Degraded {
				host.DegradedTools = append(host.DegradedTools, table.Tools[i])
			}
		}
		for i, cell := range row.Extensions {
			if cell.State == hosttable.Lost {
				host.LostExtensions = append(host.LostExtensions, table.Extensions[i].ID)
			}
		}
		if host.Effect != hosts.None || len(host.LostExtensions) > 0 {
			r.Hosts = append(r.Hosts, host)
		}
	}
	slices.SortStableFunc(r.Hosts, func(a, b Host) int { return b.Effect.Rank() - a.Effect.Rank() })
}

// loss continues "HOST would lose". It is empty if the host loses only extensions.
func (h Host) loss() string {
	switch {
	case h.Effect == hosts.ServerLost:
		return "every tool"
	case len(h.LostTools) > 0:
		return words.Count(len(h.LostTools), "tool")
	case h.Effect.Rank() >= hosts.CallFails.Rank():
		return "some tools"
	case h.Effect == hosts.ContentLost:
		return "some content"
	case h.Effect == hosts.ModelMayRefuse:
		return "tools with some models"
	}
	return ""
}

// hostsLine names the hosts that would lose something or that lack an extension, or is empty.
// It leaves out vendors' extensions, which nearly every host lacks.
func (r *Report) hostsLine() string {
	var losses, lacks groups
	for _, host := range r.Hosts {
		if loss := host.loss(); loss != "" {
			losses.add(loss, host.name)
		}
		for _, id := range host.LostExtensions {
			if strings.HasPrefix(id, mcp.Prefix) {
				lacks.add(catalog.Short(id), host.name)
			}
		}
	}
	var sentences []string
	for loss, names := range losses.all {
		sentences = append(sentences, words.List(names)+" would lose "+loss+".")
	}
	for extension, names := range lacks.all {
		verb := "do"
		if len(names) == 1 {
			verb = "does"
		}
		sentences = append(sentences, fmt.Sprintf("%s %s not support %s.", words.List(names), verb, extension))
	}
	if sentences == nil {
		return ""
	}
	return "Hosts: " + strings.Join(sentences, " ")
}
