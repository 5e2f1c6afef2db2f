package ops

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/words"
	"github.com/mcparley/mcparley/session/live/apps"
	"github.com/mcparley/mcparley/session/live/client"
)

const maxNamedTools = 10

// ViewRunner runs views on a client's connection. A capture holds one view at a time, so each run ends the one before.
// It is safe for concurrent use.
type ViewRunner struct {
	client  *client.Client
	options apps.Options

	mu   sync.Mutex
	host *apps.Host // of the view in the user's browser, if any
	last apps.Call  // of the latest run
}

// NewViewRunner returns a runner, which must be closed before its client.
func NewViewRunner(c *client.Client, recording *capture.Writer, version string, display apps.Display) *ViewRunner {
	options := apps.Options{Server: c, Recording: recording, Version: version, Display: display}
	return &ViewRunner{client: c, options: options}
}

// Serve returns the address at which the user's browser can run a call's view, until the next run or Close.
func (r *ViewRunner) Serve(ctx context.Context, call apps.Call) (address string, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	options, err := r.prepare(call)
	if err != nil {
		return "", err
	}
	if r.host, err = apps.Start(ctx, options); err != nil {
		return "", err
	}
	return r.host.URL(), nil
}

// RunHeadless runs a call's view in a hidden browser, until the view settles.
func (r *ViewRunner) RunHeadless(ctx context.Context, call apps.Call) (apps.Run, error) {
	program, err := apps.FindBrowser()
	if err != nil {
		return apps.Run{}, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	options, err := r.prepare(call)
	if err != nil {
		return apps.Run{}, err
	}
	run, err := apps.RunHeadless(ctx, program, options)
	r.last.Result = cmp.Or(r.last.Result, run.Result)
	return run, err
}

// LastCall returns the call of the latest run, with its result if it has one, so that the tool is not called again.
// It waits for a headless run.
func (r *ViewRunner) LastCall() apps.Call {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.host != nil {
		r.last.Result = cmp.Or(r.last.Result, r.host.Result())
	}
	return r.last
}

// Close tears down the view in the user's browser. End the context of a headless run first, since Close waits for it.
func (r *ViewRunner) Close() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.closeHost()
}

func (r *ViewRunner) closeHost() error {
	host := r.host
	if host == nil {
		return nil
	}
	r.host = nil
	return host.Close()
}

func (r *ViewRunner) prepare(call apps.Call) (apps.Options, error) {
	tool, err := toolWithView(r.client, call.Tool)
	if err := cmp.Or(r.client.State().Err, err); err != nil {
		return apps.Options{}, err
	}
	options := r.options
	if host := r.client.State().Host; host != nil {
		options.HostView = host.View
	}
	options.Tool = tool
	options.Arguments = call.Arguments
	options.Result = call.Result
	options.Conn = options.Recording.Connections() - 1
	if number, connected := r.client.ConnectionNumber(); connected { // A later one may have been opened for one call.
		options.Conn = number
	}
	r.last = call
	return options, r.closeHost()
}

// toolWithView returns a tool's entry in tools/list. Its error names the tools that do have a view.
func toolWithView(c *client.Client, name string) (rawjson.Value, error) {
	const maxShownName = 200 // bytes
	problem := fmt.Sprintf("the server lists no tool %q", name)
	var others []string
	for _, tool := range c.List(mcp.ListTools) {
		listed := tool.Get("name").Text()
		uri, _ := mcp.ViewOf(tool)
		switch {
		case listed == name && uri != "":
			return tool, nil
		case listed == name:
			problem = fmt.Sprintf("the tool %q has no view, since it lacks _meta.ui.resourceUri", name)
		case uri != "" && len(others) < maxNamedTools:
			others = append(others, words.Clip(listed, maxShownName))
		}
	}
	if others == nil {
		return "", fmt.Errorf("%s; no tool of this server has a view", problem)
	}
	return "", fmt.Errorf("%s; there is a view for %s", problem, words.List(others))
}
