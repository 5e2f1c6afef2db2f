package demo

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/testkit/testserver"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/session/live/client"
)

// openFindings returns the rules of the findings that are not past.
func openFindings(t *testing.T, path string) (ids []Fault) {
	s, err := session.Open(path, catalog.Builtin())
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if err := s.Load(t.Context()); err != nil {
		t.Fatal(err)
	}
	for _, f := range s.RuleSummary().Findings {
		if !f.Past {
			ids = append(ids, Fault(f.Rule.ID))
		}
	}
	slices.Sort(ids)
	return ids
}

func TestEachFixTakesAwayItsOwnFindingAndNoOther(t *testing.T) {
	for _, order := range [][]Fault{
		{MisspeltExtension, WrongOutput, BlockedScript},
		{BlockedScript, WrongOutput, MisspeltExtension},
	} {
		recording := testserver.Record(t, Header())
		d := New(t.Context(), recording, 0, nil)
		defer d.Client.Close()
		for fixes := range len(order) + 1 {
			if fixes > 0 {
				d.Fix(order[fixes-1])
			}
			if err := d.Play(t.Context()); err != nil {
				t.Fatal(err)
			}
			want := slices.Sorted(slices.Values(order[fixes:]))
			if found := openFindings(t, recording.Path()); !slices.Equal(found, want) {
				t.Errorf("after the fixes %v, the findings are %v", order[:fixes], found)
			}
		}
	}
}

type traveller struct{}

func (traveller) Serves() []client.InputKind { return []client.InputKind{client.FormInput} }

func (traveller) Answer(_ context.Context, form client.Input) (rawjson.Value, error) {
	return client.Accepted(form.Defaults().With("activity", `"hiking"`).Value()), nil
}

func TestAUserCanGoOnAfterTheScript(t *testing.T) {
	d := New(t.Context(), testserver.Record(t, Header()), 0, traveller{})
	c := d.Client
	defer c.Close()
	if err := d.Play(t.Context()); err != nil {
		t.Fatal(err)
	}
	for want, request := range map[string]client.Request{
		"3 days of hiking in Porto": {Method: mcp.CallTool, Params: `{"name":"plan","arguments":{"city":"Porto"}}`},
		"listeners in Faro":         {Method: mcp.GetPrompt, Params: `{"name":"briefing","arguments":{"city":"Faro"}}`},
		"# Évora":                   {Method: mcp.ReadResource, Params: `{"uri":"weather://climate/%C3%89vora"}`},
	} {
		if result, err := c.Run(t.Context(), request); err != nil || !strings.Contains(string(result), want) {
			t.Errorf("%s gave %s, %v", request.Method, result, err)
		}
	}
	cities, err := c.Complete(t.Context(), c.List(mcp.ListTemplates)[0], "city", "l", nil)
	if !slices.Equal(cities, []string{"Lisbon"}) {
		t.Errorf("the completions are %v, %v", cities, err)
	}
}

func TestQuittingEarlyIsNoError(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	recording := testserver.Record(t, Header())
	d := New(ctx, recording, time.Hour, nil)
	if err := d.Play(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("it ended with %v", err)
	}
	if err := cmp.Or(d.Client.Close(), Run(ctx, testserver.Record(t, Header()))); err != nil {
		t.Fatal(err)
	}
	if frames := testserver.Frames(t, recording.Path()); frames[len(frames)-1].Event != capture.Exit {
		t.Error("the ending was not recorded")
	}
}
