package matrix_test

import (
	"context"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/testkit/testcapture"
	"github.com/mcparley/mcparley/internal/testkit/testserver"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/session/diff"
	"github.com/mcparley/mcparley/session/live/client"
	"github.com/mcparley/mcparley/session/live/transport"
	"github.com/mcparley/mcparley/session/matrix"
	"github.com/mcparley/mcparley/session/play/probe"
)

// probed returns the recording of a probe that calls some tools.
func probed(t *testing.T, target transport.Target, protocol string, tools ...string) *session.Session {
	t.Helper()
	options := probe.Options{Catalog: catalog.Builtin(), OnScenario: func(string) {}}
	options.Client = client.Options{Protocol: protocol}
	for _, tool := range tools {
		options.Calls = append(options.Calls, probe.Call{Tool: tool, Arguments: "{}"})
	}
	recording := testserver.Record(t, capture.Header{By: "probe"})
	if err := probe.Run(t.Context(), target, recording, options); err != nil {
		t.Fatal(err)
	}
	return testcapture.Load(t, recording.Path())
}

// serveChecking serves the test server, which first passes each call's extensions to check.
func serveChecking(t *testing.T, check func(extensions rawjson.Value) error) transport.Target {
	return serveRefusing(t, func(_ string, request sdk.Request) error {
		call, isCall := request.(*sdk.CallToolRequest)
		if !isCall {
			return nil
		}
		return check(rawjson.Marshal(call.Params.Meta).Get(mcp.MetaCapabilities, "extensions"))
	})
}

// serveRefusing serves the test server, which answers with the error that refuse returns, if any.
func serveRefusing(t *testing.T, refuse func(method string, request sdk.Request) error) transport.Target {
	server := testserver.New()
	server.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			if err := refuse(method, request); err != nil {
				return nil, err
			}
			return next(ctx, method, request)
		}
	})
	only := func(*http.Request) *sdk.Server { return server }
	handler := sdk.NewStreamableHTTPHandler(only, &sdk.StreamableHTTPOptions{Stateless: true})
	return transport.Target{URL: testserver.Listen(t, handler)}
}

func expect(t *testing.T, cell matrix.Cell, outcome matrix.Outcome, evidence string) {
	t.Helper()
	found := slices.ContainsFunc(cell.Evidence, func(e matrix.Evidence) bool {
		return strings.Contains(e.Text, evidence)
	})
	if cell.Outcome != outcome || evidence != "" && !found {
		t.Errorf("got %+v, want %s with %q", cell, outcome, evidence)
	}
}

func TestAServerThatFallsBack(t *testing.T) {
	s := probed(t, transport.Target{URL: testserver.URL(t, testserver.Interactive)}, "", "build")
	summary, m := matrix.Findings(t.Context(), s)
	expect(t, m.Cell("all extensions", mcp.EraModern), matrix.Works, "")
	expect(t, m.Cell("without tasks", mcp.EraModern), matrix.FallsBack, "build is answered inline, not as a task")
	expect(t, m.Cell("without ui", mcp.EraModern), matrix.NotTested, "no tool that uses ui was called")
	expect(t, m.Cell("without tasks", mcp.EraLegacy), matrix.NotTested, "tasks does not apply")
	if summary.Count(rules.Error) > 0 || summary.Unjudged != "" || len(m.NeverWorked) > 0 {
		t.Errorf("got %+v", summary)
	}
}

