package drive

import (
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/session/live/client"
)

// offersTask reports whether a tool may run as a task, although mcparley would not ask for one by itself.
func (c *caller) offersTask(it item) bool {
	state := c.client.State()
	if it.key.method != mcp.CallTool || state.Extensions.Get(mcp.Tasks).Exists() {
		return false
	}
	if state.Era == mcp.EraModern { // The Tasks extension marks no tool: the server decides for each call.
		return state.Capabilities.Get("extensions", mcp.Tasks).Exists()
	}
	return it.taskSupport == "optional" && state.Capabilities.Get("tasks", "requests", "tools", "call").Exists()
}

// asTask makes one request ask for a task, or under the Tasks extension allow one.
func (c *caller) asTask(request client.Request) client.Request {
	if state := c.client.State(); state.Era == mcp.EraModern {
		request.Extensions = new(state.Extensions.With(mcp.Tasks, "{}"))
	} else {
		request.Params = request.Params.Object().With("task", "{}").Value()
	}
	return request
}
