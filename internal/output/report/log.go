package report

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/words"
	"github.com/mcparley/mcparley/internal/output/console"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/session/matrix"
)

// Log prints a session's frames as they come.
type Log struct {
	Session  *session.Session
	Filter   session.Filter
	JSON     bool // records of the capture format, with their numbers
	MaxBytes int  // how much of a frame to print as text; 0 for all

	generation int
	printed    []bool // by frame
	summary    *session.Summary
	findings   map[int][]int // by row; indexes into the summary
}

// WriteNew prints the frames that have come since it was last called.
func (l *Log) WriteNew(ctx context.Context, page *console.Page) error {
	state := l.Session.State()
	if summary, _ := matrix.Findings(ctx, l.Session); summary != l.summary {
		l.summary = summary
		l.findings = summary.FindingsByRow()
	}
	if state.Generation != l.generation && len(l.printed) > 0 {
		l.printed = l.printed[:len(l.printed)-1] // The last line was cut, and has grown since.
	}
	l.generation = state.Generation
	if state.PrefixFrames > 0 && len(l.printed) == 0 && !l.JSON {
		page.Paragraph(0, console.In(page.Theme.Muted, prefixNote(state.PrefixFrames, state.PrefixFile)))
	}
	for len(l.printed) < state.Frames && ctx.Err() == nil {
		l.printed = append(l.printed, false)
		number := len(l.printed)
		for _, index := range l.Session.RowsOf(number) {
			if err := l.writeMatching(page, l.Session.Row(index), number); err != nil {
				return err
			}
		}
	}
	return page.Flush()
}

// writeMatching prints a row's frames up to the latest.
// A row may match only once its reply has come, and then its request is printed too.
func (l *Log) writeMatching(page *console.Page, row session.Row, latest int) error {
	numbers := []int{latest}
	if first := row.Parts[0].Frame; first > 0 && first < latest {
		numbers = []int{first, latest}
	}
	for _, number := range numbers {
		sender := row.From
		if number != row.Parts[0].Frame {
			sender = decode.PeerOf(sender)
		}
		if l.printed[number-1] || !l.Session.Picks(l.Filter, l.summary, row.Index, sender) {
			continue
		}
		frame, err := l.Session.Frame(number)
		if err != nil {
			return err
		}
		frame = frame.WithoutPicture()
		l.printed[number-1] = true
		if l.JSON {
			l.writeRecord(page, frame)
		} else {
			l.writeFrame(page, frame, row, l.worst(row))
		}
	}
	return nil
}

// worst returns the worst severity among a row's findings, or 0.
func (l *Log) worst(row session.Row) rules.Severity {
	if indexes := l.findings[row.Index]; indexes != nil {
		return l.summary.Findings[indexes[0]].Severity
	}
	return 0
}

func (l *Log) writeRecord(page *console.Page, frame capture.Frame) {
	added := fmt.Sprintf(`{"frame":%d,`, frame.Number)
	if state := l.Session.State(); frame.Number <= state.PrefixFrames {
		added += fmt.Sprintf(`"borrowed_from":%s,`, rawjson.Quote(state.PrefixFile))
	}
	page.Document(added + strings.ReplaceAll(string(frame.AppendRecord(nil)[1:]), "\r", " "))
}

func (l *Log) writeFrame(page *console.Page, frame capture.Frame, row session.Row, worst rules.Severity) {
	theme := page.Theme
	if frame.Event.IsView() {
		frame.From = decode.Parse(&frame)[0].From
	}
	sender := console.In(theme.Muted, fmt.Sprintf("%-8s", frame.From))
	switch frame.From {
	case capture.Client:
		sender = console.In(theme.Client, "client "+theme.Glyphs.ToServer)
	case capture.Server:
		sender = console.In(theme.Server, "server "+theme.Glyphs.ToClient)
	}
	style, glyph := severityStyle(theme, worst)
	title := frameTitle(frame, row)
	content := frame.Content()
	if frame.Event == capture.ViewMessage {
		content = string(frame.Msg.Get("message"))
	}
	size := ""
	if l.MaxBytes > 0 && len(content) > l.MaxBytes {
		size = fmt.Sprintf(" (%s in all)", words.Size(len(content)))
		content = words.Clip(content, l.MaxBytes)
	}
	if title != "" {
		content = "  " + content
	}
	page.Line(0,
		console.In(theme.Muted, fmt.Sprintf("%5d %9.3f ", frame.Number, frame.Time.Seconds())),
		sender,
		console.In(style, " "+glyph+" "),
		console.In(theme.Title, title),
		console.Plain(content),
		console.In(theme.Muted, size))
}

func frameTitle(frame capture.Frame, row session.Row) string {
	title := []string{row.Method}
	switch {
	case frame.Msg.IsArray():
		title = []string{"batch"}
	case row.Kind == decode.Stderr:
		title = nil
	case row.Kind <= decode.Notification || row.SignIn || row.Event == capture.ViewMessage && len(row.Parts) > 1:
		title = append(title, row.Name)
	}
	isLast := frame.Number == row.Last().Frame
	isBareRequest := row.From == frame.From && (row.Kind == decode.Request || row.Status == session.Pending)
	if frame.HTTP != nil && frame.HTTP.Status != 0 && frame.HTTP.Status != row.HTTPStatus {
		title = append(title, fmt.Sprint("HTTP ", frame.HTTP.Status))
	}
	if isLast && !isBareRequest && !row.Continued && !frame.Msg.IsArray() {
		title = append(title, row.Outcome)
	}
	if isLast && row.Took > 0 && row.From != frame.From {
		title = append(title, words.Duration(row.Took))
	}
	if frame.Original.Exists() {
		title = append(title, "(rewritten)")
	}
	return strings.Join(slices.DeleteFunc(title, func(word string) bool { return word == "" }), " ")
}