func TestAFailureIsBlamedOnTheExtensionThatWasLeftOut(t *testing.T) {
	refusal := &jsonrpc.Error{Code: mcp.CodeMissingCapability, Message: "needs Apps"}
	refusal.Data = []byte(`{"requiredCapabilities":{"extensions":{"` + mcp.UI + `":{}}}}`)
	for _, c := range []struct {
		err      error
		outcome  matrix.Outcome
		evidence string
		blamed   []string
	}{
		{errors.New("no view"), matrix.Broken, "but fails for a client without ui", []string{mcp.UI}},
		{refusal, matrix.Refuses, "refuses tools/call chart with error -32021", nil},
	} {
		t.Run(string(c.outcome), func(t *testing.T) {
			target := serveChecking(t, func(extensions rawjson.Value) error {
				if extensions.Get(mcp.UI).Exists() {
					return nil
				}
				return c.err
			})
			summary, m := matrix.Findings(t.Context(), probed(t, target, mcp.Modern, "chart"))
			expect(t, m.Cell("without ui", mcp.EraModern), c.outcome, c.evidence)
			expect(t, m.Cell("without tasks", mcp.EraModern), matrix.Works, "")
			var blamed []string
			for _, f := range summary.Findings {
				if f.Rule == &rules.FallbackBroken {
					blamed = append(blamed, f.Extension)
				}
			}
			if !slices.Equal(blamed, c.blamed) {
				t.Errorf("blamed %q, want %q", blamed, c.blamed)
			}
		})
	}
}

func TestAQuotaIsBlamedOnNoExtension(t *testing.T) {
	var calls atomic.Int32
	target := serveChecking(t, func(rawjson.Value) error {
		if calls.Add(1) > 2 {
			return errors.New("quota used up")
		}
		return nil
	})
	_, m := matrix.Findings(t.Context(), probed(t, target, mcp.Modern, "add"))
	expect(t, m.Cell("without ui", mcp.EraModern), matrix.NotTested, "add worked at first")
}

func TestNotTriedDiffersFromNotSupported(t *testing.T) {
	const legacy = "protocol 2025-11-25 or earlier"
	for _, c := range []struct {
		refused  string
		protocol string
		era      mcp.Era
		want     string
	}{
		{mcp.Initialize, "", mcp.EraLegacy, "The server does not support " + legacy + ". It refused initialize"},
		{mcp.Discover, "", mcp.EraModern, "The server does not support protocol 2026-07-28"},
		{"", mcp.Modern, mcp.EraLegacy, "The probe did not try " + legacy},
		{"", mcp.Legacy, mcp.EraModern, "The probe did not try protocol 2026-07-28"},
	} {
		t.Run(c.refused+c.protocol, func(t *testing.T) {
			target := serveRefusing(t, func(method string, _ sdk.Request) error {
				if method == c.refused {
					return &jsonrpc.Error{Code: mcp.CodeMethodNotFound, Message: "unknown method"}
				}
				return nil
			})
			_, m := matrix.Findings(t.Context(), probed(t, target, c.protocol))
			expect(t, m.Cell("no extensions", c.era), matrix.NotTested, c.want)
		})
	}
}

func TestWhatTheProbeCausesIsNoFinding(t *testing.T) {
	s := probed(t, transport.Target{URL: testserver.URL(t)}, mcp.Modern)
	oneSided := func(f rules.Finding) bool { return f.Rule == &rules.OneSided }
	if !slices.ContainsFunc(s.RuleSummary().Findings, oneSided) {
		t.Fatal("the probe advertised nothing that the server lacks")
	}
	if slices.ContainsFunc(matrix.Side(t.Context(), s).Summary.Findings, oneSided) {
		t.Error("the probe's own extensions are reported")
	}
	plain := testcapture.Load(t, testcapture.File(t, `
		> "id":1,"method":"tools/list","params":{$plain}
		< "id":1,"result":{$cached,"tools":[]}`))
	c, err := diff.Compare(t.Context(), matrix.Side(t.Context(), plain), matrix.Side(t.Context(), s), diff.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if slices.ContainsFunc(c.Differences, func(d diff.Difference) bool { return d.Subject == rules.OneSided.ID }) {
		t.Error("a comparison reports the probe's own extensions")
	}
}

func TestOnlyFindingsReadsTheRulesSummary(t *testing.T) {
	root := os.DirFS("../..")
	var users []string
	err := fs.WalkDir(root, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		source, err := fs.ReadFile(root, name)
		if strings.Contains(string(source), ".RuleSummary(") {
			users = append(users, name)
		}
		return err
	})
	if err != nil || !slices.Equal(users, []string{"session/matrix/matrix.go"}) {
		t.Errorf("%q call Session.RuleSummary; the others must call matrix.Findings (%v)", users, err)
	}
}
