package rules

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/lazy"
)

// knownCause is a fault that can be told from a line of text.
type knownCause struct {
	sign func() *regexp.Regexp
	fix  string
}

const newerRuntimeFix = "Start the server with a newer runtime, by its full path in the host's configuration. " +
	"A host does not read your shell's profile, so it may find an older version than your shell does."

const missingCommandFix = "Install the command, or give its full path in the host's configuration. " +
	"A host often has a shorter PATH than your shell."

// stderrCauses are what runtimes and launchers print when a server cannot run. The first that matches counts.
var stderrCauses = []knownCause{
	{
		lazy.Regexp(`EBADENGINE|UnsupportedClassVersionError|(?i:requires (node|python))|` +
			`ReferenceError: (fetch|File|Blob|Headers|Request|crypto|structuredClone|\w+Stream) is not defined|` +
			`Unexpected token '(\?|\.|\|\|=|&&=|with)|Cannot find module 'node:|NODE_MODULE_VERSION`),
		newerRuntimeFix,
	},
	{
		lazy.Regexp(`Cannot find (module|package)|ERR_MODULE_NOT_FOUND|(?i:no module named)|` +
			`ClassNotFoundException|NoClassDefFoundError`),
		"Install the missing module for the very runtime that starts the server, or correct the script's path. " +
			"Give full paths in the host's configuration. If npx starts the server, delete its cache in ~/.npm/_npx.",
	},
	{
		lazy.Regexp(`cannot import name|does not provide an export|ERR_PACKAGE_PATH_NOT_EXPORTED|` +
			`ERR_REQUIRE_ESM`),
		"A dependency has another version than the server was written for. " +
			"Upgrade the server, or pin that dependency.",
	},
	{
		lazy.Regexp(`code (E404|ETARGET)|could not determine executable|No solution found`),
		"Check the name and the version of the package in the server's command.",
	},
	{
		lazy.Regexp(`command not found|\d: \S+: not found$|is not recognized as|spawn \S+ ENOENT|` +
			`^(/usr/bin/)?env: .*No such file|executable file not found`),
		missingCommandFix,
	},
	{
		lazy.Regexp(`(?i)docker daemon`),
		"Start Docker, and check that the host's user may use it.",
	},
	{
		lazy.Regexp(`(?i:environment variable|\benv var)|KeyError: '[A-Z][A-Z\d_]+'|` +
			`\b[A-Z][A-Z\d]*_[A-Z\d_]+\b.{0,30}(?i:required|not set|missing|must be set)|` +
			`(?i:missing|please set|must set).{0,30}\b[A-Z][A-Z\d]*_[A-Z\d_]+\b`),
		"Set the variable under env in the host's configuration, or with --env for mcparley. " +
			"A host does not pass on the variables of your shell.",
	},
	{
		lazy.Regexp(`EADDRINUSE|(?i:address already in use)`),
		"Stop the other process on that port, or let the server choose a free one. " +
			"A host may start several copies of a server.",
	},
	{
		lazy.Regexp(`EACCES|EPERM|EROFS|(?i:permission denied|read-only file system)`),
		"Give the server access to that path, or use an absolute path that it may use. " +
			"A host may start the server in / or in its own folder.",
	},
	{
		lazy.Regexp(`ENOENT|No such file or directory|Unable to access jarfile`),
		"Check that the file exists, and name it by its absolute path. " +
			"A host may start the server in / or in its own folder.",
	},
	{
		lazy.Regexp(`Unicode(De|En)codeError|(?i:can(not|'t) (de|en)code (byte|character))`),
		"Read stdin and write stdout as UTF-8, whatever the system's code page is. For Python, set PYTHONUTF8=1.",
	},
	{
		lazy.Regexp(`ECONNREFUSED|ENOTFOUND|(?i:connection refused)`),
		"Start the service that the server connects to, or correct its address. " +
			"Have the server answer with an error while that service is down.",
	},
	{
		lazy.Regexp(`(?i)out of memory|MemoryError`),
		"Give the server more memory, or have it load less at once.",
	},
	{
		lazy.Regexp(`(?i)^usage:|unknown (option|flag|command)|unrecognized arguments|no such option`),
		"Correct the arguments in the server's command. In a host's configuration, each is its own item of args.",
	},
}

// oldestNode is the oldest major version of Node.js that the TypeScript SDK supports.
const oldestNode = 18

var languageError = lazy.Regexp(`\b(Reference|Syntax)Error\b`)

// fixForStderr returns the fix for the cause that some lines of stderr show, or "" if they show no known one.
// What precedes an error is left out, since it may be a harmless warning.
func fixForStderr(c *decode.Connection, lines []string) string {
	lines = lines[max(0, slices.IndexFunc(lines, errorLine().MatchString)):]
	if c.NodeVersion != 0 && c.NodeVersion < oldestNode && slices.ContainsFunc(lines, languageError().MatchString) {
		return fmt.Sprintf("Node.js %d is too old: the MCP SDK needs %d or later. %s",
			c.NodeVersion, oldestNode, newerRuntimeFix)
	}
	for _, cause := range stderrCauses {
		if slices.ContainsFunc(lines, cause.sign().MatchString) {
			return cause.fix
		}
	}
	return ""
}

// fixForEnding returns the fix for an exit status that has a known cause, or "".
func fixForEnding(ending *decode.Ending) string {
	const (
		notFound = 127 // from a shell
		killed   = 128 + 9
	)
	switch {
	case ending.Code == notFound:
		return missingCommandFix
	case ending.Code == killed && !ending.Stopped:
		return "Something killed the process. Most often the system or a container ran out of memory."
	}
	return ""
}

// errorsAfter is lastStderr, if one of its lines looks like an error.
func errorsAfter(c *decode.Connection, frame int) []string {
	if lines := lastStderr(c, frame); slices.ContainsFunc(lines, errorLine().MatchString) {
		return lines
	}
	return nil
}

var servesHTTP = lazy.Regexp(`(?i)(listening|running|started|serving).{0,30}(https?://|port:? \d|:\d{4})`)

// fixForSilentStart returns the fix for a server that runs, and has not answered the request that opens a connection.
func fixForSilentStart(c *decode.Connection) string {
	lines := lastStderr(c, 0)
	if fix := fixForStderr(c, errorsAfter(c, 0)); fix != "" {
		return fix
	}
	if slices.ContainsFunc(lines, servesHTTP().MatchString) {
		return "The server seems to listen on HTTP, and not on stdio. " +
			"Give the client its URL, or start the server with its option for stdio."
	}
	return "Answer before any slow work, and install the server so that it is not downloaded at each start. " +
		"On stdio, check that it reads stdin (docker run needs -i), and ends and flushes each line. " +
		"It must read one message per line, and not wait for a Content-Length header."
}
