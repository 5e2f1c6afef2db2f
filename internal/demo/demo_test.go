package demo

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/testserver"
)

func TestTheConversation(t *testing.T) {
	recording := testserver.Record(t, Header())
	if err := Run(t.Context(), recording, 0); err != nil {
		t.Fatal(err)
	}
	var steps []string
	for _, f := range testserver.Frames(t, recording.Path()) {
		step := f.Msg.Get("method").Text() + f.Msg.Get("result", "status").Text() + string(f.Msg.Get("error", "code")) + string(f.Event)
		if f.From == capture.Server && !f.Msg.Exists() {
			t.Errorf("frame %d is not JSON: %s", f.Number, f.Text)
		} else if step != "" {
			steps = append(steps, step)
		}
	}
	want := "server/discover tools/list resources/list resources/templates/list resources/read tools/call " +
		strings.Repeat("notifications/progress ", 3) + "tools/call -32021 tools/call " +
		strings.Repeat("working tasks/get ", 4) + "completed tools/call exit"
	if !slices.Equal(steps, strings.Fields(want)) {
		t.Errorf("the steps are %v", steps)
	}
}

func TestQuittingEarlyIsNoError(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	recording := testserver.Record(t, Header())
	if err := Run(ctx, recording, time.Hour); err != nil {
		t.Fatal(err)
	}
	if frames := testserver.Frames(t, recording.Path()); frames[len(frames)-1].Event != capture.Exit {
		t.Error("the ending was not recorded")
	}
}
