package probe_test

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/testkit/testserver"
	"github.com/mcparley/mcparley/session/live/transport"
	"github.com/mcparley/mcparley/session/matrix"
	"github.com/mcparley/mcparley/session/play/probe"
)

// traffic is what the client sent in one scenario.
type traffic struct {
	scenario matrix.Scenario
	tools    []string
}

func run(t *testing.T, url string, options probe.Options) (all []traffic, err error) {
	t.Helper()
	recording := testserver.Record(t, capture.Header{Transport: "http"})
	options.Catalog = catalog.Builtin()
	options.OnScenario = func(string) {}
	err = probe.Run(t.Context(), transport.Target{URL: url}, recording, options)
	conn := 0
	for _, frame := range testserver.Frames(t, recording.Path()) {
		if frame.Event == matrix.ScenarioEvent {
			conn = frame.Conn
			all = append(all, traffic{})
			if err := json.Unmarshal([]byte(frame.Msg), &all[len(all)-1].scenario); err != nil {
				t.Fatal(err)
			}
		}
		if frame.Msg.Get("method").Text() == mcp.CallTool {
			if frame.Conn != conn {
				t.Errorf("frame %d is on connection %d, but its scenario is on %d", frame.Number, frame.Conn, conn)
			}
			last := &all[len(all)-1]
			last.tools = append(last.tools, frame.Msg.Get("params", "name").Text())
		}
	}
	return all, err
}

func splitAtWrongRequests(all []traffic) (clients, wrong []traffic) {
	first := slices.IndexFunc(all, func(one traffic) bool { return one.scenario.Kind == matrix.KindWrongRequests })
	return all[:first], all[first:]
}

func namesIn(all []traffic, era mcp.Era) (names []string) {
	for _, one := range all {
		if one.scenario.Era == era {
			names = append(names, one.scenario.Name())
		}
	}
	return names
}

func TestEachScenarioCallsOnlyTheNamedToolOnce(t *testing.T) {
	all, err := run(t, testserver.URL(t), probe.Options{Calls: []probe.Call{{Tool: "add", Arguments: "{}"}}})
	if err != nil {
		t.Fatal(err)
	}
	if last := all[len(all)-1].scenario; last.Kind != matrix.KindDone {
		t.Fatalf("the recording ends with %+v", last)
	}
	clients, wrong := splitAtWrongRequests(all)
	for _, one := range wrong {
		if slices.ContainsFunc(one.tools, func(name string) bool { return name != matrix.UnknownName }) {
			t.Errorf("the wrong request %s called %q", one.scenario.Request, one.tools)
		}
	}
	for _, one := range clients {
		if !slices.Equal(one.tools, []string{"add"}) {
			t.Errorf("%s called %q", one.scenario.Name(), one.tools)
		}
		if one.scenario.Capabilities.Get("extensions", one.scenario.Extension).Exists() {
			t.Errorf("%s declares %s", one.scenario.Name(), one.scenario.Capabilities)
		}
	}
	modern := namesIn(all, mcp.EraModern)
	legacy := namesIn(all, mcp.EraLegacy)
	for _, name := range []string{"all extensions", "without ui", "without " + testserver.Vendor} {
		if !slices.Contains(modern, name) || !slices.Contains(legacy, name) {
			t.Errorf("%q is missing from %q or %q", name, modern, legacy)
		}
	}
	if !slices.Contains(modern, "without tasks") || slices.Contains(legacy, "without tasks") {
		t.Errorf("Tasks belongs to the modern era alone: %q, %q", modern, legacy)
	}
}

func TestAFailedCallIsRepeatedWithNoExtensions(t *testing.T) {
	url := testserver.URL(t, testserver.LegacyOnly)
	all, err := run(t, url, probe.Options{Calls: []probe.Call{{Tool: "missing", Arguments: "{}"}}})
	if err != nil {
		t.Fatal(err)
	}
	clients, _ := splitAtWrongRequests(all)
	if repeat := clients[len(clients)-1]; repeat.scenario.Kind != matrix.KindRepeat || len(repeat.tools) != 1 {
		t.Errorf("the last scenario is %+v", repeat)
	}
}

func TestAHostsCapabilitiesAreTried(t *testing.T) {
	const like = `{"roots":{},"extensions":{"com.example/host":{"a":1}}}`
	all, err := run(t, testserver.URL(t, testserver.ModernOnly), probe.Options{Like: like})
	if err != nil {
		t.Fatal(err)
	}
	if second := all[1].scenario; second.Kind != matrix.KindLike || second.Capabilities != like {
		t.Errorf("the second scenario is %+v", second)
	}
	if third := all[2].scenario; !strings.Contains(string(third.Capabilities), `"roots"`) {
		t.Errorf("%s lacks the host's core capabilities: %s", third.Name(), third.Capabilities)
	}
	if names := namesIn(all, mcp.EraModern); !slices.Contains(names, "without com.example/host") {
		t.Errorf("the host's extension is never left out: %q", names)
	}
}

func TestAServerThatIsDownFailsTheProbe(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	server.Close()
	if _, err := run(t, server.URL, probe.Options{}); !errors.Is(err, transport.ErrUnreachable) {
		t.Errorf("got %v", err)
	}
}
