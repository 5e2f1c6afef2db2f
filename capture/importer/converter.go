package importer

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/capture/redact"
	"github.com/mcparley/mcparley/internal/lib/words"
)

// maxQueued is how many frames are held back, so that a later line can still move or withdraw one.
const maxQueued = 64

// converter writes the frames that a format reads from a log as a capture.
type converter struct {
	header  capture.Header
	kind    string   // the name of the log's format
	names   []string // of the servers
	secrets redact.Secrets
	now     time.Duration // the time of the frames to come

	streams     map[string]*stream
	connections int
	exchanges   int
	messages    int
	faults      int    // see showsFault
	stderrError string // the latest line of stderr that looks like an error
	connected   bool   // a host said that a server answered

	out           *bufio.Writer
	headerWritten bool
	hasFrames     bool
	queue         []*queuedFrame
	record        []byte
	// unfinished, if set, gives the frame of an entry that the log's next line may continue.
	unfinished func() (frame capture.Frame, found bool)
}

// queuedFrame is a frame that may not be written yet.
type queuedFrame struct {
	capture.Frame
	written, dropped bool
}

func newConverter(out io.Writer) *converter {
	return &converter{out: bufio.NewWriterSize(out, chunkSize), streams: map[string]*stream{}}
}

// setTime sets the time of the frames to come. They keep the time before, if the log gives none.
func (conv *converter) setTime(moment time.Time) {
	if moment.Year() <= 1 { // The zero time, or durations counted from it.
		return
	}
	if conv.header.Started.IsZero() {
		conv.header.Started = moment.UTC()
	}
	conv.now = max(0, moment.Sub(conv.header.Started))
}

// addServerName adds a server to the label.
func (conv *converter) addServerName(server string) {
	const maxNames = 4
	if server != "" && len(conv.names) <= maxNames && !slices.Contains(conv.names, server) {
		if len(conv.names) == maxNames {
			server = "others"
		}
		conv.names = append(conv.names, strings.Clone(server))
	}
}

func (conv *converter) nextExchange() int {
	conv.exchanges++
	return conv.exchanges
}

// masked hides the credentials in a log's own words, which may quote a command line.
func (conv *converter) masked(text string) string { return conv.secrets.Command([]string{text})[0] }

// markCut says that the log breaks off here.
func (conv *converter) markCut() { conv.markUnread("") }

func (conv *converter) put(frame capture.Frame) *queuedFrame {
	if len(conv.queue) == maxQueued {
		conv.writeQueued(1)
	}
	conv.hasFrames = true
	entry := &queuedFrame{Frame: frame}
	conv.queue = append(conv.queue, entry)
	return entry
}

func (conv *converter) writeQueued(count int) {
	for _, entry := range conv.queue[:count] {
		if !entry.dropped {
			conv.record = entry.Masked(&conv.secrets).AppendRecord(conv.record[:0])
			conv.writeHeaderOnce()
			_, _ = conv.out.Write(conv.record) // Flush reports a failure.
		}
		*entry = queuedFrame{written: true}
	}
	conv.queue = conv.queue[count:]
}

var plainHeader = headerStart + strconv.Itoa(capture.Version) + "}"

// writeHeaderOnce writes a header, once. It says little, since the rest is known only at the end.
func (conv *converter) writeHeaderOnce() {
	if !conv.headerWritten {
		conv.headerWritten = true
		_, _ = conv.out.WriteString(plainHeader + "\n")
	}
}

// copyRecord writes a line of one of our own captures as it stands.
func (conv *converter) copyRecord(record string) {
	conv.hasFrames = true
	conv.writeHeaderOnce()
	_, _ = conv.out.WriteString(record)
	_ = conv.out.WriteByte('\n')
}

// heldRecords returns the records of the frames that are held back, and changes nothing.
func (conv *converter) heldRecords() (records []byte) {
	secrets := conv.secretsCopy()
	for _, entry := range conv.queue {
		if !entry.dropped {
			records = entry.Masked(secrets).AppendRecord(records)
		}
	}
	if conv.unfinished != nil {
		if frame, found := conv.unfinished(); found {
			records = frame.Masked(secrets).AppendRecord(records)
		}
	}
	return records
}

// secretsCopy returns secrets that may learn more without a bearing on the frames to come.
func (conv *converter) secretsCopy() *redact.Secrets {
	secrets := &redact.Secrets{}
	secrets.Include(&conv.secrets)
	return secrets
}

func (conv *converter) finish() error {
	conv.writeQueued(len(conv.queue))
	conv.writeHeaderOnce()
	return conv.out.Flush()
}

// currentHeader returns the header, as far as the log has shown it.
func (conv *converter) currentHeader() capture.Header {
	header := conv.header
	header.Version = capture.Version
	header.Transport = cmp.Or(header.Transport, "unknown")
	if header.Started.IsZero() {
		header.Started = time.Now().UTC()
	}
	header.Label = words.List(conv.names)
	switch {
	case conv.kind == "": // One of our own captures stays as it was recorded.
		return header
	case header.Label == "":
		header.Label = conv.kind
	default:
		header.Label = fmt.Sprintf("%s (%s)", header.Label, conv.kind)
	}
	return header.Masked(conv.secretsCopy())
}
