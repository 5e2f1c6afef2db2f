package export

import (
	"bufio"
	"cmp"
	"context"
	"fmt"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// writeHAR writes HAR 1.2. What HAR has no place for goes under _mcparley,
// from which the capture is read back whole.
func writeHAR(ctx context.Context, out *bufio.Writer, e *Excerpt) error {
	entries, ungrouped, err := groupFrames(ctx, e)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, `{"log":{"version":"1.2","creator":{"name":"mcparley","version":%s},"entries":[`,
		rawjson.Quote(e.Version))
	for i, numbers := range entries {
		var group []capture.Frame
		for _, number := range numbers {
			frame, err := e.Frame(number)
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			group = append(group, frame)
		}
		beginItem(out, i)
		newHAREntry(e.Header, group).write(out)
	}
	fmt.Fprintf(out, "\n"+`],"_mcparley":{"header":%s,"records":[`, rawjson.Marshal(e.Header))
	for i, number := range ungrouped {
		frame, err := e.Frame(number)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		beginItem(out, i)
		fmt.Fprint(out, harRecord(frame).Value())
	}
	_, err = out.WriteString("\n]}}}\n")
	return err
}

// groupFrames returns the frames of each entry, and those that belong to none.
// Stdio is grouped as Streamable HTTP would carry it: a reply with its request, and any other message alone.
func groupFrames(ctx context.Context, e *Excerpt) (entries [][]int, ungrouped []int, err error) {
	type key struct{ conn, exchange, row int }
	opened := map[key]int{}
	for frame, err := range frames(ctx, e.Session) {
		if err != nil {
			return nil, nil, err
		}
		row := e.Row(e.RowsOf(frame.Number)[0])
		k := key{conn: frame.Conn, row: row.Index + 1}
		if frame.HTTP != nil && frame.HTTP.Exchange != 0 {
			k = key{conn: frame.Conn, exchange: frame.HTTP.Exchange}
		}
		switch entry, found := opened[k]; {
		case found && frame.From != capture.Client:
			entries[entry] = append(entries[entry], frame.Number)
		case k.exchange != 0 && frame.From == capture.Client, row.Kind <= decode.Error && frame.Msg.Exists():
			opened[k] = len(entries)
			entries = append(entries, []int{frame.Number})
		default:
			ungrouped = append(ungrouped, frame.Number)
		}
	}
	return entries, ungrouped, nil
}

func harRecord(frame capture.Frame) rawjson.Object {
	record := rawjson.Object{}.With("frame", rawjson.Marshal(frame.Number))
	if frame.Damage != "" {
		return record.With("damaged", rawjson.Quote(frame.Text))
	}
	return append(record, rawjson.Value(frame.AppendRecord(nil)).Object()...)
}
