package transport

import (
	"slices"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// Launcher is the host on whose behalf a Dialer connects, with what it does to a server's environment.
type Launcher struct {
	ID       string
	Sets     []string // NAME=value; the target's Env still has the last word
	Withheld []string // names of our own variables
}

// SetLauncher takes effect at the next Dial. With nil, a server gets all of our environment.
func (d *Dialer) SetLauncher(l *Launcher) { d.launcher.Store(l) }

// env returns a server's changes to our environment, as process.Start takes them.
func (l *Launcher) env(target Target) []string {
	if l == nil {
		return target.Env
	}
	return slices.Concat(l.Withheld, l.Sets, target.Env)
}

var variableName = lazy.Regexp(`\w+`)

// event returns the frame that opens a connection to the target.
func (l *Launcher) event(target Target) capture.Frame {
	payload := capture.HostPayload{ID: l.ID}
	spawns := target.URL == "" && target.Serve == nil
	inCommand := variableName().FindAllString(strings.Join(target.Command, " "), -1)
	for _, name := range slices.Sorted(slices.Values(l.Withheld)) {
		isGiven := slices.ContainsFunc(target.Env, func(entry string) bool { return strings.HasPrefix(entry, name+"=") })
		if !spawns || isGiven {
			continue
		}
		payload.Withheld = append(payload.Withheld, name)
		if slices.Contains(inCommand, name) {
			payload.InCommand = append(payload.InCommand, name)
		}
	}
	return capture.Frame{Event: capture.ActAsHost, Msg: rawjson.Marshal(payload)}
}
