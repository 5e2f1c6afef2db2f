package export

import (
	"bufio"
	"context"
)

func writeCapture(ctx context.Context, out *bufio.Writer, e *Excerpt) error {
	_, _ = out.WriteString(headerLine(e.Header)) // Flush reports a failure.
	for frame, err := range frames(ctx, e.Session) {
		if err != nil {
			return err
		}
		line(frame).write(out)
	}
	return nil
}
