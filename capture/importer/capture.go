package importer

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/words"
)

// captureFormat reads the captures that capture.Open cannot: in a stream, after other text, without a header,
// or joined to others.
var captureFormat = format{
	accepted: "mcparley's own captures",
	recognises: func(head string) bool {
		return anyObject("mcparley")(head) || anyObject("from", "t", "msg")(head)
	},
	read: readCaptures,
}

const headerStart = `{"mcparley":`

// Joined reports whether a capture may be followed by another in the same file, and so needs a Conversion.
func Joined(file io.Reader) bool {
	key := []byte(headerStart[1:])
	buffer := make([]byte, 4*chunkSize)
	seen := 0
	kept := 0 // bytes from the end of the read before, where the key may start
	for {
		n, err := io.ReadFull(file, buffer[kept:])
		filled := buffer[:kept+n]
		seen += bytes.Count(filled, key)
		if seen > 1 || err != nil {
			return seen > 1
		}
		kept = copy(buffer, filled[len(filled)-len(key)+1:])
	}
}

// captureJoiner puts captures one after another, on one clock and with their connections apart.
type captureJoiner struct {
	conv      *converter
	shift     int // microseconds
	firstConn int
	latest    int // the time of the latest record
}

func readCaptures(text *bufio.Reader, conv *converter) error {
	j := captureJoiner{conv: conv}
	for line := range logLines(text, isRecord) {
		// A capture that was cut has no line break before the next one.
		at := strings.LastIndex(line, headerStart)
		if at > 0 && objectWith(line[at:], "mcparley", "started") != nil {
			j.record(line[:at])
			line = line[at:]
		}
		if header := objectWith(line, "mcparley"); number(header.Get("mcparley")) < 1 {
			j.record(line)
		} else if err := j.open(line); err != nil {
			return fmt.Errorf("the header %s %w", words.Clip(strings.TrimSpace(line), 60), err)
		}
	}
	if !conv.headerWritten {
		return errUnrecognised
	}
	return nil
}

func isRecord(line string) bool {
	return objectWith(line, "t") != nil || objectWith(line, "mcparley") != nil
}

func (j *captureJoiner) open(line string) error {
	header, err := capture.ParseHeader(line)
	if err != nil {
		return err
	}
	j.conv.addServerName(header.Label)
	if j.conv.header.Version == 0 {
		j.conv.header = header
	}
	if j.conv.headerWritten {
		j.shift = max(j.latest, int(header.Started.Sub(j.conv.header.Started).Microseconds()))
	}
	j.firstConn = j.conv.connections
	j.conv.writeHeaderOnce()
	return nil
}

func (j *captureJoiner) record(line string) {
	if strings.TrimSpace(line) == "" || isFence(line) || !j.conv.headerWritten && objectWith(line, "t") == nil {
		return // What stands around a capture is no part of it.
	}
	// Both come first in a record, so the rest of a long line is not read.
	start := line[:min(len(line), maxPrefixLength)]
	micros := int(gjson.Get(start, "t").Int()) + j.shift
	conn := int(gjson.Get(start, "conn").Int()) + j.firstConn
	j.latest = max(j.latest, micros)
	j.conv.connections = max(j.conv.connections, conn+1)
	if j.shift != 0 || j.firstConn != 0 {
		if record := objectWith(line, "t"); record != nil {
			line = string(record.With("t", rawjson.Marshal(micros)).With("conn", rawjson.Marshal(conn)).Value())
		}
	}
	j.conv.copyRecord(line)
}
