package export

import (
	"bufio"
	"context"
	"fmt"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/words"
	"github.com/mcparley/mcparley/session/matrix"
)

// timeline is the data of web/page.js, which also has the members rows and records.
type timeline struct {
	Header   string            `json:"header"`
	Findings []timelineFinding `json:"findings"`
}

type timelineRow struct {
	Frames   []int  `json:"frames"`
	At       int64  `json:"at"` // milliseconds
	From     string `json:"from"`
	Method   string `json:"method"`
	Name     string `json:"name"`
	Tool     string `json:"tool,omitempty"` // of the call that the row belongs to
	Took     string `json:"took,omitempty"`
	Status   string `json:"status"`
	Outcome  string `json:"outcome"`
	Findings []int  `json:"findings,omitempty"` // indexes into timeline.Findings, worst first
}

type timelineFinding struct {
	Rule     string `json:"rule"`
	Severity string `json:"severity"`
	Message  string `json:"message"`
}

// writeTimeline writes the element with the data, a row and a frame at a time.
func writeTimeline(ctx context.Context, out *bufio.Writer, e *Excerpt) error {
	t := timeline{Header: headerLine(e.Header), Findings: []timelineFinding{}}
	summary, _ := matrix.Findings(ctx, e.Session)
	for _, f := range summary.Findings {
		t.Findings = append(t.Findings, timelineFinding{f.Rule.ID, f.Severity.String(), f.Message})
	}
	fmt.Fprint(out, `<script id="data" type="application/json">`)
	openObject(out, marshalForScript(t), "rows")
	fmt.Fprint(out, "[")
	findings := summary.FindingsByRow()
	for index := range e.State().Rows {
		row := newTimelineRow(e, index)
		row.Findings = findings[index]
		beginItem(out, index)
		fmt.Fprint(out, marshalForScript(row))
	}
	fmt.Fprint(out, `],"records":[`)
	for frame, err := range frames(ctx, e.Session) {
		if err != nil {
			return err
		}
		beginItem(out, frame.Number-1)
		line(frame.WithoutPicture()).writeQuoted(out, marshalForScript) // A string, so that no number becomes a float.
	}
	_, err := out.WriteString("]}</script>\n")
	return err
}

func newTimelineRow(e *Excerpt, index int) timelineRow {
	row := e.Row(index)
	shown := timelineRow{
		At:      row.Time.Milliseconds(),
		From:    string(row.From),
		Method:  row.Method,
		Name:    row.Name,
		Status:  row.Status.String(),
		Outcome: row.Outcome,
	}
	for _, part := range row.Parts {
		shown.Frames = append(shown.Frames, part.Frame)
	}
	if call := e.Row(row.RootRow); call.Method == mcp.CallTool {
		shown.Tool = call.Name
	}
	if row.Kind == decode.Request && row.Total > 0 {
		shown.Took = words.Duration(row.Total)
	}
	return shown
}
