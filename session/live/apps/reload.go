package apps

import (
	"context"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// Suspend tears the view down before its server restarts. The browser keeps the host's page.
func (h *Host) Suspend() { h.removeView(capture.EndReloaded) }

// Resume reads the view from the restarted server, and runs it on the connection with that number.
// If result is absent, the view gets the one that it had.
func (h *Host) Resume(ctx context.Context, tool rawjson.Value, conn int, result rawjson.Value) error {
	return h.reload(ctx, tool, func() {
		h.conn.Store(int64(conn))
		h.tool = tool
		if result.Exists() {
			h.call = &callOutcome{Result: result}
			h.page.send(showOutcome, *h.call)
		}
	})
}

// Reload reads the view from the server again, and runs it with the same input and result.
func (h *Host) Reload(ctx context.Context) error {
	var tool rawjson.Value
	h.locked(func() { tool = h.tool })
	return h.reload(ctx, tool, func() {})
}

// reload shows a failure on the page too. It calls update with the lock held, between the old view and the new one.
func (h *Host) reload(ctx context.Context, tool rawjson.Value, update func()) error {
	read, err := readResource(ctx, h.options.Server, tool)
	if err != nil {
		h.locked(func() { h.page.send(showProblem, err.Error()) })
		return err
	}
	h.removeView(capture.EndReloaded) // Even after Suspend, the user may have loaded the page again.
	h.locked(func() {
		update()
		h.resource = read
		if h.page != nil && h.view == nil {
			h.loadView()
		}
	})
	return nil
}
