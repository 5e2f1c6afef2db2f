package ops

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/output/report"
	"github.com/mcparley/mcparley/session/live/hostconfig"
	"github.com/mcparley/mcparley/session/live/transport"
)

const (
	maxServersAtOnce   = 8
	setupAnswerTimeout = 30 * time.Second // unless the user or the host's profile gives another
	timeoutsPerServer  = 2                // all of a server's answers may take this many times the timeout of one
)

// SetupConfig is all that CheckSetup needs.
type SetupConfig struct {
	Configs hostconfig.Config
	Catalog *catalog.Catalog
	// Declined says why the user does not let a server be started, or returns "".
	Declined func(hostconfig.Server) string
	// Connect returns how to reach a server. It is called for one server at a time.
	Connect func(hostconfig.Server) (ConnectConfig, error)
}

// setupServer is a configured server, and what has been learnt of it.
type setupServer struct {
	entry    hostconfig.Server
	connect  *ConnectConfig // nil if it is not to be started
	findings []report.SetupFinding
	result   report.SetupServer
	tools    []string // that its entry lets the host use
}

// CheckSetup checks every configured server, several at once, and then what only the servers together show.
func CheckSetup(ctx context.Context, config SetupConfig, policy report.Policy) (*report.Setup, error) {
	var servers []*setupServer
	for _, entry := range config.Configs.Servers {
		servers = append(servers, config.prepare(entry))
	}
	checkAtOnce(ctx, servers, policy)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	var findings []report.SetupFinding
	for _, fault := range config.Configs.Faults {
		findings = append(findings, findingOf(fault))
	}
	var results []report.SetupServer
	var settings []string
	for _, s := range servers {
		findings = append(findings, s.findings...)
		results = append(results, s.result)
		if s.connect != nil {
			settings = append(settings, settingsOf(s.connect.Target)...)
		}
	}
	findings = append(findings, findingsAmong(servers, config.Catalog.Hosts())...)
	return report.NewSetup(results, findings, settings, policy), nil
}

// prepare reads a server's entry, and decides whether to start it.
func (c SetupConfig) prepare(entry hostconfig.Server) *setupServer {
	s := &setupServer{entry: entry, result: report.SetupServer{
		Name: entry.Name, Host: entry.Host, Profile: entry.Profile, File: entry.File, Target: entry.Description,
	}}
	if entry.Disabled {
		s.result.Skipped = "the entry is disabled"
		return s
	}
	for _, fault := range entry.Faults() {
		s.findings = append(s.findings, findingOf(fault, entry.Name))
	}
	if s.result.Skipped = cmp.Or(c.Declined(entry), entry.WhyUncheckable()); s.result.Skipped != "" {
		return s
	}
	if i := slices.IndexFunc(s.findings, func(f report.SetupFinding) bool { return f.Severity == rules.Error }); i >= 0 {
		s.result.Failure = s.findings[i].Message
		return s
	}
	connect, err := c.Connect(entry)
	if err != nil {
		s.result.Failure = err.Error()
		return s
	}
	connect = connect.forEntryOf(entry.Profile)
	s.connect = &connect
	return s
}

// forEntryOf returns the config with which a server in the config of a host is checked.
func (c ConnectConfig) forEntryOf(hostID string) ConnectConfig {
	known := c.Catalog.Hosts()
	c.Catalog = c.Catalog.WithHosts(known.Naming(hostID))
	timeout := setupAnswerTimeout
	profile := known.Find(hostID)
	if profile != nil {
		c = c.AsHost(profile)
	}
	if profile != nil && profile.Limits.StartSeconds != nil {
		timeout = time.Duration(profile.Limits.StartSeconds.Max) * time.Second
	}
	c.Client.Timeout = cmp.Or(c.Client.Timeout, timeout)
	return c
}

// checkAtOnce takes in turn the copies of a server that several hosts have, since they may need one port or lock.
func checkAtOnce(ctx context.Context, servers []*setupServer, policy report.Policy) {
	type identity struct{ name, target string }
	var order []identity
	copies := map[identity][]*setupServer{}
	for _, s := range servers {
		if s.connect == nil {
			continue
		}
		id := identity{s.entry.Name, s.entry.Description}
		if copies[id] == nil {
			order = append(order, id)
		}
		copies[id] = append(copies[id], s)
	}
	var group errgroup.Group
	group.SetLimit(maxServersAtOnce)
	for _, id := range order {
		group.Go(func() error {
			for _, s := range copies[id] {
				if err := s.check(ctx, policy); err != nil {
					s.result.Failure = s.connect.errorText(err)
				}
			}
			return nil
		})
	}
	_ = group.Wait() // Each server keeps its own failure.
}

func (s *setupServer) check(ctx context.Context, policy report.Policy) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	recording, err := s.connect.StartRecording("check")
	if err != nil {
		return err
	}
	limit := timeoutsPerServer * s.connect.Client.Timeout
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	failure := s.connect.listAll(limited, recording)
	if failure != nil && limited.Err() != nil && ctx.Err() == nil {
		failure = fmt.Errorf("the server did not finish its lists in %s", limit)
	}
	if err := recording.Close(); err != nil {
		return err
	}
	if s.result.Report, failure = s.connect.buildReport(ctx, recording.Path(), failure, policy); s.result.Report == nil {
		return failure
	}
	listed, err := listedTools(ctx, recording.Path(), s.connect.Catalog)
	s.tools = slices.DeleteFunc(listed, func(tool string) bool { return !s.entry.Offers(tool) })
	s.result.Tools = len(s.tools)
	return cmp.Or(failure, err)
}

// listedTools returns the names of the tools in a recording, each once.
func listedTools(ctx context.Context, path string, known *catalog.Catalog) (names []string, err error) {
	s, err := load(ctx, path, known)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	for index := range s.State().Rows {
		row := s.Row(index)
		if row.Method != mcp.ListTools {
			continue
		}
		reply, err := s.Message(row.Last())
		if err != nil {
			return nil, err
		}
		for _, tool := range reply.Body.Get("tools").Items() {
			if name := tool.Get("name").Text(); name != "" {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// settingsOf returns a target's variables and headers as NAME=VALUE.
func settingsOf(target transport.Target) []string {
	settings := slices.Clone(target.Env)
	for name := range target.Header {
		settings = append(settings, name+"="+target.Header.Get(name))
	}
	return settings
}
