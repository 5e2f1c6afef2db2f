package ops

import (
	"context"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/output/report"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/session/live/client"
	"github.com/mcparley/mcparley/session/play/actas"
	"github.com/mcparley/mcparley/session/play/probe"
)

// ProbeOptions say what a probe tries.
type ProbeOptions struct {
	Changes rawjson.Object // more extensions to try; an absent value leaves one out
	Like    rawjson.Value  // a host's capabilities, to start from
	Calls   []probe.Call
	Policy  report.Policy

	OnScenario func(scenario string) // is told what is tried next
}

// Probe connects once for each scenario, and reports on the recording. Its results are as those of CheckServer.
func Probe(ctx context.Context, config ConnectConfig, options ProbeOptions) (*report.Report, error) {
	recording, err := config.StartRecording(capture.ByProbe)
	if err != nil {
		return nil, err
	}
	var named []*client.Host
	for _, profile := range config.Catalog.Hosts().Named() {
		if profile.Client == nil {
			config.Notify("how " + profile.Name() + " connects is not known, so it gets no row")
		} else {
			named = append(named, actas.Client(profile))
		}
	}
	failure := probe.Run(ctx, config.Target, recording, probe.Options{
		Client:     config.Client,
		Catalog:    config.Catalog,
		Changes:    options.Changes,
		Like:       options.Like,
		Hosts:      named,
		Calls:      options.Calls,
		Saved:      config.SavedCalls,
		OnScenario: options.OnScenario,
	})
	if err := recording.Close(); err != nil {
		return nil, err
	}
	return config.buildReport(ctx, recording.Path(), failure, options.Policy)
}

// HostCapabilities returns the last capabilities that a session's client declared. They are absent if it shows none.
func HostCapabilities(s *session.Session) rawjson.Value {
	var capabilities rawjson.Value
	for _, c := range s.Connections() {
		if c.Negotiation.Client != nil {
			capabilities = c.Negotiation.Client.Capabilities
		}
	}
	return capabilities
}
