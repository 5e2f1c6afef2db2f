// Package actas turns the profile of a host into what the live client and the host of views need to act as it.
package actas

import (
	"os"
	"runtime"
	"slices"

	"github.com/mcparley/mcparley/decode/hosts"
	"github.com/mcparley/mcparley/internal/lib/content"
	"github.com/mcparley/mcparley/session/live/client"
)

// Client returns a host as it would be if it was started from our environment, in our working folder.
func Client(profile *hosts.Profile) *client.Host {
	project, _ := os.Getwd()
	root, _ := content.RootURI(project)
	host := &client.Host{Root: root}
	host.ID = profile.ID
	ours := os.Environ()
	given, withheld := profile.EnvironmentOn(runtime.GOOS).Apply(ours, project)
	host.Sets = slices.DeleteFunc(slices.Clone(given), func(entry string) bool { return slices.Contains(ours, entry) })
	host.Withheld = withheld
	if known := profile.Client; known != nil {
		host.Info = known.Info.Compact()
		host.Capabilities = known.Capabilities.Compact()
		host.Protocol = known.ProtocolFor(false)
		host.URLProtocol = known.ProtocolFor(true)
		host.Fallback = known.Fallback
	}
	if view := profile.View; view != nil {
		host.View = &client.HostView{
			Info: view.Info.Compact(), Capabilities: view.Capabilities.Compact(), Context: view.Context.Compact(),
			Sandbox: view.Sandbox, Permissions: view.Permissions, CSP: view.CSP,
		}
	}
	return host
}
