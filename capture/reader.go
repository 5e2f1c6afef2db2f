package capture

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strings"
)

// ErrNotCapture is returned for a file that does not start with a capture's header.
var ErrNotCapture = errors.New(`not a mcparley capture: the first line should start {"mcparley":1`)

// ErrRewind means that a line which Next took as cut has since grown: read the file again from its start.
var ErrRewind = errors.New("the capture's last line has grown")

// ErrTruncated means that what was read last may not belong with what was read before.
var ErrTruncated = errors.New("truncated while it was open")

const (
	bufferSize    = 64 << 10
	maxHeaderSize = 4 << 20
)

// TooLong is the Damage of a record that was skipped because of its length.
const TooLong = "longer than 512 MiB"

var maxRecordSize int64 = 512 << 20

// Span is where a record lies in its file.
type Span struct{ Offset, Length int64 }

// Reader reads a capture in order, and goes on when the file grows. Only At and Live may be used concurrently.
type Reader struct {
	Header Header

	file       *os.File
	lines      *bufio.Reader
	headerLine string
	start      int64           // of the first record
	offset     int64           // of the next line
	ahead      string          // the whole lines that come next
	line       strings.Builder // what has arrived of the next line, up to bufferSize
	length     int64           // of what has arrived
	number     int             // of the latest frame
	cut        bool            // the latest frame was a damaged line without its line break
}

// Open opens a capture and reads its header.
func Open(path string) (*Reader, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	r := &Reader{file: file}
	if err := r.readHeader(); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	r.Rewind()
	return r, nil
}

func (r *Reader) readHeader() error {
	lines := bufio.NewReader(io.NewSectionReader(r.file, 0, maxHeaderSize))
	var line string
	var err error
	for blank(line) && err == nil {
		line, err = lines.ReadString('\n')
		r.start += int64(len(line))
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	r.headerLine = line
	r.Header, err = ParseHeader(line)
	if err != nil && !errors.Is(err, ErrNotCapture) {
		return fmt.Errorf("the header on line 1 %w", err)
	}
	return err
}

// Rewind returns to the first frame.
func (r *Reader) Rewind() {
	r.offset = r.start
	r.length = 0
	r.number = 0
	r.cut = false
	r.line.Reset()
	r.lines = nil
	r.ahead = ""
}

// Next returns the next frame, or io.EOF if there is none yet.
// While the file is live, Next does not return a half-written line.
func (r *Reader) Next() (Frame, Span, error) {
	var record Record
	err := r.Read(&record)
	return record.Frame, record.Span, err
}

// Read is Next into a record.
func (r *Reader) Read(record *Record) error {
	for {
		line, span, err := r.nextLine()
		if err != nil {
			return err
		}
		if span.Length > maxRecordSize {
			r.number++
			record.Frame = Frame{Number: r.number, Damage: TooLong}
			record.Span = Span{span.Offset, maxRecordSize + 1}
			return nil
		}
		if !blank(line) {
			r.number++
			record.parse(line)
			record.Number = r.number
			record.Span = span
			r.cut = record.Damage != "" && line[len(line)-1] != '\n'
			return nil
		}
	}
}

// nextLine returns a line and its place. It leaves out the text of one that is too long.
func (r *Reader) nextLine() (string, Span, error) {
	if end := strings.IndexByte(r.ahead, '\n') + 1; end > 0 {
		line := r.ahead[:end]
		r.ahead = r.ahead[end:]
		return line, r.pass(int64(end)), nil
	}
	err := r.readLine()
	if errors.Is(err, io.EOF) && r.length > 0 && !r.Live() {
		// The writer may have finished the line just before it closed the file.
		if err = r.readLine(); errors.Is(err, io.EOF) {
			err = nil
		}
	}
	if r.cut && r.length > 0 {
		err = ErrRewind
	}
	if err != nil {
		return "", Span{}, err
	}
	line := r.line.String()
	span := r.pass(r.length)
	r.length = 0
	r.line.Reset()
	r.takeWholeLines()
	// Now that its length is known, a long line takes no more memory than that.
	if span.Length > bufferSize && span.Length <= maxRecordSize {
		if line, err = r.lineAt(span); err != nil {
			return "", Span{}, fmt.Errorf("%s was %w", r.file.Name(), ErrTruncated)
		}
	}
	return line, span, nil
}

// pass moves on by one line, and returns its place.
func (r *Reader) pass(length int64) Span {
	span := Span{r.offset, length}
	r.offset += length
	return span
}

// takeWholeLines copies all the lines in the buffer at once, which is much cheaper than one by one.
func (r *Reader) takeWholeLines() {
	buffered, _ := r.lines.Peek(r.lines.Buffered())
	r.ahead = string(buffered[:bytes.LastIndexByte(buffered, '\n')+1])
	_, _ = r.lines.Discard(len(r.ahead))
}

func (r *Reader) readLine() error {
	if r.lines == nil { // A listing opens thousands of captures for their headers alone.
		r.lines = bufio.NewReaderSize(io.NewSectionReader(r.file, r.start, math.MaxInt64-r.start), bufferSize)
	}
	for {
		part, err := r.lines.ReadSlice('\n')
		r.length += int64(len(part))
		if r.length <= bufferSize {
			r.line.Write(part)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}

func blank(line string) bool { return strings.TrimSpace(line) == "" }

// At reads again the frame that Next found at span. Its Number is not set.
func (r *Reader) At(span Span) (Frame, error) {
	if span.Length > maxRecordSize {
		return Frame{Damage: TooLong}, nil
	}
	line, err := r.lineAt(span)
	if err != nil {
		return Frame{}, fmt.Errorf("cannot read the capture again: %w", err)
	}
	return parseRecord(line), nil
}

func (r *Reader) lineAt(span Span) (string, error) {
	var line strings.Builder
	line.Grow(int(span.Length))
	_, err := io.CopyN(&line, io.NewSectionReader(r.file, span.Offset, span.Length), span.Length)
	return line.String(), err
}

// Live reports whether a writer still holds the file.
func (r *Reader) Live() bool { return locked(r.file) }

// Progress returns the share of the file that has been read, or an error if the file has shrunk or gone.
func (r *Reader) Progress() (float64, error) {
	info, err := os.Stat(r.file.Name())
	if errors.Is(err, os.ErrNotExist) {
		return 1, fmt.Errorf("%s was removed while it was open", r.file.Name())
	}
	if err != nil {
		return 1, err
	}
	read := r.offset + r.length
	if info.Size() < read || r.replaced() {
		return 1, fmt.Errorf("%s was %w", r.file.Name(), ErrTruncated)
	}
	return float64(read) / float64(info.Size()), nil
}

// replaced reports whether the file has another header by now.
func (r *Reader) replaced() bool {
	now := make([]byte, len(r.headerLine))
	_, _ = r.file.ReadAt(now, r.start-int64(len(now)))
	return string(now) != r.headerLine
}

// Close releases the file.
func (r *Reader) Close() error { return r.file.Close() }
