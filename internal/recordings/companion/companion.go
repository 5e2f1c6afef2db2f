// Package companion pairs a session's recording with that of its probe. Some hosts send server/discover to a
// short-lived copy of the server, so that one conversation lands in two recordings.
package companion

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
)

// Stamp is the layout of the time that starts the name of a recording.
const Stamp = "20060102-150405"

const (
	longestGap   = 10 * time.Second // from a probe's last message to the start of its session
	longestProbe = 3 * time.Minute  // from start to start; npx may have to download the server first
	mostBytes    = 1 << 20          // read of a recording, to tell what it is
)

type role int

const (
	unrelated role = iota // not a host's capture, or a session with a discover of its own
	probe                 // its client sent a discover and nothing else
	session               // its client opened with something else, or has yet to speak
)

// Opening is what the start of a recording says of it.
type Opening struct {
	path           string
	server         string // its command or URL
	started, spoke time.Time
	role           role
}

// Read reads no more of a recording than it takes to tell whether it is a probe.
// It does not use package capture, which uses this one.
func Read(path string) Opening {
	o := Opening{path: path}
	file, err := os.Open(path)
	if err != nil {
		return o
	}
	defer file.Close()
	limited := &io.LimitedReader{R: file, N: mostBytes}
	lines := bufio.NewScanner(limited)
	lines.Buffer(nil, mostBytes+1)
	next := func() (rawjson.Value, bool) {
		more := lines.Scan()
		line, _ := rawjson.Parse(lines.Text())
		return line, more
	}
	header, _ := next()
	o.server = string(header.Get("command") + header.Get("url"))
	if o.started, err = time.Parse(time.RFC3339, header.Get("started").Text()); err != nil || o.server == "" || header.Get("by").Exists() {
		return o
	}
	o.role = session
	for record, more := next(); more; record, more = next() {
		message := record.Get("msg")
		switch method := message.Get("method").Text(); {
		case !message.Exists():
			continue
		case record.Get("from").Text() != "client", method == protocol.Cancelled:
		case method == protocol.Discover:
			o.role = probe
		case o.role == probe:
			return Opening{path: path}
		default:
			return o
		}
		o.spoke = o.started.Add(time.Duration(record.Get("t").Int()) * time.Microsecond)
	}
	if o.role == probe && limited.N == 0 {
		o.role = unrelated
	}
	return o
}

// Pair returns the path of each session's probe, by the session's path. A probe goes to one session at most.
func Pair(openings []Opening) map[string]string {
	probes, waiting := map[string]string{}, map[string][]Opening{}
	for _, o := range slices.SortedStableFunc(slices.Values(openings), func(a, b Opening) int { return a.started.Compare(b.started) }) {
		switch earlier := waiting[o.server]; {
		case o.role == probe:
			waiting[o.server] = append(earlier, o)
		case o.role == session && len(earlier) > 0:
			latest := earlier[len(earlier)-1]
			if o.started.Sub(latest.spoke) <= longestGap && o.started.Sub(latest.started) <= longestProbe {
				probes[o.path] = latest.path
			}
			waiting[o.server] = earlier[:len(earlier)-1]
		}
	}
	return probes
}

// ProbeOf returns the probe of a session, from the same folder, or "" if it has none.
func ProbeOf(path string) string { return pairsNear(path, session)[path] }

// SessionOf returns the session that a probe was made for, or "" if the recording is no such probe.
func SessionOf(path string) string {
	for sessionPath, probePath := range pairsNear(path, probe) {
		if probePath == path {
			return sessionPath
		}
	}
	return ""
}

// pairsNear pairs a recording that has a role with its neighbours. It opens none whose name shows it to be from another time.
func pairsNear(path string, wanted role) map[string]string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	openings := []Opening{Read(path)}
	if openings[0].role != wanted {
		return nil
	}
	folder, name := filepath.Split(path)
	entries, _ := os.ReadDir(filepath.Clean(folder))
	named, isStamped := stampOf(name)
	for _, entry := range entries {
		other, isOtherStamped := stampOf(entry.Name())
		isFar := isStamped && isOtherStamped && other.Sub(named).Abs() > longestProbe+time.Second
		if !isFar && entry.Type().IsRegular() && entry.Name() != name && filepath.Ext(entry.Name()) == filepath.Ext(name) {
			openings = append(openings, Read(folder+entry.Name()))
		}
	}
	return Pair(openings)
}

func stampOf(name string) (time.Time, bool) {
	stamp, err := time.Parse(Stamp, name[:min(len(name), len(Stamp))])
	return stamp, err == nil
}
