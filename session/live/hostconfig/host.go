// Package hostconfig reads the servers that MCP hosts are configured with, and routes them through the proxy.
package hostconfig

import (
	"regexp"

	"github.com/mcparley/mcparley/internal/lib/words"
)

// knownHosts lists the hosts, each of which has a file host_NAME.go.
// A config that no host claims is read as the first one's.
var knownHosts = []*host{
	claudeCode,
	claudeDesktop,
	vsCode,
	vsCodeInsiders,
	windsurf,
	cursor,
	geminiCLI,
	codex,
	copilotCLI,
	opencode,
}

// host is how one application configures its servers.
type host struct {
	name    string
	profile string // the name of its host profile

	// Its files. Each list has the strongest first, and is stronger than the next.
	system  func(machine) []string // may be nil
	project []string               // within a project
	user    func(machine) []string

	local       bool // its user file also holds each project's private servers, which are strongest
	oneUserFile bool // it reads one of its user files at a time
	merges      bool // it merges the entries with one name key by key, where other hosts take the strongest whole
	// marker is a path that exists if the user has the host. It decides who reads a project's file that hosts share.
	marker func(machine) string

	pathSuffixes []string              // how the path of a file of its own ends, besides project
	signature    func() *regexp.Regexp // what marks a file of its own that lies elsewhere

	syntax       syntax
	root         string // the key of its servers
	rootOptional bool   // a project's file may have its servers at the top
	entry        entryFormat
	variables    variables
	launch       launchRules
}

// entryFormat is how a host writes one server.
type entryFormat struct {
	commandList bool // command is a list that holds the arguments too
	envKey      string
	passedKey   string // the list of variables that the host passes on by name
	urlKey      string // empty if it takes no remote server
	headersKey  string

	localType, remoteType string
	typed                 bool // a remote entry must have a type

	includeKey, excludeKey string   // the lists that choose among the server's tools
	otherKeys              []string // the rest of the keys that it reads
	remoteOnlyKeys         []string // it rejects these beside command
}

// launchRules is what a host does when it starts a server, beyond what the entry says.
type launchRules struct {
	passesEnvironment  bool   // the server gets the XDG variables of the user's shell
	expandsHome        bool   // ~ at the start of the command or an argument
	appendsPath        bool   // the entry's PATH follows the host's, and does not replace it
	nullUnsets         bool   // null in env withholds the variable
	projectDirVariable string // it gives the server the working folder in this variable
	sandboxKey         string // with this key true, it starts the server in a sandbox
	// bridgeWarning says how its traffic differs once a remote entry has become a command.
	bridgeWarning string
}

const commonRoot = "mcpServers"

// HostNames lists the hosts whose configs are read, as in "A, B and C".
func HostNames() string {
	var names []string
	for _, h := range knownHosts {
		names = append(names, h.name)
	}
	return words.List(names)
}
